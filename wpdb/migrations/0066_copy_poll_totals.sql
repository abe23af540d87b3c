INSERT INTO {tally_poll_totals} (poll, node, counts, extra_choices)
SELECT poll, 1, counts, extra_choices FROM {tally_polls}
ON DUPLICATE KEY UPDATE node = node;
