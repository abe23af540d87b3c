package stats

import (
	"context"
	"html"
	"regexp"

	"wptally/wpdb"
)

// List names a top list.
type List struct {
	By     Metric
	Period wpdb.Period
	Limit  int
	// Category is a term id, or 0 for all posts. As in WordPress, a category includes those below it.
	Category int64
}

// Ranked is a post on a top list.
type Ranked struct {
	PostID int64  `json:"post_id"`
	Title  string `json:"title"`
	Count  int64  `json:"count"`
}

// Top returns the public posts with the highest counts, as they were at most a second ago. It leaves out those with
// none, and puts the older of two equals first.
func (s *Store) Top(ctx context.Context, list List) ([]Ranked, error) { return s.lists.Get(ctx, list) }

func (s *Store) loadTop(ctx context.Context, list List) ([]Ranked, error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	var within *category
	if list.Category != 0 {
		if within, err = s.loadCategory(ctx, list.Category); err != nil {
			return nil, err
		}
	}
	best, err := wpdb.Best(list.Limit,
		func(depth int) ([]wpdb.Scored, error) { return s.topBounds(ctx, site, list, within, depth) },
		func(posts []int64) ([]wpdb.Scored, error) { return s.topCounts(ctx, site, list, within, posts) })
	if err != nil {
		return nil, err
	}
	return s.withTitles(ctx, best)
}

// topBounds reads the whole site's list, in which a large category's best are near the top, until it would cost about as
// much to read all of the category.
func (s *Store) topBounds(ctx context.Context, site *wpdb.Site, list List, within *category, depth int) ([]wpdb.Scored, error) {
	from := "{tally_ranks} r FORCE INDEX (by_list)"
	if within != nil && within.size <= 2*int64(depth) {
		from = within.table() + " c STRAIGHT_JOIN {tally_ranks} r FORCE INDEX (PRIMARY) ON r.post_id = c.object_id"
	}
	return wpdb.SelectScored(ctx, s.db, "SELECT r.post_id, r.at_most FROM "+from+` STRAIGHT_JOIN {posts} p ON p.ID = r.post_id
		WHERE r.metric = ? AND r.period = ? AND r.at_most > 0 AND `+site.PublicPost("p")+" ORDER BY r.at_most DESC, r.post_id LIMIT ?",
		string(list.By), int(list.Period), depth)
}

func (s *Store) topCounts(ctx context.Context, site *wpdb.Site, list List, within *category, posts []int64) (_ []wpdb.Scored, err error) {
	if within != nil {
		if posts, err = within.among(ctx, s.db, posts); err != nil {
			return nil, err
		}
	}
	if list.Period == wpdb.AllTime {
		return wpdb.SelectScored(ctx, s.db, "SELECT post_id, "+string(list.By)+" FROM {tally_stats} WHERE post_id IN "+wpdb.In(posts))
	}
	return wpdb.SelectScored(ctx, s.db, "SELECT post_id, SUM("+string(list.By)+") FROM {tally_days} FORCE INDEX (PRIMARY) WHERE post_id IN "+
		wpdb.In(posts)+" AND day >= ? GROUP BY post_id", s.firstDay(site, list.Period))
}

func (s *Store) withTitles(ctx context.Context, best []wpdb.Scored) ([]Ranked, error) {
	posts := make([]int64, len(best))
	for i, c := range best {
		posts[i] = c.ID
	}
	titles, err := s.titles(ctx, posts)
	ranked := make([]Ranked, len(best))
	for i, c := range best {
		ranked[i] = Ranked{PostID: c.ID, Title: titles[c.ID], Count: c.Score}
	}
	return ranked, err
}

// WordPress stores a title as HTML. Only formatting is dropped, so that "List<int>" survives.
var formatting = regexp.MustCompile(`(?i)</?(a|abbr|b|br|cite|code|del|em|i|mark|q|s|small|span|strong|sub|sup|u)(\s[^<>]*|/)?>`)

// titles returns the titles of those posts that exist, as plain text.
func (s *Store) titles(ctx context.Context, posts []int64) (map[int64]string, error) {
	rows, err := wpdb.Select(ctx, s.db, func(r *Ranked) []any { return []any{&r.PostID, &r.Title} },
		"SELECT ID, post_title FROM {posts} WHERE ID IN "+wpdb.In(posts))
	titles := make(map[int64]string, len(rows))
	for _, row := range rows {
		titles[row.PostID] = html.UnescapeString(formatting.ReplaceAllString(row.Title, ""))
	}
	return titles, err
}
