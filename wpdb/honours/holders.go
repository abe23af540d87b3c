package honours

import (
	"context"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

const rowsOfUsers = "{tally_member_badges} b STRAIGHT_JOIN {users} u ON u.ID = b.user_id"

// ListedBadge is a badge in the owner's list.
type ListedBadge struct {
	Badge
	// Holders leaves out deleted users. Above exactHolders it is as old as the last refresh.
	Holders int64 `json:"holders"`
}

// Badges returns the site's badges, oldest first.
func (s *Store) Badges(ctx context.Context) ([]ListedBadge, error) {
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil {
		return nil, err
	}
	return s.countHolders(ctx, all.Badges)
}

// Badge returns one badge, or ErrBadgeNotFound.
func (s *Store) Badge(ctx context.Context, key string) (ListedBadge, error) {
	badge, err := s.findBadge(ctx, key)
	if err != nil {
		return ListedBadge{}, err
	}
	listed, err := s.countHolders(ctx, []storedBadge{*badge})
	return listed[0], err
}

func (s *Store) findBadge(ctx context.Context, key string) (*storedBadge, error) {
	all, err := storedDefinitions.Load(ctx, s.db)
	badge := all.badge(fold(key))
	if err == nil && badge == nil {
		err = ErrBadgeNotFound
	}
	return badge, err
}

// Holder is a member who has a badge.
type Holder struct {
	UserID int64  `json:"user_id"`
	Name   string `json:"name"`
	// How is earned, given or imported.
	How string    `json:"how"`
	At  time.Time `json:"at"`
}

// Holders is a page of them.
type Holders struct {
	Members []Holder `json:"members"`
	// Next is the id to ask after, or nil on the last page.
	Next *int64 `json:"next,string"`
}

// Holders returns those who have a badge, in the order of their ids and after one. It refuses with ErrBadgeNotFound.
func (s *Store) Holders(ctx context.Context, key string, after int64, limit int) (page Holders, err error) {
	badge, err := s.findBadge(ctx, key)
	if err != nil {
		return page, err
	}
	found, err := wpdb.Select(ctx, s.db, func(h *Holder) []any { return []any{&h.UserID, &h.How, &h.At} },
		"SELECT b.user_id, b.state, b.at FROM "+rowsOfUsers+
			" WHERE b.badge_id = ? AND b.user_id > ? AND b.state IN (?) ORDER BY b.user_id LIMIT ?",
		badge.ID, after, heldStates, limit+1)
	if err != nil {
		return page, err
	}
	page.Members = append([]Holder{}, found[:min(len(found), limit)]...)
	if len(found) > limit {
		page.Next = &found[limit-1].UserID
	}
	users := make([]int64, len(page.Members))
	for i, holder := range page.Members {
		users[i] = holder.UserID
	}
	moved, err := s.identities.Recognize(ctx, wp.User, users)
	if err != nil {
		return page, err
	}
	if moved {
		return s.Holders(ctx, key, after, limit)
	}
	names, err := s.db.NamesForOwner(ctx, users)
	for i, user := range users {
		page.Members[i].Name = names[user]
	}
	return page, err
}
