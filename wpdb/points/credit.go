package points

import (
	"context"

	"wptally/wpdb/feature"
)

// How many posts, and how many comments, a scheduled run reads. A look at a row's meta costs ten times the row.
const (
	creditBudget    = 200_000
	oldCreditBudget = 5_000
)

const (
	rowsWithRecords = `SELECT $id FROM $table LEFT JOIN {tally_subjects} s ON s.object = $object AND s.object_id = $id
		WHERE $id BETWEEN ? AND ?`
	// awaitsCredit takes the live statuses.
	awaitsCredit = "($status IN (?) OR ($status = '0' AND $user <> 0))"
)

// credit settles the recorded transitions, and then what changed without one: first credits, restorations and held
// comments. It also records what the old code has paid. That is not urgent, because every policy looks for it itself.
func (s *Store) credit(ctx context.Context, run *feature.Run) error {
	// First, or a newcomer under an old id would look as if it had been paid.
	run.Try("identities", func() error { return s.identities.CompareAll(ctx, run) })
	if err := s.settleTransitions(ctx, run); err != nil {
		return err
	}
	rules, err := storedRules.Load(ctx, s.db)
	if err != nil {
		return err
	}
	for _, object := range objects {
		live := rules.liveStatuses(object)
		sweep := feature.Sweep{Name: "points.credit", Over: storageOf[object].rows, Budget: creditBudget}
		err := s.sweep(ctx, run, object, sweep, normalPolicy, rowsWithRecords+` AND CASE
			WHEN s.state IS NULL THEN `+awaitsCredit+`
			WHEN s.state = 'reversed' THEN $status IN (?)
			ELSE s.state = 'kept' AND $status <> 'trash'
		END AND `+withoutTransitions("$id"), live, live)
		if err != nil {
			return err
		}
		sweep = feature.Sweep{Name: "points.old_credits", Over: storageOf[object].rows, Budget: oldCreditBudget}
		err = s.sweep(ctx, run, object, sweep, normalPolicy, rowsWithRecords+` AND CASE
			WHEN s.state IS NULL THEN NOT `+awaitsCredit+` AND $isCredited
			ELSE s.state NOT IN ('reversed', 'kept') AND s.earned_at = 0 AND $isCredited
		END`, live)
		if err != nil {
			return err
		}
	}
	return nil
}
