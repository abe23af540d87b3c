package commentlikes

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

func TestMain(m *testing.M) { wpdbtest.Main(m) }

func TestPruningAMuchLikedCommentReadsItsLikesOnlyAFewTimes(t *testing.T) {
	site := wpdbtest.New(t)
	const likes = 16_000
	comment := site.AddComment(site.AddPost(1, "publish"), 1, "1")
	site.Exec("INSERT INTO {tally_comment_stats} (comment_id, likes) VALUES (?, ?)", comment, likes)
	site.Exec(`INSERT INTO {tally_comment_likes}
		SELECT ?, UNHEX(MD5(n)), TRUE, NOW() - INTERVAL n MOD 2 * 400 DAY FROM `+wpdbtest.Series(likes), comment)
	rows := site.RowsRead(func(db *wp.DB) {
		require.NoError(t, New(db, identity.New(db)).pruneGuests(t.Context(), feature.NewRun(db, feature.RunOptions{})))
	})
	require.EqualValues(t, likes/2, site.Int("SELECT COUNT(*) FROM {tally_comment_likes}"))
	require.EqualValues(t, likes/2, site.Int("SELECT anonymous_likes FROM {tally_comment_stats}"))
	require.Less(t, rows, int64(6*likes))

	store := New(site.DB, site.Identities)
	member := wp.Visitor{UserID: site.AddUser("ann")}
	_, err := store.Set(t.Context(), comment, member, true)
	require.NoError(t, err)
	rows = site.RowsRead(func(db *wp.DB) {
		require.NoError(t, New(db, identity.New(db)).erase(t.Context(), member.UserID))
	})
	require.EqualValues(t, likes/2, site.Int("SELECT COUNT(*) FROM {tally_comment_likes}"))
	require.Less(t, rows, int64(100))
}
