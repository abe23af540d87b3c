package points

import (
	"context"

	"wptally/wpdb"
)

// sweep settles the subjects that a query selects from each chunk.
func (s *Store) sweep(ctx context.Context, run *wpdb.Run, object Object, sweep wpdb.Sweep, judge judge, candidates string) error {
	sweep.Name += "." + string(object)
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		ids, err := wpdb.Column[int64](ctx, s.db, chunk.SQL(object.sql(candidates)))
		s.settleInRun(ctx, run, object, ids, judge)
		return err
	})
}

// settleInRun looks first without a lock, so that a run which finds nothing to do writes nothing.
func (s *Store) settleInRun(ctx context.Context, run *wpdb.Run, object Object, ids []int64, judge judge) {
	run.Apply(ctx, string(object), ids, func(ids []int64) error {
		rulings, _, err := s.hear(ctx, s.db, object.subjects(ids), judge)
		if err != nil {
			return err
		}
		var due []Subject
		var changes []ruling
		for _, r := range rulings {
			if r.mirror(r.verdict) || r.moved() {
				due, changes = append(due, r.Subject), append(changes, r)
			}
		}
		if len(due) > 0 && !run.DryRun {
			if changes, err = s.settleAlone(ctx, due, judge); err != nil {
				return err
			}
		}
		for _, r := range changes {
			count(run, r)
		}
		return nil
	})
}

func count(run *wpdb.Run, r ruling) {
	plural := string(r.Object) + "s "
	if entry, moves := r.entry(r.Subject); moves {
		run.Count(plural+string(r.Result), 1)
		run.Count("points "+string(r.Result), max(entry.Delta, -entry.Delta))
	} else if r.moved() {
		run.Count(plural+"recorded, moving no points", 1)
	} else {
		run.Count(plural+"whose markers were written", 1)
	}
}
