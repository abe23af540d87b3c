package commentlikes

import (
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/wp"
)

const (
	// pruneBudget is how many rows of each table a scheduled run reads. The job runs every hour by default.
	pruneBudget = 200_000
	// anonymizeRows is how many likes a job or an erasure takes while it keeps visitors waiting.
	anonymizeRows = 200
)

// prune only frees space: whether a guest's like has expired is decided when it is read.
func (s *Store) prune(ctx context.Context, run *feature.Run) error {
	run.Try("guests' likes of comments", func() error { return s.pruneGuests(ctx, run) })
	sweep := feature.Sweep{Name: "comment_likes.deleted_comments", Over: allTotals, Budget: pruneBudget}
	return s.identities.PruneDeleted(ctx, run, wp.Comment, sweep, "likes", func(comments []int64) error {
		return s.deleteComments(ctx, comments)
	})
}

func (s *Store) pruneGuests(ctx context.Context, run *feature.Run) error {
	cutoff := s.db.Now().Add(-wp.GuestMemory)
	sweep := feature.Sweep{Name: "comment_likes.guests", Over: allLikes, Budget: pruneBudget}
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		expired := allLikes
		expired.Where = "comment_id >= ? AND comment_id <= ? AND LENGTH(visitor) = ? AND changed_at <= ?"
		expired.Args = []any{chunk.First, chunk.Last, wp.GuestKeyBytes, cutoff}
		n, err := expired.Count(ctx, s.db)
		if err != nil {
			return err
		}
		return run.Do("guests' likes of comments made anonymous", n, func() error {
			return s.anonymize(ctx, expired.Where, expired.Args...)
		})
	})
}

// deleteComments works in steps, after each of which the invariants hold.
func (s *Store) deleteComments(ctx context.Context, comments []int64) error {
	if err := s.anonymize(ctx, "comment_id IN (?)", comments); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		tx.Queue("DELETE FROM {tally_comment_stats} WHERE comment_id IN (?) ORDER BY comment_id", comments)
		tx.Queue("DELETE FROM {tally_comment_likes} WHERE comment_id IN (?)", comments)
		return nil
	})
}

// anonymize removes the rows that meet a condition, a few at a time. Their likes stay in the totals.
func (s *Store) anonymize(ctx context.Context, condition string, args ...any) error {
	for from := (likeKey{}); ; {
		found, err := wpdb.Select(ctx, s.db, likeFields, selectLikes+"WHERE "+condition+
			" AND (comment_id > ? OR comment_id = ? AND visitor >= ?) ORDER BY comment_id, visitor LIMIT ?",
			append(slices.Clip(args), from.comment, from.comment, []byte(from.visitor), anonymizeRows)...)
		if err != nil || len(found) == 0 {
			return err
		}
		from = found[0].likeKey // Not the last, because some may be skipped below.
		comments, keys := make([]int64, len(found)), make([]likeKey, len(found))
		for i, l := range found {
			comments[i], keys[i] = l.comment, l.likeKey
		}
		err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			locked, err := s.lock(ctx, tx, comments, keys)
			if err != nil {
				return err
			}
			for _, l := range found {
				// A row that has changed meanwhile may no longer meet the condition. If it does, it is found again.
				if locked.likes[l.likeKey].at.Equal(l.at) {
					locked.anonymize(l.likeKey)
				}
			}
			locked.save()
			return nil
		})
		if err != nil {
			return err
		}
	}
}
