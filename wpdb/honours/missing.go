package honours

import (
	"context"
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
)

// guardedMetrics are counted in WordPress's tables. Likes and votes are counted in ours, which the jobs guard.
var guardedMetrics = []Optional{Posts, Comments}

// deletionsConfirmedAt is the time of the last forced run. What was missing by then is no accident.
var deletionsConfirmedAt = wpdb.Setting[time.Time]{Name: "honours.deletions_confirmed_at"}

// lossGuard keeps badges while so many posts or comments are missing that it looks like an accident. A GuardedSweep
// would not do: one run sees too few members, and every Save of an account takes badges too. So the decision is stored
// in the definitions.
type lossGuard struct {
	store *Store
	run   *feature.Run
	all   *definitions
	// decided keeps the slow count to once in a run.
	decided []Optional
}

// newLossGuard decides again on what is being held back.
func (s *Store) newLossGuard(ctx context.Context, run *feature.Run, all *definitions) (*lossGuard, error) {
	g := &lossGuard{store: s, run: run, all: all}
	if run.Force && !run.DryRun {
		err := s.db.Tx(ctx, func(tx *wpdb.Tx) error { return deletionsConfirmedAt.Save(ctx, tx, s.db.Now()) })
		if err != nil {
			return nil, err
		}
	}
	for _, metric := range slices.Clone(all.HeldBack) {
		if err := g.decide(ctx, metric); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// check decides on each metric by which one of the members is about to lose a badge.
func (g *lossGuard) check(ctx context.Context, ms members) error {
	candidates := slices.Collect(maps.Values(ms))
	for _, badge := range g.all.badgesIn(inForce) {
		hasFallen := func(m *member) bool { return m.hasFallen(badge) }
		if slices.Contains(guardedMetrics, badge.Metric) && slices.ContainsFunc(candidates, hasFallen) {
			if err := g.decide(ctx, badge.Metric); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *lossGuard) decide(ctx context.Context, metric Optional) error {
	if slices.Contains(g.decided, metric) {
		return nil
	}
	missing, total, err := g.store.countMissing(ctx, metric)
	if err != nil {
		return err
	}
	holdsBack := g.run.HoldsBack(missing, total, string(metric)+" are missing, and the badges for them were not taken")
	if holdsBack != slices.Contains(g.all.HeldBack, metric) && !g.run.DryRun {
		err := g.store.define(ctx, func(_ *wpdb.Tx, all *definitions) error {
			all.setHeldBack(metric, holdsBack)
			return nil
		})
		if err != nil {
			return err
		}
	}
	g.all.setHeldBack(metric, holdsBack)
	g.decided = append(g.decided, metric)
	return nil
}

// countMissing leaves out old deletions, which on any site add up to look like an accident.
func (s *Store) countMissing(ctx context.Context, metric Optional) (missing, total int64, err error) {
	after, err := deletionsConfirmedAt.Load(ctx, s.db)
	if err != nil {
		return 0, 0, err
	}
	if oldest := s.db.Now().Add(-identity.KeepDeleted); after.Before(oldest) {
		after = oldest
	}
	return s.counter.CountMissing(ctx, string(metric), after)
}

func (all *definitions) setHeldBack(metric Optional, isHeldBack bool) {
	all.HeldBack = slices.DeleteFunc(all.HeldBack, func(held Optional) bool { return held == metric })
	if isHeldBack {
		all.HeldBack = append(all.HeldBack, metric)
	}
}
