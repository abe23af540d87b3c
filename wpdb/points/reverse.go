package points

import (
	"context"

	"wptally/wpdb"
)

// The job runs every minute by default.
const reverseBudget = 50_000

const (
	recordsWithRows = "{tally_subjects} s LEFT JOIN $table ON $id = s.object_id WHERE s.object = $object"
	// isDeleted leaves out a comment that went with its post.
	isDeleted = "(s.state = 'paid' AND $id IS NULL AND " + postStands + ")"
)

// reverse takes back what was paid for spam, and for what was trashed or deleted.
func (s *Store) reverse(ctx context.Context, run *wpdb.Run) error {
	for _, object := range objects {
		if err := s.reverseObject(ctx, run, object); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) reverseObject(ctx context.Context, run *wpdb.Run, object Object) error {
	deletions := guard{
		holdsBack: func() (bool, error) { return s.massDeletion(ctx, run, object) },
		act:       func(ids []int64) { s.settleInRun(ctx, run, object, ids, judgeToday) },
	}
	// WordPress deletes a post's comments before the post. A scheduled run that falls between the two would take them
	// for deleted on their own, so it leaves deleted comments to the next run.
	defers := object == Comment && !run.Full
	var deferred []int64

	sweep := wpdb.Sweep{Name: "points.reverse." + string(object), Over: object.records(), Budget: reverseBudget}
	err := run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		flagged, deleted, err := s.reversible(ctx, object, chunk)
		if err != nil {
			return err
		}
		s.settleInRun(ctx, run, object, flagged, judgeToday)
		if defers {
			deferred = append(deferred, deleted...)
			return nil
		}
		return deletions.add(deleted)
	})
	if err != nil {
		return err
	}
	if defers {
		s.vanishedMu.Lock()
		s.vanished, deferred = deferred, s.vanished
		s.vanishedMu.Unlock()
		err = deletions.add(deferred)
	}
	deletions.flush()
	return err
}

// reversible returns the paid subjects of a chunk that are spam, trashed or moved to another post, and those that are deleted.
func (s *Store) reversible(ctx context.Context, object Object, chunk wpdb.Chunk) (flagged, deleted []int64, err error) {
	type candidate struct {
		id      int64
		deleted bool
	}
	candidates, err := wpdb.Select(ctx, s.db, func(c *candidate) []any { return []any{&c.id, &c.deleted} }, chunk.SQL(object.sql(`
		SELECT s.object_id, $id IS NULL FROM `+recordsWithRows+` AND s.object_id BETWEEN :first AND :last
		AND s.state IN ('paid', 'kept') AND ($status = 'spam' OR (s.state = 'paid' AND $status = 'trash') OR $post <> s.post_id OR `+isDeleted+`)`)))
	for _, c := range candidates {
		if c.deleted {
			deleted = append(deleted, c.id)
		} else {
			flagged = append(flagged, c.id)
		}
	}
	return flagged, deleted, err
}

// massDeletion reports whether so many paid subjects have gone without a webhook that the run must leave them.
func (s *Store) massDeletion(ctx context.Context, run *wpdb.Run, object Object) (bool, error) {
	counts, err := wpdb.Select(ctx, s.db, func(c *[2]int64) []any { return []any{&c[0], &c[1]} },
		object.sql("SELECT COALESCE(SUM("+isDeleted+"), 0), COUNT(*) FROM "+recordsWithRows+" AND s.state = 'paid'"))
	if err != nil {
		return false, err
	}
	return run.HoldsBack("paid "+string(object)+"s are missing, and their points were not taken back", counts[0][0], counts[0][1]), nil
}
