package honours_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/feature"
	"wptally/wpdb/honours"
	"wptally/wpdb/identity"
	"wptally/wpdb/wpdbtest"
)

// newOldSite has 150 posts and 150 comments by user 1 from before the install. They paid nothing, so no job holds back
// for their points.
func newOldSite(t *testing.T) *fixture {
	t.Parallel()
	site := wpdbtest.New(t)
	site.Exec("INSERT INTO {posts} (ID, post_author) SELECT n, 1 FROM " + wpdbtest.Series(150))
	site.Exec("INSERT INTO {comments} (comment_ID, comment_post_ID, user_id) SELECT ID, ID, 1 FROM {posts}")
	f := fixtureOn(t, site)
	f.setBadge("writer", honours.BadgeSettings{Metric: honours.Posts, AtLeast: 150})
	f.setBadge("talker", honours.BadgeSettings{Metric: honours.Comments, AtLeast: 150})
	f.refresh()
	f.wantEvents("1 +writer", "1 +talker")
	return f
}

// held runs this feature's part of refresh, and returns what that held back.
func (f *fixture) held(options feature.RunOptions) []string {
	return f.RunJobs([]feature.Feature{f.store.Feature()}, options, feature.Refresh).Held
}

func TestAHalfRestoredTableTakesNoBadge(t *testing.T) {
	for table, badge := range map[string]string{"posts": "writer", "comments": "talker"} {
		t.Run(table, func(t *testing.T) {
			f := newOldSite(t)
			f.Exec("CREATE TABLE backup AS SELECT * FROM {" + table + "}")
			f.Exec("DELETE FROM {" + table + "} LIMIT 120")

			before := f.Checksums()
			require.Len(t, f.held(feature.RunOptions{Full: true, DryRun: true}), 1)
			require.Equal(t, before, f.Checksums())
			for range 2 {
				held := f.held(feature.RunOptions{})
				require.Len(t, held, 1)
				require.Contains(t, held[0], "120 of 150 "+table+" are missing, and the badges for them were not taken")
			}
			f.add(1, 5)
			f.reconcile()
			f.wantEvents()

			f.Exec("REPLACE INTO {" + table + "} SELECT * FROM backup")
			require.Empty(t, f.held(feature.RunOptions{}))
			f.wantEvents()

			f.Exec("DELETE FROM {" + table + "} LIMIT 100")
			require.Empty(t, f.held(feature.RunOptions{}), "too few for an accident")
			f.wantEvents("1 -" + badge)
			f.requireVerified()
		})
	}
}

func TestAConfirmedDeletionTakesBadgesAndHoldsNothingBackLater(t *testing.T) {
	f := newOldSite(t)
	f.setBadge("first", forOnePost)
	f.refresh()
	f.wantEvents("1 +first")
	f.Exec("DELETE FROM {posts} LIMIT 120")
	require.Len(t, f.held(feature.RunOptions{}), 1)

	require.Empty(t, f.RunJobs(f.set.All(), feature.RunOptions{Full: true, Force: true}).Held)
	f.wantEvents("1 -writer")
	f.setBadge("first", honours.BadgeSettings{Metric: honours.Posts, AtLeast: 31})
	require.Empty(t, f.held(feature.RunOptions{}))
	f.wantEvents("1 -first")
}

func TestBadgesWaitAsLongAsADeletedPostsCounts(t *testing.T) {
	f := newOldSite(t)
	f.Exec("DELETE FROM {posts}")
	f.reconcile()
	f.wantEvents()
	f.Advance(identity.KeepDeleted)
	require.Empty(t, f.held(feature.RunOptions{}))
	f.wantEvents("1 -writer")
}

func TestEmptyingGuestsSpamHoldsNoBadgeBack(t *testing.T) {
	t.Parallel()
	site := wpdbtest.New(t)
	post := site.AddPost(1, "publish")
	site.Exec("INSERT INTO {comments} (comment_post_ID, comment_approved) SELECT ?, 'spam' FROM "+
		wpdbtest.Series(150), post)
	comment := site.AddComment(post, 1, "1")
	f := fixtureOn(t, site)
	f.setBadge("talker", honours.BadgeSettings{Metric: honours.Comments, AtLeast: 1})
	f.refresh()
	f.wantEvents("1 +talker")

	f.Exec("DELETE FROM {comments} WHERE comment_approved = 'spam'")
	f.SetCommentStatus(comment, "spam")
	require.Empty(t, f.held(feature.RunOptions{}))
	f.wantEvents("1 -talker")
}
