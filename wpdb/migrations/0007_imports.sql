-- +goose Up

-- The highest balance that a member has had imported from a source. It is written under the lock on their account.
CREATE TABLE IF NOT EXISTS {tally_imported_balances} (
    user_id BIGINT UNSIGNED NOT NULL,
    source  VARBINARY(300)  NOT NULL,
    balance BIGINT          NOT NULL,
    PRIMARY KEY (user_id, source)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The highest counts that a post has had imported from a source, written under the lock on its totals. Day 1000-01-01
-- holds the source's totals. Likes and dislikes are only those that are no member's own.
CREATE TABLE IF NOT EXISTS {tally_imported_counts} (
    post_id  BIGINT UNSIGNED NOT NULL,
    source   VARBINARY(300)  NOT NULL,
    day      DATE            NOT NULL,
    views    BIGINT          NOT NULL,
    likes    BIGINT          NOT NULL,
    dislikes BIGINT          NOT NULL,
    PRIMARY KEY (post_id, source, day)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Posts on which a member has cleared their reaction. An import does not bring it back.
CREATE TABLE IF NOT EXISTS {tally_reactions_cleared} (
    post_id BIGINT UNSIGNED NOT NULL,
    visitor VARBINARY(16)   NOT NULL,
    PRIMARY KEY (post_id, visitor),
    KEY by_visitor (visitor)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Members whose reactions were made anonymous. An import takes nothing of theirs.
CREATE TABLE IF NOT EXISTS {tally_reactions_erased} (
    user_id BIGINT UNSIGNED NOT NULL PRIMARY KEY
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
