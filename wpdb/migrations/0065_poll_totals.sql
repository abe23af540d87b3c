-- The sum of a poll's tallies. Each node of a cluster adds to a row of its own, so that their votes do not conflict. A
-- row may be negative, since a vote can be taken back on another node.
CREATE TABLE IF NOT EXISTS {tally_poll_totals} (
    poll          VARBINARY(32)     NOT NULL,
    node          SMALLINT UNSIGNED NOT NULL,
    counts        TEXT              NOT NULL,
    extra_choices BIGINT            NOT NULL,
    version       BIGINT            NOT NULL DEFAULT 0,
    PRIMARY KEY (poll, node)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
