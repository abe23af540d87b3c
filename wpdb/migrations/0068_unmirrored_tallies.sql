ALTER TABLE {tally_poll_tallies}
    -- The row has changed since refresh copied it to the post's meta. Its version rises with every change.
    ADD COLUMN unmirrored BOOLEAN NOT NULL DEFAULT TRUE,
    ADD KEY by_unmirrored (unmirrored, post_id);
