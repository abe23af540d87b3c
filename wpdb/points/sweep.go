package points

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/feature"
)

// sweep settles the subjects that a query selects from each chunk. Its first two arguments are the chunk's ends.
func (s *Store) sweep(
	ctx context.Context, run *feature.Run, object Object, sweep feature.Sweep, p policy, candidates string, args ...any,
) error {
	sweep.Name += "." + string(object)
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		ids, err := wpdb.Column[int64](ctx, s.db, object.sql(candidates),
			append([]any{chunk.First, chunk.Last}, args...)...)
		s.settleInRun(ctx, run, object, ids, p)
		return err
	})
}

// settleInRun looks first without a lock, so that a run which finds nothing to do writes nothing.
func (s *Store) settleInRun(ctx context.Context, run *feature.Run, object Object, ids []int64, p policy) {
	run.Apply(ctx, string(object), ids, func(ids []int64) error {
		settlements, _, err := s.evaluate(ctx, s.db, object.subjects(ids), p)
		if err != nil {
			return err
		}
		var due []Subject
		var changes []*settlement
		for _, settlement := range settlements {
			if settlement.isDue() {
				due = append(due, settlement.Subject)
				changes = append(changes, settlement)
			}
		}
		if len(due) > 0 && !run.DryRun {
			changes, err = s.settleAlone(ctx, due, p)
			if err != nil {
				return err
			}
		}
		for _, settlement := range changes {
			settlement.count(run)
		}
		return nil
	})
}

func (s *settlement) isDue() bool {
	return s.changeMeta() || s.changesRecord() || len(s.transitions) > 0 || len(s.moves) > 0
}

func (s *settlement) count(run *feature.Run) {
	plural := string(s.Object) + "s"
	s.own.count(run, plural)
	s.share.count(run, namesInRuns[CommentReceived])
	switch {
	case len(s.moves) > 0:
	case s.changesRecord():
		run.Count(plural+" recorded, moving no points", 1)
	case len(s.transitions) == 0:
		run.Count(plural+" whose meta was written", 1)
	}
}
