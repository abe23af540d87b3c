package stats

import (
	"cmp"
	"context"
	"html"
	"regexp"
	"slices"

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

type candidate struct{ post, atMost, count int64 }

func byCount(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.post, b.post))
}

// loadTop counts the posts with the highest bounds, and goes deeper until no post that it has not seen can make the list.
func (s *Store) loadTop(ctx context.Context, list List) ([]Ranked, error) {
	query, args, err := s.candidatesQuery(ctx, list)
	if err != nil {
		return nil, err
	}
	for depth := 4 * list.Limit; ; depth *= 8 {
		best, err := wpdb.Select(ctx, s.db, func(c *candidate) []any { return []any{&c.post, &c.atMost, &c.count} },
			query, append(args, depth)...)
		if err != nil {
			return nil, err
		}
		var unseen candidate // The best that a post further down could be.
		if len(best) == depth {
			unseen = candidate{post: best[depth-1].post, count: best[depth-1].atMost}
		}
		best = slices.DeleteFunc(best, func(c candidate) bool { return c.count <= 0 })
		slices.SortFunc(best, byCount)
		best = best[:min(len(best), list.Limit)]
		if unseen.count == 0 || len(best) == list.Limit && byCount(best[len(best)-1], unseen) <= 0 {
			return s.withTitles(ctx, best)
		}
	}
}

// candidatesQuery selects the list's posts by falling bound. Its last argument, the limit, is the caller's to add.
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

func (s *Store) withTitles(ctx context.Context, best []candidate) ([]Ranked, error) {
	posts := make([]int64, len(best))
	for i, c := range best {
		posts[i] = c.post
	}
	titles, err := s.titles(ctx, posts)
	ranked := make([]Ranked, len(best))
	for i, c := range best {
		ranked[i] = Ranked{PostID: c.post, Title: titles[c.post], Count: c.count}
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
