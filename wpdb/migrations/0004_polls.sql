-- +goose Up

-- A poll's definition, and the row that is locked to change it or any of its votes.
-- Every "counts" is a JSON object from option key to number, without the options that have none.
CREATE TABLE IF NOT EXISTS {tally_polls} (
    poll      VARBINARY(32) NOT NULL PRIMARY KEY,
    question  VARCHAR(200)  NOT NULL,
    -- A JSON list of objects with a key and a label.
    options   TEXT          NOT NULL,
    is_open   BOOLEAN       NOT NULL DEFAULT TRUE,
    closes_at DATETIME      NULL,
    -- Over all posts.
    counts    VARCHAR(1200) NOT NULL,
    -- Raised under the lock by every change, so versions are in commit order.
    version   BIGINT        NOT NULL DEFAULT 0,
    -- The version up to which refresh has written the mirrors.
    mirrored  BIGINT        NOT NULL DEFAULT 0
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What a post shows: its votes, plus the anonymous ones that were inherited without a voter or whose voter was erased.
CREATE TABLE IF NOT EXISTS {tally_poll_tallies} (
    post_id   BIGINT UNSIGNED NOT NULL,
    poll      VARBINARY(32)   NOT NULL,
    counts    VARCHAR(1200)   NOT NULL,
    anonymous VARCHAR(1200)   NOT NULL,
    -- The poll's version when this row last changed.
    version   BIGINT          NOT NULL,
    -- When prune first found the post deleted.
    gone_at   DATETIME        NULL,
    PRIMARY KEY (post_id, poll)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS {tally_poll_votes} (
    post_id   BIGINT UNSIGNED NOT NULL,
    poll      VARBINARY(32)   NOT NULL,
    user_id   BIGINT UNSIGNED NOT NULL,
    -- Empty once withdrawn. The row stays, so that an import does not bring the vote back.
    choice    VARBINARY(32)   NOT NULL,
    -- Taken from difficulty_votes, and not changed through wptally since.
    inherited BOOLEAN         NOT NULL,
    at        DATETIME        NOT NULL,
    PRIMARY KEY (post_id, poll, user_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Members whose votes were made anonymous. An import takes nothing of theirs.
CREATE TABLE IF NOT EXISTS {tally_poll_erased} (
    user_id BIGINT UNSIGNED NOT NULL PRIMARY KEY
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

INSERT INTO {tally_polls} (poll, question, options, counts) VALUES ('difficulty', 'How hard is this one?', JSON_ARRAY(
    JSON_OBJECT('key', 'easy', 'label', 'Easy'), JSON_OBJECT('key', 'mid', 'label', 'Medium'), JSON_OBJECT('key', 'hard', 'label', 'Hard')
), JSON_OBJECT()) ON DUPLICATE KEY UPDATE poll = poll;
