package feature

import (
	"context"
	"fmt"

	"wptally/wpdb"
)

// More rows than accidentRows, and more than one in accidentOneIn, look like an accident.
const (
	accidentRows  = 100
	accidentOneIn = 20
)

// Guard protects against a mass deletion or change from outside, such as a table that is only half restored.
type Guard struct {
	// Find returns the affected ids of a chunk.
	Find func(wpdb.Chunk) ([]int64, error)
	// Act is called with those ids, unless there are too many.
	Act func(ids []int64)
	// Count is a query for the number of affected rows and of all rows. It may be slow: it runs only once Find has
	// returned many.
	Count     string
	CountArgs []any
	// Notice tells the owner what was held back. It completes "120 of 900 …".
	Notice string
}

// GuardedSweep is Sweep for a job that acts on rows which went missing or were changed from outside. If they are so
// many that it looks like an accident it acts on none, unless the run is forced.
func (r *Run) GuardedSweep(ctx context.Context, sweep Sweep, guard Guard) error {
	var waiting []int64
	isDecided, mayAct := r.Force, true
	act := func() {
		if mayAct && len(waiting) > 0 {
			guard.Act(waiting)
		}
		waiting = nil
	}
	err := r.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		ids, err := guard.Find(chunk)
		if err != nil {
			return err
		}
		waiting = append(waiting, ids...)
		if !isDecided && len(waiting) > accidentRows {
			isDecided = true
			mayAct, err = r.isSmallEnough(ctx, guard)
		}
		if isDecided {
			act()
		}
		return err
	})
	if err == nil {
		act()
	}
	return err
}

// isSmallEnough counts all affected rows. If they look like an accident, it notes that in the run.
func (r *Run) isSmallEnough(ctx context.Context, guard Guard) (bool, error) {
	fields := func(c *[2]int64) []any { return []any{&c[0], &c[1]} }
	counts, err := wpdb.Select(ctx, r.db, fields, guard.Count, guard.CountArgs...)
	if err != nil {
		return false, err
	}
	return !r.HoldsBack(counts[0][0], counts[0][1], guard.Notice), nil
}

// HoldsBack reports whether so many affected rows look like an accident, and if so notes that in the run. what is as
// Guard.Notice. A forced run holds nothing back.
func (r *Run) HoldsBack(affected, total int64, what string) bool {
	if r.Force || affected <= accidentRows || affected*accidentOneIn <= total {
		return false
	}
	notice := fmt.Sprintf("%d of %d %s. If a restore is under way, finish it. "+
		"If the change is meant, run: wptally reconcile --force", affected, max(affected, total), what)
	r.db.Log.Warn("held back", "why", notice)
	r.Held = append(r.Held, notice)
	return true
}
