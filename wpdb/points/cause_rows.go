package points

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"wptally/wpdb"
)

var causeRows = wpdb.Span{Table: "{tally_causes}", ID: "id"}

// sortedKeys returns the changes' distinct causes, in the order in which they are locked.
func sortedKeys(changes []causeChange) []causeKey {
	keys := make([]causeKey, len(changes))
	for i, change := range changes {
		keys[i] = change.causeKey
	}
	slices.SortFunc(keys, func(a, b causeKey) int {
		return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.objectID, b.objectID), cmp.Compare(a.poll, b.poll),
			cmp.Compare(a.actor, b.actor))
	})
	return slices.Compact(keys)
}

// findCauses returns the records of the changes' causes. In a transaction it locks them, as lockRecords does.
func findCauses(ctx context.Context, q wpdb.Querier, changes []causeChange) ([]causeRecord, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	keys := sortedKeys(changes)
	var args []any
	var rows wpdb.Rows
	for _, key := range keys {
		columns := []any{string(key.rule), key.objectID, key.poll, key.actor}
		args = append(args, columns...)
		rows.Add(columns...)
	}
	if tx, isTx := q.(*wpdb.Tx); isTx {
		tx.Queue(`INSERT INTO {tally_causes} (rule, object_id, poll, actor_id) VALUES ?
			ON DUPLICATE KEY UPDATE version = version + 1`, rows)
	}
	anyOfThem := strings.Repeat(" OR rule = ? AND object_id = ? AND poll = ? AND actor_id = ?", len(keys))
	return selectCauses(ctx, q, "FORCE INDEX (by_object) WHERE FALSE"+anyOfThem, args...)
}

// selectCauses gives an erased actor a number that no other has.
func selectCauses(ctx context.Context, q wpdb.Querier, rest string, args ...any) ([]causeRecord, error) {
	fields := func(r *causeRecord) []any {
		return []any{&r.id, &r.rule, &r.objectID, &r.poll, &r.actor, &r.state, &r.user, &r.post, &r.isGiven}
	}
	return wpdb.Select(ctx, q, fields, `
		SELECT id, rule, object_id, poll, COALESCE(CAST(actor_id AS SIGNED), -CAST(id AS SIGNED)), state, user_id,
			post_id, is_given
		FROM {tally_causes} `+rest+" ORDER BY id", args...)
}

// loadCauseCredits fills in what each cause has paid.
func loadCauseCredits(ctx context.Context, q wpdb.Querier, causes []*cause) error {
	byID := map[int64]*cause{}
	var ids []int64
	for _, c := range causes {
		if c.before.state != undecided {
			byID[c.before.id], ids = c, append(ids, c.before.id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	type credit struct {
		causeID int64
		award
	}
	credits, err := wpdb.Select(ctx, q, func(c *credit) []any { return []any{&c.causeID, &c.pointType, &c.amount} }, `
		SELECT c.id, l.type, l.delta FROM {tally_causes} c STRAIGHT_JOIN {tally_ledger} l FORCE INDEX (by_cause)
			ON l.cause_id = c.id AND l.rule = CAST(c.rule AS BINARY)
		WHERE c.id IN (?) AND l.kind = 'credit' ORDER BY l.id`, ids)
	for _, c := range credits {
		byID[c.causeID].payment.paid = append(byID[c.causeID].payment.paid, c.award)
	}
	return err
}

// saveCauses queues the locked records that change, and removes those that are still undecided.
func saveCauses(tx *wpdb.Tx, causes []*cause) {
	var changed wpdb.Rows
	var stillUndecided []int64
	for _, c := range causes {
		if r := c.next; r.state == undecided {
			stillUndecided = append(stillUndecided, r.id)
		} else if r != c.before {
			changed.Add(r.id, string(r.rule), r.objectID, r.poll, string(r.state), r.user, r.post, r.isGiven)
		}
	}
	if len(stillUndecided) > 0 {
		tx.Queue("DELETE FROM {tally_causes} WHERE id IN (?)", stillUndecided)
	}
	tx.Queue(`INSERT INTO {tally_causes} (id, rule, object_id, poll, state, user_id, post_id, is_given) VALUES ?
		ON DUPLICATE KEY UPDATE state = VALUES(state), user_id = VALUES(user_id), post_id = VALUES(post_id),
			is_given = VALUES(is_given)`, changed)
}
