-- +goose Up

-- A post's totals, and the row that is locked to change anything about its views and reactions.
CREATE TABLE IF NOT EXISTS {tally_stats} (
    post_id            BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    views              BIGINT  NOT NULL DEFAULT 0,
    likes              BIGINT  NOT NULL DEFAULT 0,
    dislikes           BIGINT  NOT NULL DEFAULT 0,
    -- The part of the totals that has no row in tally_reactions: expired, erased, or brought from elsewhere.
    anonymous_likes    BIGINT  NOT NULL DEFAULT 0,
    anonymous_dislikes BIGINT  NOT NULL DEFAULT 0,
    -- What has arrived since the post's rows in tally_ranks were exact.
    unranked_views     BIGINT  NOT NULL DEFAULT 0,
    unranked_likes     BIGINT  NOT NULL DEFAULT 0,
    -- The totals have changed since they were copied to the post's meta.
    unmirrored         BOOLEAN NOT NULL DEFAULT FALSE,
    -- The Unix time at which the post was first found deleted, or 0.
    gone_since         BIGINT  NOT NULL DEFAULT 0,
    version            BIGINT  NOT NULL DEFAULT 0
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A post's totals by the site's day. Post 0 is the whole site, and day 1000-01-01 holds what has no date.
CREATE TABLE IF NOT EXISTS {tally_days} (
    post_id  BIGINT UNSIGNED NOT NULL,
    day      DATE   NOT NULL,
    views    BIGINT NOT NULL,
    likes    BIGINT NOT NULL,
    dislikes BIGINT NOT NULL,
    PRIMARY KEY (post_id, day)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- When a visitor's view of a post was last counted. A visitor is a user id in 8 bytes, or a keyed hash in 16.
CREATE TABLE IF NOT EXISTS {tally_view_marks} (
    visitor   VARBINARY(16)   NOT NULL,
    post_id   BIGINT UNSIGNED NOT NULL,
    viewed_at DATETIME(6)     NOT NULL,
    PRIMARY KEY (visitor, post_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- A visitor's present choice.
CREATE TABLE IF NOT EXISTS {tally_reactions} (
    post_id    BIGINT UNSIGNED NOT NULL,
    visitor    VARBINARY(16)   NOT NULL,
    reaction   ENUM ('like', 'dislike') NOT NULL,
    reacted_at DATETIME        NOT NULL,
    -- The row of tally_days that holds it, and loses it when it is taken back.
    day        DATE            NOT NULL,
    PRIMARY KEY (post_id, visitor)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- For each top list, a number that a post's count does not exceed. period is in days, and 0 for all time.
CREATE TABLE IF NOT EXISTS {tally_ranks} (
    post_id BIGINT UNSIGNED NOT NULL,
    metric  ENUM ('views', 'likes') NOT NULL,
    period  TINYINT NOT NULL,
    at_most BIGINT  NOT NULL,
    PRIMARY KEY (post_id, metric, period),
    KEY by_list (metric, period, at_most DESC, post_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
