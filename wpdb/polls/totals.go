package polls

import (
	"context"

	"wptally/wpdb"
)

// nodeTotals is the part of a poll's totals that one node of a cluster has counted. A lone server has counted all.
type nodeTotals struct {
	node int64
	sum
	isStored bool
}

// selectPollWithNodeTotals takes the poll's key, and locks both rows.
const selectPollWithNodeTotals = "SELECT " + pollColumns + ", " + wpdb.ThisNode + `,
		COALESCE(n.counts, '{}'), COALESCE(n.extra_choices, 0), n.poll IS NOT NULL
	FROM {tally_polls} p LEFT JOIN {tally_poll_totals} n ON n.poll = p.poll AND n.node = ` + wpdb.ThisNode + `
	WHERE p.poll = ? FOR UPDATE`

func (n *nodeTotals) fields() []any {
	return []any{&n.node, jsonColumn{&n.counts}, &n.extra, &n.isStored}
}

// queueSave changes the row even if the numbers are the same, because queueLockPolls relies on a conflict there.
func (n *nodeTotals) queueSave(tx *wpdb.Tx, poll string) {
	tx.Queue(`INSERT INTO {tally_poll_totals} (poll, node, counts, extra_choices) VALUES (?, ?, ?, ?)
		ON DUPLICATE KEY UPDATE counts = VALUES(counts), extra_choices = VALUES(extra_choices), version = version + 1`,
		poll, n.node, jsonText(n.counts), n.extra)
}

// queueLockPolls keeps every vote out of these polls until the transaction ends. A cluster sees only rows that are
// changed, and each vote changes its node's totals or, if it is the first there, the poll's row.
func queueLockPolls[Key string | []byte](tx *wpdb.Tx, polls ...Key) {
	tx.Queue("UPDATE {tally_polls} SET version = version + 1 WHERE poll IN (?) ORDER BY poll", polls)
	tx.Queue("UPDATE {tally_poll_totals} SET version = version + 1 WHERE poll IN (?) ORDER BY poll, node", polls)
}

// addTotals gives each poll the sum of its nodes' totals.
func addTotals(ctx context.Context, q wpdb.Querier, polls []Poll) error {
	totals := make(map[string]*sum, len(polls))
	keys := make([]string, len(polls))
	for i := range polls {
		polls[i].totals = sum{counts: Counts{}}
		keys[i], totals[polls[i].Key] = polls[i].Key, &polls[i].totals
	}
	type row struct {
		poll string
		sum
	}
	rows, err := wpdb.Select(ctx, q, func(r *row) []any { return []any{&r.poll, jsonColumn{&r.counts}, &r.extra} },
		"SELECT poll, counts, extra_choices FROM {tally_poll_totals} FORCE INDEX (PRIMARY) WHERE poll IN (?)", keys)
	for _, r := range rows {
		for option, n := range r.counts {
			totals[r.poll].counts.add(option, n)
		}
		totals[r.poll].extra += r.extra
	}
	return err
}
