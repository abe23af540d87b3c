package points

import (
	"context"

	"wptally/wpdb"
)

// The job runs every five minutes by default. A row costs the server a few microseconds, and a look at its meta ten
// times that.
const (
	creditBudget    = 200_000
	oldMarkerBudget = 5_000
)

const (
	rowsWithRecords = "SELECT $id FROM $table LEFT JOIN {tally_subjects} s ON s.object = $object AND s.object_id = $id WHERE $id BETWEEN :first AND :last"
	awaitsCredit    = "($status = $live OR ($status = '0' AND $user <> 0))"
)

// credit settles what lost webhooks would have: first credits, restorations and held comments. It also records the old
// code's markers, which is not urgent, because every judge reads a subject's marker for itself.
func (s *Store) credit(ctx context.Context, run *wpdb.Run) error {
	for _, object := range objects {
		rows := storageOf[object].rows
		err := s.sweep(ctx, run, object, wpdb.Sweep{Name: "points.credit", Over: rows, Budget: creditBudget}, judgeToday, rowsWithRecords+` AND CASE
			WHEN s.state IS NULL THEN `+awaitsCredit+`
			WHEN s.state = 'reversed' THEN $status = $live
			ELSE s.state = 'kept' AND $status <> 'trash'
		END`)
		if err != nil {
			return err
		}
		err = s.sweep(ctx, run, object, wpdb.Sweep{Name: "points.old_markers", Over: rows, Budget: oldMarkerBudget}, judgeToday, rowsWithRecords+` AND CASE
			WHEN s.state IS NULL THEN NOT `+awaitsCredit+` AND $marked
			ELSE s.state NOT IN ('reversed', 'kept') AND s.marked_at = 0 AND $marked
		END`)
		if err != nil {
			return err
		}
	}
	return nil
}
