ALTER TABLE {tally_polls} DROP COLUMN counts, DROP COLUMN extra_choices, DROP COLUMN mirrored_version,
    -- Raised with each edit that makes the mirrors due, so that refresh does not clear one that it has not seen.
    ADD COLUMN mirrors_version BIGINT NOT NULL DEFAULT 0;
