package honours

import (
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
)

// definitions is all that the owner has set. It is one setting, because every Save of an account reads it.
type definitions struct {
	// Version rises with every change.
	Version int64 `json:"version"`
	// Ranks is by point type. A type whose ranks were removed stays, so that its members' loss is announced.
	Ranks  map[string]storedRanks `json:"ranks"`
	Badges []storedBadge          `json:"badges"`
	// LastBadgeID is never used again, so a new badge under an old key does not get the old one's holders.
	LastBadgeID int64 `json:"last_badge_id"`
	// ImportedBadges has the keys that an import has defined, so that a repeat brings back none that was deleted.
	ImportedBadges []string `json:"imported_badges"`
	// HeldBack has the metrics by which nobody loses a badge for now. Only refresh sets it (missing.go).
	HeldBack []Optional `json:"held_back"`
}

type storedRanks struct {
	Ranks
	WasImported bool `json:"was_imported"`
	// IsImporting keeps settle away until FinishImport has recorded every member's rank.
	IsImporting bool `json:"is_importing"`
}

type storedBadge struct {
	Badge
	ID int64 `json:"id"`
	// IsImporting is as for ranks.
	IsImporting bool `json:"is_importing"`
}

var storedDefinitions = wpdb.Setting[definitions]{
	Name:    "honours.definitions",
	Default: func() definitions { return definitions{Ranks: map[string]storedRanks{}} },
}

// changeDefinitions applies change to the locked definitions, and saves them.
func changeDefinitions(ctx context.Context, tx *wpdb.Tx, change func(*definitions) error) error {
	all, err := storedDefinitions.Lock(ctx, tx)
	if err != nil {
		return err
	}
	if err := change(&all); err != nil {
		return err
	}
	all.Version++
	return storedDefinitions.Save(ctx, tx, all)
}

// define is changeDefinitions in a transaction of its own.
func (s *Store) define(ctx context.Context, change func(*wpdb.Tx, *definitions) error) error {
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		return changeDefinitions(ctx, tx, func(all *definitions) error { return change(tx, all) })
	})
}

func (all *definitions) isEmpty() bool {
	for _, ranks := range all.Ranks {
		if len(ranks.List) > 0 {
			return false
		}
	}
	return len(all.Badges) == 0
}

func (all *definitions) rankedTypes() []string { return slices.Sorted(maps.Keys(all.Ranks)) }

// ranksOf returns a point type's ranks, which may be none.
func (all *definitions) ranksOf(pointType string) storedRanks {
	if ranks, found := all.Ranks[pointType]; found {
		return ranks
	}
	return noRanks()
}

func noRanks() storedRanks {
	return storedRanks{Ranks: Ranks{Basis: ByEarned, List: []Rank{}, KeepsImported: true}}
}

// badge returns nil if no badge has the key.
func (all *definitions) badge(key string) *storedBadge {
	i := slices.IndexFunc(all.Badges, func(b storedBadge) bool { return b.Key == key })
	if i < 0 {
		return nil
	}
	return &all.Badges[i]
}

func (all *definitions) badgeIDs() []int64 {
	ids := make([]int64, len(all.Badges))
	for i, badge := range all.Badges {
		ids[i] = badge.ID
	}
	return ids
}

// removeType drops the ranks of a point type that is being deleted. A badge for earning it becomes one given by hand.
func removeType(ctx context.Context, tx *wpdb.Tx, pointType string) error {
	return changeDefinitions(ctx, tx, func(all *definitions) error {
		if _, found := all.Ranks[pointType]; found {
			all.Ranks[pointType] = noRanks()
		}
		for i := range all.Badges {
			if badge := &all.Badges[i]; string(badge.Type) == pointType {
				badge.Metric, badge.AtLeast, badge.Type = ByHand, 0, ""
			}
		}
		return nil
	})
}
