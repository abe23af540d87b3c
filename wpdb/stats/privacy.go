package stats

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/export"
	"wptally/wpdb/wp"
)

// personalData is a member's reactions, the views of theirs that are still on record, and the reactions that they
// have cleared.
func (s *Store) personalData(userID int64) []export.Table {
	key := wp.Visitor{UserID: userID}.Key()
	ofMember := func(table string) wpdb.Span {
		return wpdb.Span{Table: table, ID: "post_id", Where: "visitor = ?", Args: []any{key}}
	}
	lastViews, cleared := ofMember("{tally_last_views}"), ofMember("{tally_reactions_cleared}")

	reactionRows := func(ctx context.Context, chunk wpdb.Chunk) (rows []postRow, err error) {
		posts, err := postsWithReactions.IDs(ctx, s.db, chunk)
		if err != nil {
			return nil, err
		}
		reactions, err := selectReactions(ctx, s.db, ofVisitor+" ORDER BY post_id", posts, key)
		for _, r := range reactions {
			rows = append(rows, postRow{r.post, []any{string(r.reaction), r.at}})
		}
		return rows, err
	}
	viewRows := func(ctx context.Context, chunk wpdb.Chunk) (rows []postRow, err error) {
		condition, args := lastViews.Within(chunk)
		views, err := wpdb.Select(ctx, s.db, func(v *lastView) []any { return []any{&v.post, &v.at} },
			"SELECT post_id, viewed_at FROM {tally_last_views} WHERE "+condition+" ORDER BY post_id", args...)
		for _, v := range views {
			rows = append(rows, postRow{v.post, []any{v.at.Truncate(time.Second)}})
		}
		return rows, err
	}
	clearedRows := func(ctx context.Context, chunk wpdb.Chunk) (rows []postRow, err error) {
		posts, err := cleared.IDs(ctx, s.db, chunk)
		for _, post := range posts {
			rows = append(rows, postRow{post: post})
		}
		return rows, err
	}
	return []export.Table{
		s.postTable("reactions", []string{"reaction", "at"}, totalsSpan, reactionRows),
		s.postTable("views", []string{"at"}, lastViews, viewRows),
		s.postTable("cleared_reactions", nil, cleared, clearedRows),
	}
}

// postRow is some cells about a post.
type postRow struct {
	post  int64
	cells []any
}

// postTable puts the post's id before each row's cells, and its title after them.
func (s *Store) postTable(
	name string, columns []string, span wpdb.Span, read func(context.Context, wpdb.Chunk) ([]postRow, error),
) export.Table {
	emitAll := func(ctx context.Context, emit func(...any) error) error {
		return span.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
			rows, err := read(ctx, chunk)
			if err != nil || len(rows) == 0 {
				return err
			}
			var posts []int64
			for _, row := range rows {
				posts = append(posts, row.post)
			}
			titles, err := s.db.PostTitles(ctx, posts)
			for i := 0; i < len(rows) && err == nil; i++ {
				err = emit(slices.Concat([]any{posts[i]}, rows[i].cells, []any{titles[posts[i]]})...)
			}
			return err
		})
	}
	columns = slices.Concat([]string{"post_id"}, columns, []string{"title"})
	return export.Table{Name: name, Columns: columns, Rows: emitAll}
}

// erase makes a member's reactions anonymous and removes their last views. No total moves.
func (s *Store) erase(ctx context.Context, userID int64) error {
	key := wp.Visitor{UserID: userID}.Key()
	err := s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		tx.Queue("DELETE FROM {tally_reactions_cleared} WHERE visitor = ?", key)
		return nil
	})
	if err != nil {
		return err
	}
	if err := s.deleteLastViews(ctx, "visitor = ?", key); err != nil {
		return err
	}
	return totalsSpan.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		posts, err := postsWithReactions.IDs(ctx, s.db, chunk)
		if err != nil {
			return err
		}
		return s.anonymize(ctx, ofVisitor, posts, key)
	})
}

const ofVisitor = "post_id IN (?) AND visitor = ?"

// postsWithReactions is where to look for a visitor, post by post. An index by visitor would slow every like.
var postsWithReactions = wpdb.Span{Table: "{tally_stats}", ID: "post_id", Where: "likes + dislikes > 0"}
