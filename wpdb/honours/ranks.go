package honours

import (
	"cmp"
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

// MaxRanks is how many ranks a point type can have.
const MaxRanks = 100

// Basis is the number that ranks follow.
type Basis string

// The bases.
const (
	ByEarned  Basis = "earned"
	ByBalance Basis = "balance"
)

// Rank is held from Min up to the next rank's.
type Rank struct {
	Key   string   `json:"key"`
	Name  string   `json:"name"`
	Min   int64    `json:"min"`
	Image Optional `json:"image"`
}

// Ranks is those of one point type.
type Ranks struct {
	Basis Basis `json:"basis"`
	// List is lowest first.
	List []Rank `json:"ranks"`
	// KeepsImported lets a member keep a rank from another plugin that their points would not give them.
	KeepsImported bool `json:"keep_imported"`
}

// RankSettings is a point type's ranks, as the owner sees them.
type RankSettings struct {
	Type string `json:"type"`
	Ranks
	WasImported bool `json:"imported"`
}

// Ranks returns the ranks of a point type. It refuses a type that does not exist.
func (s *Store) Ranks(ctx context.Context, pointType string) (RankSettings, error) {
	found, err := ledger.FindType(ctx, s.db, pointType)
	if err != nil {
		return RankSettings{}, err
	}
	all, err := storedDefinitions.Load(ctx, s.db)
	ranks := all.ranksOf(found.Key)
	return RankSettings{found.Key, ranks.Ranks, ranks.WasImported}, err
}

// UpdateRanks applies change to the ranks of a point type and returns them, normalized. If change sets List, that
// replaces the whole list. It refuses a value that is not allowed.
func (s *Store) UpdateRanks(ctx context.Context, pointType string, change func(*Ranks) error) (
	settings RankSettings, err error,
) {
	err = s.define(ctx, func(tx *wpdb.Tx, all *definitions) error {
		found, err := ledger.FindType(ctx, tx, pointType)
		if err != nil {
			return err
		}
		ranks := all.ranksOf(found.Key)
		before := ranks.List
		ranks.List, ranks.IsImporting = nil, false
		if err := change(&ranks.Ranks); err != nil {
			return err
		}
		if ranks.List == nil {
			ranks.List = before
		}
		err = ranks.normalize()
		all.Ranks[found.Key] = ranks
		settings = RankSettings{found.Key, ranks.Ranks, ranks.WasImported}
		return err
	})
	return settings, err
}

func (r *Ranks) normalize() error {
	r.Basis = cmp.Or(fold(r.Basis), ByEarned)
	if r.Basis != ByEarned && r.Basis != ByBalance {
		return wpdb.InvalidField("basis", "basis is earned or balance.")
	}
	if len(r.List) > MaxRanks {
		return wpdb.InvalidField("ranks", "A point type can have %d ranks.", MaxRanks)
	}
	r.List = append([]Rank{}, r.List...)
	for i := range r.List {
		if err := r.List[i].normalize(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(r.List, func(a, b Rank) int { return cmp.Compare(a.Min, b.Min) })
	for i, rank := range r.List {
		if r.index(rank.Key) != i {
			return wpdb.InvalidField("key", "Two ranks have the key %s.", rank.Key)
		}
		if i > 0 && r.List[i-1].Min == rank.Min {
			return wpdb.InvalidField("min", "The ranks %s and %s both begin at %d.",
				r.List[i-1].Key, rank.Key, rank.Min)
		}
	}
	return nil
}

func (r *Rank) normalize() error {
	if r.Min < -maxNumber || r.Min > maxNumber {
		return wpdb.InvalidField("min", "min must be between -10^15 and 10^15.")
	}
	return cmp.Or(normalizeKey(&r.Key), normalizeName(&r.Name), normalizeImage(&r.Image))
}

// index returns -1 if no rank has the key.
func (r *Ranks) index(key string) int {
	return slices.IndexFunc(r.List, func(rank Rank) bool { return rank.Key == key })
}

// at returns nil outside the list.
func (r *Ranks) at(index int) *Rank {
	if index < 0 || index >= len(r.List) {
		return nil
	}
	return &r.List[index]
}

// score returns the number that the ranks follow.
func (r *Ranks) score(totals ledger.Totals) int64 {
	if r.Basis == ByBalance {
		return totals.Balance
	}
	return totals.Earned
}

// reached returns the index of the rank that the points give, or -1 below the lowest.
func (r *Ranks) reached(totals ledger.Totals) int {
	index := -1
	for index+1 < len(r.List) && r.List[index+1].Min <= r.score(totals) {
		index++
	}
	return index
}
