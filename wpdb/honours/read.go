package honours

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb/wp"
)

// Honours is a member's rank of one point type, and their badges.
type Honours struct {
	UserID int64
	Shown
	Progress
}

// Shown is what others may see of a member.
type Shown struct {
	// Rank is nil below the lowest.
	Rank *Rank `json:"rank"`
	// Badges is in the order of their definition. It leaves out those that are replaced.
	Badges []HeldBadge `json:"badges"`
}

// Progress is for the member alone, because it gives their points away. Both are nil at the highest rank.
type Progress struct {
	NextRank *Rank `json:"next_rank"`
	// ToNextRank is how many more points NextRank takes.
	ToNextRank *int64 `json:"to_next_rank"`
}

// HeldBadge is a badge that a member has.
type HeldBadge struct {
	Key         string    `json:"key"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Image       Optional  `json:"image"`
	At          time.Time `json:"at"`
}

// OfMembers is OfRecognized for any ids. It leaves out those that no user has.
func (s *Store) OfMembers(ctx context.Context, pointType string, ids []int64) ([]Honours, error) {
	if _, err := s.identities.Recognize(ctx, wp.User, ids); err != nil {
		return nil, err
	}
	users, err := s.existing(ctx, ids)
	if err != nil {
		return nil, err
	}
	return s.OfRecognized(ctx, pointType, users)
}

// OfRecognized returns the honours of users who have been recognized, in the same order.
func (s *Store) OfRecognized(ctx context.Context, pointType string, users []int64) ([]Honours, error) {
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil {
		return nil, err
	}
	ms, ranks := newMembers(users), all.ranksOf(pointType)
	if len(ranks.List) > 0 {
		if err := ms.readTotals(ctx, s.db, pointType); err != nil {
			return nil, err
		}
	}
	if err := ms.readRows(ctx, s.db, &all); err != nil {
		return nil, err
	}
	honours := make([]Honours, len(users))
	for i, user := range users {
		m := ms[user]
		index := m.rankIndex(pointType, &ranks.Ranks)
		honours[i] = Honours{UserID: user, Shown: Shown{ranks.at(index), all.shown(m)}}
		if next := ranks.at(index + 1); next != nil {
			needed := next.Min
			if m.isCapped(pointType, &ranks.Ranks) {
				needed = max(needed, *m.ranks[pointType].cappedAt+1)
			}
			honours[i].Progress = Progress{next, new(needed - ranks.score(m.totals[pointType]))}
		}
	}
	return honours, nil
}

func (all *definitions) shown(m *member) []HeldBadge {
	held := []HeldBadge{}
	var replaced []string
	for _, badge := range all.Badges {
		if row := m.badges[badge.ID]; row.isHeld() {
			held = append(held, HeldBadge{badge.Key, badge.Name, badge.Description, badge.Image, row.at})
			replaced = append(replaced, all.replacedBy(&badge.Badge)...)
		}
	}
	return slices.DeleteFunc(held, func(badge HeldBadge) bool { return slices.Contains(replaced, badge.Key) })
}
