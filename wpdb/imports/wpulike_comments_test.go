package imports_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/commentlikes"
	"wptally/wpdb/features"
	"wptally/wpdb/wp"
)

func TestLikesOfCommentsArriveOnceFromBothFormats(t *testing.T) {
	f := newFixture(t, newULike, `
		CREATE TABLE {ulike_comments} (id SERIAL, comment_id BIGINT, date_time DATETIME, ip VARCHAR(100),
			user_id VARCHAR(100), status VARCHAR(30));
		INSERT INTO {comments} (comment_ID, comment_post_ID, comment_approved) VALUES (1, 1, '1'), (2, 1, '0');
		INSERT INTO {commentmeta} (comment_id, meta_key, meta_value)
			VALUES (2, '_commentliked', '40'), (2, '_commentliked', '7'), (1, '_commentliked', 'many');
		INSERT INTO {ulike_comments} (comment_id, date_time, ip, user_id, status) VALUES
			(1, '2026-03-01', '100.64.0.8', '2', 'like'), (1, '0000-00-00', '100.64.0.8', '3', 'like'),
			(1, '2026-03-01', '100.64.0.8', '4', 'like'), (1, '2026-03-01', '100.64.0.8', '77', 'like'),
			(1, '2026-03-01', '100.64.0.5', '1681915909', 'like'), (1, '2026-03-01', '100.64.0.8', '5', 'dislike'),
			(2, '2026-03-01', '100.64.0.8', '2', 'like'), (9, '2026-03-01', '100.64.0.5', '1681915909', 'like');
		INSERT INTO {ulike_pulse} (item_id, item_type, date_time, ip, user_id, engagement_key, status) VALUES
			(1, 'comment', '2026-03-02', '100.64.0.8', '2', 'like', 'active'),
			(1, 'comment', '2026-03-02', '100.64.0.8', '4', 'like', 'removed'),
			(1, 'comment', '2026-03-02', '100.64.0.5', '1681915909', 'like', 'active'),
			(1, 'comment', '2026-03-02', '100.64.0.6', '1681915910', 'like', 'active'),
			(1, 'comment', '2026-03-02', '100.64.0.8', '6', 'smile', 'active')`)
	likes := func() []string { return f.Strings("SELECT likes FROM {tally_comment_stats} ORDER BY comment_id") }
	require.Equal(t, report{
		"members' likes of comments imported": 3, "anonymous likes of comments imported": 3,
		"skipped, reactions taken back in the source": 1, "skipped, likes of deleted comments": 1,
		"left behind, dislikes of comments": 1, "left behind, ratings, emoji and other reactions": 1,
		"left behind, comments' likes in the meta _commentliked, " +
			`which WP ULike does not show while "Old Meta Values" is off`: 3,
	}, f.bring(ulike))
	require.Equal(t, []string{"5", "1"}, likes())
	require.Empty(t, f.totals(), "no post was liked")

	stats, err := features.Get[*commentlikes.Store](f.set).Set(t.Context(), 1, wp.Visitor{UserID: 2}, false)
	require.NoError(t, err)
	require.EqualValues(t, 4, stats.Likes, "an imported like is the member's own")
	require.NoError(t, f.set.Erase(t.Context(), 3))
	f.Delete("user", 2)
	f.bring(ulike)
	require.Equal(t, []string{"4", "1"}, likes(), "nothing that was taken back, erased or deleted counts again")

	f.Exec(`INSERT INTO {ulike_comments} (comment_id, date_time, ip, user_id, status)
		VALUES (1, '2026-03-09', '100.64.0.7', '1681915911', 'like')`)
	f.SetOption("wp_ulike_settings", `a:1:{s:18:"enable_meta_values";s:1:"1";}`)
	f.AddMeta("comment", 1, "_commentliked", "9")
	done := f.bring(ulike)
	require.Equal(t, []string{"5", "41"}, likes(), "only the oldest row counts, also if it is unreadable")
	require.Subset(t, done, report{
		"skipped, unreadable counts": 1, "skipped, duplicate meta rows (the oldest counts)": 2,
	})
}
