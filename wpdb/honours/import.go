package honours

import (
	"cmp"
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/ledger"
)

// An import brings the balances first. Then it calls ImportRanks before ImportMemberRanks, ImportBadge before
// ImportHolders, and FinishImport last. What it defines is shown at once, but settle leaves it alone until the end, so
// a job that runs meanwhile announces nothing. Every step is safe to repeat.

// ImportRanks defines the ranks of a point type, unless it has some, or had imported ones.
func (s *Store) ImportRanks(ctx context.Context, run *feature.Run, pointType string, ranks Ranks) error {
	ranks.KeepsImported = true
	if err := ranks.normalize(); err != nil || len(ranks.List) == 0 {
		return err
	}
	skipReason := func(all *definitions) string {
		switch existing := all.ranksOf(pointType); {
		case existing.WasImported:
			return "skipped, ranks already imported"
		case len(existing.List) > 0:
			return "skipped, ranks of a point type that has its own"
		}
		return ""
	}
	skipped, err := s.importDefinition(ctx, run, skipReason, func(tx *wpdb.Tx, all *definitions) error {
		found, err := ledger.FindType(ctx, tx, pointType)
		all.Ranks[found.Key] = storedRanks{Ranks: ranks, WasImported: true, IsImporting: true}
		return err
	})
	if err == nil {
		run.Count(cmp.Or(skipped, "ranks imported"), int64(len(ranks.List)))
	}
	return err
}

// ImportBadge defines a badge, unless its key is taken or was imported before. A lower badge comes before the one that
// replaces it.
func (s *Store) ImportBadge(ctx context.Context, run *feature.Run, badge Badge) error {
	if err := badge.normalize(); err != nil {
		return err
	}
	skipReason := func(all *definitions) string {
		switch {
		case slices.Contains(all.ImportedBadges, badge.Key):
			return "skipped, badges already imported"
		case all.badge(badge.Key) != nil:
			return "skipped, badges whose key is taken"
		}
		return ""
	}
	skipped, err := s.importDefinition(ctx, run, skipReason, func(tx *wpdb.Tx, all *definitions) error {
		if all.badge(string(badge.Replaces)) == nil {
			badge.Replaces = "" // The owner has deleted it.
		}
		if err := s.putBadge(ctx, tx, all, &badge); err != nil {
			return err
		}
		all.badge(badge.Key).IsImporting = true
		all.ImportedBadges = append(all.ImportedBadges, badge.Key)
		return nil
	})
	if err == nil {
		run.Count(cmp.Or(skipped, "badges imported"), 1)
	}
	return err
}

// importDefinition calls add, unless the run is dry or there is a reason to skip it, which it returns.
func (s *Store) importDefinition(
	ctx context.Context, run *feature.Run,
	skipReason func(*definitions) string, add func(*wpdb.Tx, *definitions) error,
) (skipped string, err error) {
	all, err := storedDefinitions.Load(ctx, s.db)
	skipped = skipReason(&all)
	if err != nil || skipped != "" || run.DryRun {
		return skipped, err
	}
	err = s.define(ctx, func(tx *wpdb.Tx, all *definitions) error {
		if skipped = skipReason(all); skipped != "" {
			return nil
		}
		return add(tx, all)
	})
	return skipped, err
}

// FinishImport records, without an event, what the imported ranks and badges mean for every member. Then it puts them
// in force. A member who has a badge's number but did not have the badge earns it when that number next rises.
func (s *Store) FinishImport(ctx context.Context, run *feature.Run) error {
	imported, err := storedDefinitions.Load(ctx, s.db)
	if err != nil || run.DryRun || !imported.isImporting() {
		return err
	}
	err = userRows.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		ms, err := s.readChunk(ctx, &imported, importing, chunk)
		if err != nil {
			return err
		}
		users, err := s.unsettled(ctx, &imported, importing, ms)
		if err != nil || len(users) == 0 {
			return err
		}
		return s.changeQuietly(ctx, users, func(tx *wpdb.Tx, l *locked) error {
			return s.settle(ctx, tx, l, importing)
		})
	})
	if err != nil {
		return err
	}
	// Only those that were recorded above: another import may have begun since.
	return s.define(ctx, func(_ *wpdb.Tx, all *definitions) error {
		for pointType, ranks := range all.Ranks {
			ranks.IsImporting = ranks.IsImporting && !imported.Ranks[pointType].IsImporting
			all.Ranks[pointType] = ranks
		}
		for i := range all.Badges {
			badge := &all.Badges[i]
			badge.IsImporting = badge.IsImporting && badge.ID > imported.LastBadgeID
		}
		return nil
	})
}

func (all *definitions) isImporting() bool {
	for _, ranks := range all.Ranks {
		if ranks.IsImporting {
			return true
		}
	}
	return len(all.badgesIn(importing)) > 0
}

func (s *Store) notices(ctx context.Context) ([]string, error) {
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil || !all.isImporting() {
		return nil, err
	}
	return []string{"An import of ranks and badges has not finished. Until it has, those badges are not earned, " +
		"and changes of those ranks are not announced. If it was cut short, run it again."}, nil
}
