package honours

import (
	"context"
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

// importGroup is how many members one transaction of an import locks.
const importGroup = 200

// ImportMemberRanks records the key of the rank that each member had, as already announced. A member whose points give
// them a lower one keeps it for good, and one whose points give a higher one keeps it until those rise. Their balances
// must have been imported.
func (s *Store) ImportMemberRanks(ctx context.Context, run *feature.Run, pointType string, had map[int64]string) error {
	users := slices.Sorted(maps.Keys(had))
	return s.importMembers(ctx, run, "members' ranks", users, func(l *locked, m *member) string {
		ranks, row, key := l.all.ranksOf(pointType), m.ranks[pointType], fold(had[m.id])
		switch {
		case row.imported == key:
			return "skipped, members' ranks already imported"
		case run.DryRun && len(ranks.List) == 0 && !ranks.WasImported: // ImportRanks would have defined them.
		case ranks.index(key) < 0:
			return "skipped, members' ranks that are not among ours"
		}
		row.imported, row.cappedAt = key, nil
		switch index, reached := ranks.index(key), ranks.reached(m.totals[pointType]); {
		case index > max(reached, ranks.index(row.floor)):
			row.floor = key
		case index < reached && ranks.IsImporting: // Later, the higher rank may have been announced.
			row.cappedAt = new(ranks.score(m.totals[pointType]))
		}
		l.setRank(m, pointType, row)
		l.decideRank(m, pointType, &ranks.Ranks)
		return "members' ranks imported"
	})
}

// ImportHolders gives a badge to members for good, with the time at which each got it. A zero time means now. It gives
// none to a member who has lost it here.
func (s *Store) ImportHolders(ctx context.Context, run *feature.Run, key string, got map[int64]time.Time) error {
	key = fold(key)
	users := slices.Sorted(maps.Keys(got))
	return s.importMembers(ctx, run, "members' badges", users, func(l *locked, m *member) string {
		const imported = "members' badges imported"
		badge := l.all.badge(key)
		if badge == nil && run.DryRun && !slices.Contains(l.all.ImportedBadges, key) {
			return imported // ImportBadge would have defined it.
		}
		if badge == nil {
			return "skipped, members' badges that have been deleted"
		}
		switch row := m.badges[badge.ID]; {
		case row.state == "" || row.state == stateEarned || row.state == stateDeferred:
		case row.isHeld():
			return "skipped, members' badges already imported"
		default:
			return "skipped, members' badges that have since been taken"
		}
		at := got[m.id].UTC().Truncate(time.Second)
		if at.Unix() <= 0 || at.After(l.now) {
			at = l.now
		}
		l.dropDeletedBadges(l.all, m) // One of them may have had this key.
		l.setBadge(m, *badge, stateImported, at)
		return imported
	})
}

// An importStep changes one member, and says what it did, for the summary.
type importStep func(l *locked, m *member) (done string)

// importMembers looks first without a lock, so that a repeat writes nothing.
func (s *Store) importMembers(
	ctx context.Context, run *feature.Run, what string, users []int64, step importStep,
) error {
	for group := range slices.Chunk(users, importGroup) {
		l, err := s.previewImport(ctx, run, group)
		if err != nil {
			return err
		}
		report, err := l.importEach(ctx, s.db, what, group, step)
		if err == nil && !run.DryRun && !l.isEmpty() {
			err = s.changeQuietly(ctx, l.members.ids(), func(tx *wpdb.Tx, l *locked) (err error) {
				identity.BlockErasures(tx)
				report, err = l.importEach(ctx, tx, what, group, step)
				return err
			})
		}
		if err != nil {
			return err
		}
		for done, n := range report {
			run.Count(done, n)
		}
	}
	return nil
}

// previewImport returns members who are not locked, so its changes must not be saved.
func (s *Store) previewImport(ctx context.Context, run *feature.Run, users []int64) (*locked, error) {
	if !run.DryRun {
		if _, err := s.identities.Recognize(ctx, wp.User, users); err != nil {
			return nil, err
		}
	}
	users, err := s.existing(ctx, users)
	if err != nil {
		return nil, err
	}
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil {
		return nil, err
	}
	ms, err := s.readMembers(ctx, &all, users)
	return &locked{changes{now: s.db.Now()}, &all, ms}, err
}

func (l *locked) importEach(ctx context.Context, q wpdb.Querier, what string, users []int64, step importStep) (
	map[string]int64, error,
) {
	erased, err := identity.ErasedUsers(ctx, q, users)
	report := map[string]int64{}
	for _, user := range users {
		switch m := l.members[user]; {
		case m == nil:
			report["skipped, "+what+" of deleted users"]++
		case slices.Contains(erased, user):
			report["skipped, "+what+" of erased members"]++
		default:
			report[step(l, m)]++
		}
	}
	return report, err
}
