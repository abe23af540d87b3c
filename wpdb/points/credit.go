package points

import (
	"context"

	"wptally/wpdb"
)

// The job runs every five minutes by default, and a row costs the server a few microseconds.
const creditBudget = 200_000

// credit settles what lost webhooks would have: first credits, restorations, held comments and the old code's markers.
func (s *Store) credit(ctx context.Context, run *wpdb.Run) error {
	for _, object := range objects {
		sweep := wpdb.Sweep{Name: "points.credit", Over: storageOf[object].rows, Budget: creditBudget}
		err := s.sweep(ctx, run, object, sweep, judgeToday, `
			SELECT $id FROM $table LEFT JOIN {tally_subjects} s ON s.object = $object AND s.object_id = $id
			WHERE $id BETWEEN :first AND :last AND CASE
				WHEN s.state IS NULL THEN $status = $live OR ($status = '0' AND $user <> 0) OR $marked
				WHEN s.state = 'reversed' THEN $status = $live
				WHEN s.state = 'kept' THEN $status <> 'trash'
				ELSE s.marked_at = 0 AND $marked
			END`)
		if err != nil {
			return err
		}
	}
	return nil
}
