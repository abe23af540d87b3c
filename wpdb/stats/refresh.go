package stats

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/wp"
)

// The job runs every minute by default. Changed totals are mirrored at once; the rest is checked in turn.
const (
	changedBudget = 20_000
	mirrorBudget  = 2_000
	boundsBudget  = 2_000
)

// repairTask finds posts without taking a lock, and repairs them a few at a time.
type repairTask struct {
	sweep  feature.Sweep
	done   string
	find   func(context.Context, wpdb.Chunk) ([]int64, error)
	repair func(ctx context.Context, posts []int64) error
}

// refresh tightens the top lists' bounds, and copies the totals to the posts' meta. That comes last, because it may
// have to wait for WordPress.
func (s *Store) refresh(ctx context.Context, run *feature.Run) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	changed := wpdb.Span{Table: "{tally_stats}", ID: "post_id", Where: "unmirrored"}
	tasks := []repairTask{{
		sweep: feature.Sweep{
			Name: "stats.bounds", Over: totalsSpan, Budget: boundsBudget, Epoch: site.Epoch(s.db.Now()),
		},
		done: "posts updated on the top lists",
		find: func(ctx context.Context, chunk wpdb.Chunk) ([]int64, error) {
			return s.postsWithInexactBounds(ctx, site, chunk)
		},
		repair: func(ctx context.Context, posts []int64) error { return s.repairBounds(ctx, site, posts) },
	}, {
		sweep: feature.Sweep{Name: "stats.changed", Over: changed, Budget: changedBudget},
		done:  "post totals mirrored",
		find: func(ctx context.Context, chunk wpdb.Chunk) ([]int64, error) {
			return changed.IDs(ctx, s.db, chunk)
		},
		repair: s.writeMirrors,
	}, {
		sweep:  feature.Sweep{Name: "stats.mirrors", Over: wp.Posts, Budget: mirrorBudget},
		done:   "mirrors of post totals repaired",
		find:   s.wrongMirrors,
		repair: s.writeMirrors,
	}}
	for _, task := range tasks {
		if err := task.runIn(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

func (task repairTask) runIn(ctx context.Context, run *feature.Run) error {
	return run.Sweep(ctx, task.sweep, func(chunk wpdb.Chunk) error {
		posts, err := task.find(ctx, chunk)
		if err != nil {
			return err
		}
		run.Apply(ctx, "post", posts, func(posts []int64) error {
			return run.Do(task.done, int64(len(posts)), func() error { return task.repair(ctx, posts) })
		})
		return nil
	})
}

func (s *Store) postsWithInexactBounds(ctx context.Context, site *wp.Site, chunk wpdb.Chunk) ([]int64, error) {
	posts, err := totalsSpan.IDs(ctx, s.db, chunk)
	if err != nil {
		return nil, err
	}
	corrections, err := s.boundCorrections(ctx, s.db, site, posts)
	return corrections.IDs(), err
}
