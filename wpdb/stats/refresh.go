package stats

import (
	"context"
	"strconv"

	"wptally/wpdb"
)

// The job runs every minute by default. Changed totals are mirrored at once; the rest is checked in turn.
const (
	changedBudget = 20_000
	mirrorBudget  = 2_000
	rankBudget    = 2_000
)

// mirrorKeys are the meta keys of the views, the likes and the dislikes.
var mirrorKeys = []string{"_tally_views", "_tally_likes", "_tally_dislikes"}

// refresh copies the totals to the posts' meta, and tightens the top lists' bounds.
func (s *Store) refresh(ctx context.Context, run *wpdb.Run) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	changed := wpdb.Span{Table: "{tally_stats}", ID: "post_id", Where: "unmirrored"}
	for _, c := range []chore{
		{wpdb.Sweep{Name: "stats.changed", Over: changed, Budget: changedBudget}, "post totals mirrored", s.unmirrored, mirror},
		{wpdb.Sweep{Name: "stats.mirrors", Over: wpdb.Posts, Budget: mirrorBudget}, "mirrors of post totals repaired", s.misshown, mirror},
		{
			wpdb.Sweep{Name: "stats.ranks", Over: totalsRows, Budget: rankBudget, Epoch: site.Epoch(s.db.Now())}, "posts ranked",
			func(ctx context.Context, chunk wpdb.Chunk) ([]int64, error) { return s.looselyRanked(ctx, site, chunk) },
			func(ctx context.Context, sh *sheet, posts []int64) error { return s.rerank(ctx, sh, site, posts) },
		},
	} {
		if err := s.do(ctx, run, c); err != nil {
			return err
		}
	}
	return nil
}

// A chore finds posts without taking a lock, and mends them under their locks.
type chore struct {
	sweep wpdb.Sweep
	done  string
	find  func(context.Context, wpdb.Chunk) ([]int64, error)
	mend  func(ctx context.Context, sh *sheet, posts []int64) error
}

func (s *Store) do(ctx context.Context, run *wpdb.Run, c chore) error {
	return run.Sweep(ctx, c.sweep, func(chunk wpdb.Chunk) error {
		posts, err := c.find(ctx, chunk)
		if err != nil {
			return err
		}
		run.Apply(ctx, "post", posts, func(posts []int64) error {
			return run.Do(c.done, int64(len(posts)), func() error {
				return s.change(ctx, posts, func(sh *sheet) error { return c.mend(ctx, sh, posts) })
			})
		})
		return nil
	})
}

func (s *Store) postsIn(ctx context.Context, chunk wpdb.Chunk, condition string, args ...any) ([]int64, error) {
	return wpdb.Column[int64](ctx, s.db,
		chunk.SQL("SELECT post_id FROM {tally_stats} t WHERE post_id BETWEEN :first AND :last AND "+condition+" ORDER BY post_id"), args...)
}

func (s *Store) unmirrored(ctx context.Context, chunk wpdb.Chunk) ([]int64, error) {
	return s.postsIn(ctx, chunk, "unmirrored")
}

// misshown finds the posts whose mirrors were edited, doubled or deleted by other code, or copied from another post.
func (s *Store) misshown(ctx context.Context, chunk wpdb.Chunk) (wrong []int64, err error) {
	posts, err := wpdb.Column[int64](ctx, s.db, chunk.SQL("SELECT ID FROM {posts} WHERE ID BETWEEN :first AND :last"))
	if err != nil {
		return nil, err
	}
	meta, err := wpdb.PostMeta.Read(ctx, s.db, posts, mirrorKeys...)
	if err != nil {
		return nil, err
	}
	lines, err := readLines(ctx, s.db, posts)
	for _, post := range posts {
		if l := lines[post]; l == nil && hide(meta, post) || l != nil && !l.unmirrored && show(meta, l.Totals) {
			wrong = append(wrong, post)
		}
	}
	return wrong, err
}

// show sets a post's mirrors, and reports whether that changes any.
func show(meta *wpdb.Meta, t Totals) (changed bool) {
	for i, value := range []int64{t.Views, t.Likes, t.Dislikes} {
		changed = meta.Set(t.PostID, mirrorKeys[i], strconv.FormatInt(value, 10)) || changed
	}
	return changed
}

// hide deletes a post's mirrors, and reports whether it has any.
func hide(meta *wpdb.Meta, post int64) (changed bool) {
	for _, key := range mirrorKeys {
		changed = meta.Delete(post, key) || changed
	}
	return changed
}

// mirror writes no meta for a deleted post. If the post comes back, misshown finds it.
func mirror(ctx context.Context, sh *sheet, posts []int64) error {
	existing, err := wpdb.Column[int64](ctx, sh.tx, "SELECT ID FROM {posts} WHERE ID IN "+wpdb.In(posts))
	if err != nil {
		return err
	}
	meta, err := wpdb.PostMeta.Read(ctx, sh.tx, existing, mirrorKeys...)
	if err != nil {
		return err
	}
	for _, post := range existing {
		show(meta, sh.lines[post].Totals)
	}
	for _, post := range posts {
		sh.edit(post).unmirrored = false
	}
	meta.Save(sh.tx)
	return nil
}

func (s *Store) looselyRanked(ctx context.Context, site *wpdb.Site, chunk wpdb.Chunk) ([]int64, error) {
	posts, err := s.postsIn(ctx, chunk, "TRUE")
	if err != nil {
		return nil, err
	}
	loose, err := s.looseRanks(ctx, s.db, site, posts)
	posts = posts[:0]
	for key := range loose {
		posts = append(posts, key.post)
	}
	return wpdb.Sorted(posts), err
}
