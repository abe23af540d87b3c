-- +goose Up

-- JSON values: the owner's settings, and what jobs and adoption must remember.
CREATE TABLE IF NOT EXISTS {tally_settings} (
    name  VARBINARY(100) NOT NULL PRIMARY KEY,
    value MEDIUMTEXT     NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
