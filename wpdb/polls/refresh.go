package polls

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/wp"
)

// The job runs every minute by default. A post costs the server a look at each of its meta rows.
const (
	changedBudget = 20_000
	repairBudget  = 2_000
)

// changedTallies never reaches a site-wide tally, which has no mirror and so stays marked.
var changedTallies = wpdb.Span{Table: "{tally_poll_tallies}", ID: "post_id", Where: "unmirrored = TRUE"}

// queueMirrorsDue makes refresh mirror all of a poll's posts.
func queueMirrorsDue(tx *wpdb.Tx, poll string) {
	tx.Queue(`UPDATE {tally_polls} SET mirrors_due_at = '1970-01-01 00:00:00', mirrors_version = mirrors_version + 1
		WHERE poll = ?`, poll)
}

// refresh mirrors what has changed since it last ran, then looks over posts for rows that other code edited, copied or
// doubled.
func (s *Store) refresh(ctx context.Context, run *feature.Run) error {
	// A full run covers every post below, and a dry one would count them twice.
	if !run.Full || !run.DryRun {
		if err := s.mirrorChanges(ctx, run); err != nil {
			return err
		}
	}
	sweep := feature.Sweep{Name: "polls.mirrors", Over: wp.Posts, Budget: repairBudget}
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		posts, err := wp.Posts.IDs(ctx, s.db, chunk)
		if err != nil {
			return err
		}
		_, err = s.repairMirrors(ctx, run, posts)
		return err
	})
}

func (s *Store) mirrorChanges(ctx context.Context, run *feature.Run) error {
	// Without the lower bound, MariaDB steps through the polls that have NULL.
	polls, err := s.selectPolls(ctx, s.db, `FORCE INDEX (by_mirrors_due)
		WHERE mirrors_due_at BETWEEN '1970-01-01' AND ? ORDER BY mirrors_due_at LIMIT ?`, s.db.Now(), wpdb.ChunkRows)
	if err != nil {
		return err
	}
	for _, poll := range polls {
		run.Try("poll "+poll.Key, func() error { return s.mirrorPoll(ctx, run, poll) })
	}
	sweep := feature.Sweep{Name: "polls.changed", Over: changedTallies, Budget: changedBudget}
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error { return s.mirrorTallies(ctx, run, chunk) })
}

// mirrorPoll mirrors all the posts of a poll that was edited, or whose closing has made its results public.
func (s *Store) mirrorPoll(ctx context.Context, run *feature.Run, poll Poll) error {
	if !run.DryRun {
		// Another instance may be committing mirrors that it planned before the edit.
		if err := s.db.Tx(ctx, func(tx *wpdb.Tx) error { tx.LockRow(mirrorLock); return nil }); err != nil {
			return err
		}
	}
	tallies := wpdb.Span{Table: tallyRows.Table, ID: tallyRows.ID, Where: "poll = ?", Args: []any{poll.Key}}
	isComplete := true
	err := tallies.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		posts, err := tallies.IDs(ctx, s.db, chunk)
		if err != nil {
			return err
		}
		right, err := s.repairMirrors(ctx, run, posts)
		isComplete = isComplete && len(right) == len(posts)
		return err
	})
	if err != nil || run.DryRun || !isComplete {
		return err // After a failure the next run tries these posts again.
	}
	var dueAgain *time.Time
	if !poll.showsResults(false) {
		dueAgain = poll.ClosesAt
	}
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		tx.Queue("UPDATE {tally_polls} SET mirrors_due_at = ? WHERE poll = ? AND mirrors_version = ?",
			dueAgain, poll.Key, poll.mirrorsVersion)
		return nil
	})
}

// mirrorTallies mirrors the changed tallies of a chunk. One that changes again meanwhile is left to the next run.
func (s *Store) mirrorTallies(ctx context.Context, run *feature.Run, chunk wpdb.Chunk) error {
	type seenTally struct {
		postPoll
		version int64
	}
	condition, args := changedTallies.Within(chunk)
	seen, err := wpdb.Select(ctx, s.db, func(t *seenTally) []any { return []any{&t.post, &t.poll, &t.version} },
		"SELECT post_id, poll, version FROM {tally_poll_tallies} WHERE "+condition, args...)
	if err != nil {
		return err
	}
	posts := make([]int64, len(seen))
	for i, t := range seen {
		posts[i] = t.post
	}
	right, err := s.repairMirrors(ctx, run, wpdb.SortedUnique(posts))
	if err != nil || run.DryRun {
		return err
	}
	run.Apply(ctx, "post", right, func(posts []int64) error {
		var mirrored wpdb.Rows
		for _, t := range seen {
			if slices.Contains(posts, t.post) {
				mirrored.Add(t.post, t.poll, t.version)
			}
		}
		return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			tx.Queue(`UPDATE {tally_poll_tallies} FORCE INDEX (PRIMARY) SET unmirrored = FALSE
				WHERE post_id IN (?) AND (post_id, poll, version) IN (?)`, posts, mirrored)
			return nil
		})
	})
	return nil
}

// repairMirrors rewrites the mirrors that are wrong among these posts, and returns those that are right afterwards. A
// post that fails is noted in run.
func (s *Store) repairMirrors(ctx context.Context, run *feature.Run, posts []int64) (right []int64, err error) {
	wrong, err := s.wrongMirrors(ctx, posts)
	if err != nil {
		return nil, err
	}
	right = slices.DeleteFunc(slices.Clone(posts), func(post int64) bool { return slices.Contains(wrong, post) })
	run.Apply(ctx, "post", wrong, func(posts []int64) error {
		err := run.Do("posts' poll results mirrored", int64(len(posts)), func() error {
			return s.writeMirrors(ctx, posts)
		})
		if err == nil {
			right = append(right, posts...)
		}
		return err
	})
	return wpdb.SortedUnique(right), nil
}
