package stats

import (
	"context"
	"slices"
	"time"

	"github.com/maypok86/otter/v2"

	"wptally/wpdb"
)

const (
	// maxViews keeps a count exact in JavaScript.
	maxViews    = 1_000_000_000_000_000
	loadTimeout = 10 * time.Second
)

// Totals returns the totals of those posts that are public, in the order asked, as they were at most a second ago.
func (s *Store) Totals(ctx context.Context, posts []int64) ([]Totals, error) {
	totals := make([]Totals, len(posts))
	var missing []int64
	for i, post := range posts {
		var cached bool
		if totals[i], cached = s.totals.GetIfPresent(post); !cached {
			missing = append(missing, post)
		}
	}
	if len(missing) > 0 {
		loaded, err := s.totals.BulkGet(ctx, missing, otter.BulkLoaderFunc[int64, Totals](s.loadTotals))
		if err != nil {
			return nil, err
		}
		for i, post := range posts {
			if fresh, found := loaded[post]; found {
				totals[i] = fresh
			}
		}
	}
	return slices.DeleteFunc(totals, func(t Totals) bool { return t.PostID == 0 }), nil
}

func (s *Store) loadTotals(ctx context.Context, posts []int64) (map[int64]Totals, error) {
	// Others wait for this load, so it must outlive the caller who happened to start it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
	defer cancel()
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	public, err := wpdb.Select(ctx, s.db, totalsFields, `
		SELECT p.ID, COALESCE(t.views, 0), COALESCE(t.likes, 0), COALESCE(t.dislikes, 0)
		FROM {posts} p LEFT JOIN {tally_stats} t ON t.post_id = p.ID WHERE p.ID IN `+wpdb.In(posts)+" AND "+site.PublicPost("p"))
	totals := make(map[int64]Totals, len(posts))
	for _, post := range posts {
		totals[post] = Totals{}
	}
	for _, t := range public {
		totals[t.PostID] = t
	}
	return totals, err
}

func totalsFields(t *Totals) []any { return []any{&t.PostID, &t.Views, &t.Likes, &t.Dislikes} }

// SetViews sets a public post's view count. The difference belongs to no day, so history and periods stay as they are.
func (s *Store) SetViews(ctx context.Context, post, views int64) (totals Totals, err error) {
	if views < 0 || views > maxViews {
		return totals, wpdb.InvalidValue("views must be from 0 to %d.", maxViews)
	}
	site, err := s.siteOf(ctx, post)
	if err != nil {
		return totals, err
	}
	defer s.totals.Invalidate(post)
	err = s.change(ctx, []int64{post}, func(sh *sheet) error {
		sh.add(post, undated, Counts{Views: views - sh.lines[post].Views})
		totals = sh.lines[post].Totals
		return s.rerank(ctx, sh, site, []int64{post})
	})
	return totals, err
}

// siteOf returns the site, and refuses a post that is not public on it.
func (s *Store) siteOf(ctx context.Context, post int64) (*wpdb.Site, error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	public, err := site.PublicPosts(ctx, s.db, []int64{post})
	if err == nil && len(public) == 0 {
		err = wpdb.ErrPostNotFound
	}
	return site, err
}
