package stats

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/export"
	"wptally/wpdb/wp"
)

// totalsTable is every post that has a count, public or not.
func (s *Store) totalsTable() export.Table {
	return export.Table{
		Name:     "stats",
		Columns:  []string{"post_id", "title", "views", "likes", "dislikes"},
		UserText: []string{"title"},
		Rows: func(ctx context.Context, emit func(...any) error) error {
			return totalsSpan.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
				posts, err := totalsSpan.IDs(ctx, s.db, chunk)
				if err != nil {
					return err
				}
				if _, err := s.identities.Recognize(ctx, wp.Post, posts); err != nil {
					return err
				}
				totals, err := wpdb.Select(ctx, s.db, totalsFields, `SELECT post_id, views, likes, dislikes
					FROM {tally_stats} WHERE post_id IN (?) AND views + likes + dislikes > 0 ORDER BY post_id`, posts)
				if err != nil {
					return err
				}
				titles, err := s.db.PostTitles(ctx, posts)
				for i := 0; i < len(totals) && err == nil; i++ {
					t := totals[i]
					err = emit(t.PostID, titles[t.PostID], t.Views, t.Likes, t.Dislikes)
				}
				return err
			})
		},
	}
}
