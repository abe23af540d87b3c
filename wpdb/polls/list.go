package polls

import (
	"context"
	"math"
	"strconv"

	"wptally/wpdb"
)

// Overview is a poll with its results over all posts, as an admin sees it.
type Overview struct {
	Poll
	Stats   Counts `json:"stats"`
	Percent Counts `json:"percent"`
	Total   int64  `json:"total"`
	// Ballots is Summary.Voters, whose name here says who may vote.
	Ballots int64 `json:"ballots"`
}

// Overview adds the results over all posts.
func (p Poll) Overview() Overview {
	s := p.summarize(p.totals)
	return Overview{p, s.Stats, s.Percent, s.Total, s.Voters}
}

// Listing says which polls to list.
type Listing struct {
	// NewestFirst replaces the order by key.
	NewestFirst bool
	// Search, if set, must be part of the question or the key.
	Search string
	// Cursor is empty at first.
	Cursor string
	Limit  int
}

// List returns a page of polls, and the cursor of the next one.
func (s *Store) List(ctx context.Context, list Listing) (page []Overview, next *string, err error) {
	after, order, args := "WHERE poll > ?", "poll", []any{[]byte(list.Cursor)}
	if list.NewestFirst {
		id, err := parseCursor(list.Cursor)
		if err != nil {
			return nil, nil, err
		}
		after, order, args = "FORCE INDEX (by_id) WHERE id < ?", "id DESC", []any{id}
	}
	if list.Search != "" {
		after += " AND LOCATE(LOWER(?), LOWER(CONCAT(question, ' ', CONVERT(poll USING utf8mb4))))"
		args = append(args, list.Search)
	}
	polls, err := s.selectPolls(ctx, s.db, after+" ORDER BY "+order+" LIMIT ?", append(args, list.Limit+1)...)
	if err != nil {
		return nil, nil, err
	}
	if len(polls) > list.Limit {
		polls = polls[:list.Limit]
		next = &polls[list.Limit-1].Key
		if list.NewestFirst {
			next = polls[list.Limit-1].cursor()
		}
	}
	err = addTotals(ctx, s.db, polls)
	page = make([]Overview, len(polls))
	for i, poll := range polls {
		page[i] = poll.Overview()
	}
	return page, next, err
}

// Archive returns a page of the site-wide polls whose opening time has come, newest first. It steps over those that
// have never had a vote, because their questions may be in drafts. The first vote makes the tally, which then stays.
func (s *Store) Archive(ctx context.Context, who Caller, cursor string, limit int) (
	page []View, next *string, err error,
) {
	id, err := parseCursor(cursor)
	if err != nil {
		return nil, nil, err
	}
	page, err = s.selectViews(ctx, who, "by_scope", `
		WHERE p.scope = 'site' AND p.id < ? AND (p.opens_at IS NULL OR p.opens_at <= ?) AND t.poll IS NOT NULL
		ORDER BY p.id DESC LIMIT ?`,
		id, s.db.Now(), limit+1)
	if len(page) > limit {
		page, next = page[:limit], page[limit-1].Poll.cursor()
	}
	return page, next, err
}

func (p *Poll) cursor() *string { return new(strconv.FormatInt(p.id, 10)) }

func parseCursor(cursor string) (id int64, err error) {
	if cursor == "" {
		return math.MaxInt64, nil
	}
	id, err = strconv.ParseInt(cursor, 10, 64)
	if err != nil {
		return 0, wpdb.InvalidValue("cursor must be the next of an earlier reply in the same order.")
	}
	return id, nil
}
