-- +goose Up

-- A counter's settings and two sequences, and the row that is locked to take a number.
CREATE TABLE IF NOT EXISTS {tally_counters} (
    counter_key    VARBINARY(64) NOT NULL PRIMARY KEY,
    name           VARCHAR(200)  NOT NULL DEFAULT '',
    digits         TINYINT       NOT NULL DEFAULT 6,
    prefix         VARCHAR(20)   NOT NULL DEFAULT '',
    cooldown_hours DOUBLE        NOT NULL DEFAULT 12,
    mode           ENUM ('test', 'live') NOT NULL DEFAULT 'test',
    enabled        BOOLEAN       NOT NULL DEFAULT TRUE,
    live_current   BIGINT        NOT NULL DEFAULT 0,
    test_current   BIGINT        NOT NULL DEFAULT 0,
    -- How far prune has got: live records up to here hold no guest's hash, and test records up to here are gone.
    live_pruned    BIGINT        NOT NULL DEFAULT 0,
    test_pruned    BIGINT        NOT NULL DEFAULT 0,
    -- A mark that one instance found above live_current, noted here so that the others stop too.
    mark           BIGINT        NOT NULL DEFAULT 0,
    -- Raised by a transaction that may change nothing else here, so that a cluster sees the conflict.
    version        BIGINT        NOT NULL DEFAULT 0
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

CREATE TABLE IF NOT EXISTS {tally_issues} (
    counter_key VARBINARY(64)  NOT NULL,
    mode        ENUM ('test', 'live') NOT NULL,
    number      BIGINT         NOT NULL,
    issue_id    VARBINARY(128) NOT NULL,
    -- As first given out, whatever becomes of the counter's prefix and digits.
    formatted   VARCHAR(50)    NOT NULL,
    issued_at   DATETIME(6)    NOT NULL,
    -- A member's id in 8 bytes or a guest's hash in 16, so that one index serves the cooldown and a member's data.
    visitor     VARBINARY(16)  NULL,
    PRIMARY KEY (counter_key, mode, number),
    UNIQUE KEY by_id (issue_id, counter_key),
    KEY by_visitor (visitor, mode, issued_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The live numbers that an admin skipped, both ends included.
CREATE TABLE IF NOT EXISTS {tally_raises} (
    counter_key  VARBINARY(64) NOT NULL,
    first_number BIGINT        NOT NULL,
    last_number  BIGINT        NOT NULL,
    raised_at    DATETIME      NOT NULL,
    PRIMARY KEY (counter_key, last_number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Made now, so that a backup from before the first counter already leads to this install's marks.
INSERT INTO {tally_settings} (name, value) VALUES ('install_id', JSON_QUOTE(UUID())) ON DUPLICATE KEY UPDATE name = name;
