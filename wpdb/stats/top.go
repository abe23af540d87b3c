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
	query, args, err := s.candidatesQuery(ctx, list)
	if err != nil {
		return nil, err
	}
	best, err := wpdb.Best(ctx, s.db, list.Limit, query, args...)
	if err != nil {
		return nil, err
	}
	return s.withTitles(ctx, best)
}

// candidatesQuery selects the list's posts for wpdb.Best.
func (s *Store) candidatesQuery(ctx context.Context, list List) (query string, args []any, err error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return "", nil, err
	}
	count := "SELECT " + string(list.By) + " FROM {tally_stats} WHERE post_id = best.post_id"
	if list.Period != wpdb.AllTime {
		count = "SELECT SUM(" + string(list.By) + ") FROM {tally_days} WHERE post_id = best.post_id AND day >= ?"
		args = append(args, s.firstDay(site, list.Period))
	}
	from, inCategory := "{tally_ranks} r FORCE INDEX (by_list) STRAIGHT_JOIN {posts} p", ""
	if list.Category != 0 {
		terms, err := wpdb.Column[int64](ctx, s.db, `
			WITH RECURSIVE tree AS (
				SELECT term_taxonomy_id, term_id FROM {term_taxonomy} WHERE taxonomy = 'category' AND term_id = ?
				UNION SELECT c.term_taxonomy_id, c.term_id FROM {term_taxonomy} c JOIN tree ON c.parent = tree.term_id WHERE c.taxonomy = 'category'
			) SELECT term_taxonomy_id FROM tree`, list.Category)
		if err != nil {
			return "", nil, err
		}
		// The server is left to choose, because a small category is best read from its own side.
		from = "{tally_ranks} r JOIN {posts} p"
		inCategory = " AND r.post_id IN (SELECT object_id FROM {term_relationships} WHERE term_taxonomy_id IN " + wpdb.In(terms) + ")"
	}
	return `SELECT post_id, at_most, COALESCE((` + count + `), 0) FROM (
			SELECT r.post_id, r.at_most FROM ` + from + ` ON p.ID = r.post_id
			WHERE r.metric = ? AND r.period = ? AND r.at_most > 0 AND ` + site.PublicPost("p") + inCategory + `
			ORDER BY r.at_most DESC, r.post_id LIMIT ?
		) best ORDER BY at_most DESC, post_id`, append(args, string(list.By), int(list.Period)), nil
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
