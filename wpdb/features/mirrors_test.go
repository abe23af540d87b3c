package features_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/feature"
	"wptally/wpdb/features"
	"wptally/wpdb/identity"
	"wptally/wpdb/polls"
	"wptally/wpdb/stats"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

// countedSite is a site on which posts are viewed, liked and voted on.
type countedSite struct {
	*wpdbtest.Site
	set    *features.Set
	t      *testing.T
	guests byte
}

func newCountedSite(t *testing.T) *countedSite {
	site := wpdbtest.New(t)
	return &countedSite{Site: site, set: features.New(site.DB, t.TempDir()), t: t}
}

func (s *countedSite) start() { s.FirstStart(s.set.All()...) }

func (s *countedSite) refresh() {
	s.t.Helper()
	s.Reconcile(features.Get[*polls.Store](s.set).Feature(), feature.Refresh)
	s.Reconcile(features.Get[*stats.Store](s.set).Feature(), feature.Refresh)
}

// settle refreshes, and checks that all adds up and that a second run has nothing to do.
func (s *countedSite) settle() {
	s.t.Helper()
	s.refresh()
	s.refresh() // The bounds of what has just arrived.
	before := s.Checksums()
	s.refresh()
	require.Equal(s.t, before, s.Checksums())
	require.Empty(s.t, s.Violations(features.Get[*polls.Store](s.set).Feature(),
		features.Get[*stats.Store](s.set).Feature(), s.set.Identities.Feature()))
}

func (s *countedSite) view(post int64) {
	s.t.Helper()
	s.guests++
	_, err := features.Get[*stats.Store](s.set).View(s.t.Context(), post, wp.Visitor{Hash: [16]byte{s.guests}})
	require.NoError(s.t, err)
}

func (s *countedSite) likeAndVote(post, user int64) {
	s.t.Helper()
	require.NoError(s.t, s.set.Identities.Record(s.t.Context(), wp.User, []int64{user}))
	_, err := features.Get[*stats.Store](s.set).React(s.t.Context(), post, wp.Visitor{UserID: user}, stats.Like)
	require.NoError(s.t, err)
	_, err = features.Get[*polls.Store](s.set).Cast(s.t.Context(), polls.Difficulty, post,
		polls.Caller{UserID: user}, []string{"easy"})
	require.NoError(s.t, err)
}

// shows returns "views/likes/dislikes easy/mid/hard", and then the user's own reaction and vote.
func (s *countedSite) shows(post, user int64) string {
	s.t.Helper()
	seen, err := features.Get[*stats.Store](s.set).ViewWithoutCounting(s.t.Context(), post, wp.Visitor{UserID: user})
	require.NoError(s.t, err)
	_, results, err := features.Get[*polls.Store](s.set).View(s.t.Context(), polls.Difficulty, []int64{post},
		polls.Caller{UserID: user})
	require.NoError(s.t, err)
	votes := results[0].Stats
	text := fmt.Sprintf("%d/%d/%d %d/%d/%d",
		seen.Views, seen.Likes, seen.Dislikes, votes["easy"], votes["mid"], votes["hard"])
	if seen.MyReaction != nil {
		text += " " + string(*seen.MyReaction)
	}
	if results[0].MyVote != nil {
		text += " " + *results[0].MyVote
	}
	return text
}

// addMeta takes keys and values in turn.
func (s *countedSite) addMeta(post int64, meta ...string) {
	for i := 0; i < len(meta); i += 2 {
		s.AddMeta("post", post, meta[i], meta[i+1])
	}
}

func (s *countedSite) postWith(meta ...string) int64 {
	post := s.AddPost(1, "publish")
	s.addMeta(post, meta...)
	return post
}

func (s *countedSite) importedPost(meta ...string) int64 {
	post := s.postWith(meta...)
	s.Exec("UPDATE {posts} SET guid = 'https://old.example/?p=7' WHERE ID = ?", post)
	return post
}

func (s *countedSite) duplicate(post int64) int64 {
	duplicate := s.AddPost(1, "publish")
	s.Exec(`INSERT INTO {postmeta} (post_id, meta_key, meta_value)
		SELECT ?, meta_key, meta_value FROM {postmeta} WHERE post_id = ?`, duplicate, post)
	return duplicate
}

func (s *countedSite) preserved() []string {
	return s.Strings("SELECT CONCAT_WS(' ', owner_id, meta_key, meta_value) FROM {tally_preserved_meta}")
}

const thirtyOneVotes = `a:3:{s:4:"easy";i:20;s:3:"mid";i:10;s:4:"hard";i:1;}`

var carriedMeta = []string{
	"_tally_views", "400", "_tally_likes", "7", "_tally_dislikes", "2",
	"difficulty_stats", thirtyOneVotes, "difficulty_total", "31",
}

func TestPostsFromAnotherSiteKeepTheirCountsOnce(t *testing.T) {
	s := newCountedSite(t)
	early := s.postWith(carriedMeta...)
	s.start()
	require.Equal(t, "400/7/2 20/10/1", s.shows(early, 1))
	copyOfEarly := s.duplicate(early)
	plain, visited := s.importedPost(carriedMeta...), s.importedPost(carriedMeta...)
	s.addMeta(plain, "_tally_id", "another-install/7/tag")
	s.view(visited)
	s.likeAndVote(visited, 1)

	wpdbtest.AtOnce(3, func(int) bool { s.refresh(); return true })
	s.addMeta(plain, carriedMeta...) // The same file is imported again.
	copyOfPlain := s.duplicate(plain)
	s.settle()

	require.Equal(t, "400/7/2 20/10/1", s.shows(early, 1))
	require.Equal(t, "400/7/2 20/10/1", s.shows(plain, 1))
	require.Equal(t, "401/8/2 21/10/1 like easy", s.shows(visited, 1))
	require.Equal(t, []string{"401"}, s.Meta("post", visited, "_tally_views"))
	for _, duplicate := range []int64{copyOfEarly, copyOfPlain} {
		require.Equal(t, "0/0/0 0/0/0", s.shows(duplicate, 1))
		require.Equal(t, []string{"0"}, s.Meta("post", duplicate, "_tally_views"))
		require.Empty(t, s.Meta("post", duplicate, "difficulty_total"))
	}
	require.Empty(t, s.preserved())
}

func TestRefreshMayRunAfterEachRowThatAnImporterAdds(t *testing.T) {
	s := newCountedSite(t)
	s.start()
	unvisited, visited := s.importedPost(), s.importedPost()
	s.view(visited)
	s.likeAndVote(visited, 1)
	for i := 0; i < len(carriedMeta); i += 2 {
		s.refresh()
		s.addMeta(unvisited, carriedMeta[i:i+2]...)
		s.addMeta(visited, carriedMeta[i:i+2]...)
	}
	s.settle()
	require.Equal(t, "400/7/2 20/10/1", s.shows(unvisited, 1))
	require.Equal(t, "401/8/2 21/10/1 like easy", s.shows(visited, 1))
}

func TestVotersOfAnArrivedPostAreNeverCountedTwice(t *testing.T) {
	s := newCountedSite(t)
	s.start()
	meta := []string{"difficulty_stats", thirtyOneVotes, "difficulty_votes", `a:1:{i:1;s:4:"easy";}`}
	local, foreign := s.postWith(meta...), s.importedPost(meta...)
	for range 2 {
		run := feature.NewRun(s.DB, feature.RunOptions{})
		require.NoError(t, features.Get[*polls.Store](s.set).ImportRecipes(t.Context(), run))
		require.NoError(t, run.Err())
		s.settle()
		require.Equal(t, "0/0/0 20/10/1 easy", s.shows(local, 1))
		require.Equal(t, "0/0/0 20/10/1", s.shows(foreign, 1))
	}
}

func TestWhatCannotBeReadStaysInTheDatabase(t *testing.T) {
	const unknownOption = `a:3:{s:4:"easy";i:3;s:6:"medium";i:40;s:4:"hard";i:2;}`
	for _, isBeforeFirstStart := range []bool{true, false} {
		s := newCountedSite(t)
		if !isBeforeFirstStart {
			s.start()
		}
		partly := s.postWith("difficulty_stats", unknownOption, "difficulty_total", "45")
		json := s.postWith("difficulty_stats", `{"easy":4,"mid":"5"}`)
		junk := s.postWith("difficulty_stats", "mostly easy", "_tally_views", "1,200")
		otherPlugin := s.postWith("difficulty_total", "17")
		doubled := s.postWith("_tally_views", "5", "_tally_views", "6", "_tally_views", "5")
		s.start()
		s.settle()
		s.UpdateMeta("post", otherPlugin, "difficulty_total", "18")
		s.settle()

		require.Equal(t, []string{"mostly easy"}, s.Meta("post", junk, "difficulty_stats"))
		require.Equal(t, []string{"1,200"}, s.Meta("post", junk, "_tally_views"))
		require.Equal(t, []string{"18"}, s.Meta("post", otherPlugin, "difficulty_total"))
		require.Equal(t, "0/0/0 3/0/2", s.shows(partly, 1))
		require.Equal(t, "0/0/0 4/5/0", s.shows(json, 1))
		require.Equal(t, "5/0/0 0/0/0", s.shows(doubled, 1))
		s.likeAndVote(otherPlugin, 1)
		s.settle()
		require.Equal(t, []string{"1"}, s.Meta("post", otherPlugin, "difficulty_total"))
		require.ElementsMatch(t, []string{
			"1 difficulty_stats " + unknownOption, "1 difficulty_total 45", `2 difficulty_stats {"easy":4,"mid":"5"}`,
			"3 difficulty_stats mostly easy", "3 _tally_views 1,200", "4 difficulty_total 17", "4 difficulty_total 18",
			"5 _tally_views 6",
		}, s.preserved())
		notices, err := s.set.Notices(t.Context())
		require.NoError(t, err)
		require.Contains(t, fmt.Sprint(notices), "difficulty_stats (3)")
	}
}

func TestOnlyTheMirrorsWaitForALockOnTheMeta(t *testing.T) {
	for _, lock := range []string{
		"START TRANSACTION; UPDATE " + wpdbtest.Prefix + "postmeta SET meta_value = meta_value",
		"LOCK TABLES " + wpdbtest.Prefix + "postmeta WRITE",
	} {
		s := newCountedSite(t)
		s.start()
		post, ann, bob := s.postWith(), s.AddUser("Ann"), s.AddUser("Bob")
		s.view(post)
		s.likeAndVote(post, 1)
		s.refresh()
		s.likeAndVote(post, ann)
		unseen := s.postWith()

		holder, err := s.WordPress.Conn(t.Context())
		require.NoError(t, err)
		_, err = holder.ExecContext(t.Context(), lock)
		require.NoError(t, err)
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		for _, f := range []feature.Feature{
			features.Get[*polls.Store](s.set).Feature(), features.Get[*stats.Store](s.set).Feature(),
		} {
			go func() {
				for ctx.Err() == nil {
					_ = f.Tasks[feature.Refresh](ctx, feature.NewRun(s.DB, feature.RunOptions{})) // It may time out.
				}
				ended <- nil
			}()
		}
		// While both wait, none of our rows that a visitor needs is locked.
		require.Eventually(t, func() bool {
			waiting := s.Int(`SELECT COUNT(*) FROM information_schema.processlist
				WHERE db = DATABASE() AND id <> CONNECTION_ID() AND info LIKE '%postmeta%' AND time >= 1`)
			return waiting == 2
		}, time.Minute, 20*time.Millisecond)
		for _, table := range []string{"{tally_stats}", "{tally_polls}", "{tally_poll_tallies}", "{tally_identities}"} {
			s.Exec("SELECT COUNT(*) FROM " + table + " FOR UPDATE NOWAIT")
		}
		s.view(post)
		s.view(unseen)
		s.likeAndVote(post, bob)
		require.Equal(t, "2/3/0 3/0/0 like easy", s.shows(post, bob))
		totals, err := features.Get[*stats.Store](s.set).Totals(t.Context(), []int64{post, unseen})
		require.NoError(t, err)
		require.Len(t, totals, 2)

		_, err = holder.ExecContext(t.Context(), "ROLLBACK; UNLOCK TABLES")
		require.NoError(t, err)
		require.NoError(t, holder.Close())
		stop()
		<-ended
		<-ended
		s.settle()
		require.Equal(t, []string{"3"}, s.Meta("post", post, "_tally_likes"))
		require.Equal(t, []string{"3"}, s.Meta("post", post, "difficulty_total"))
		require.Empty(t, s.preserved())
	}
}

func TestANewPostUnderAnOldIDStartsFromNothing(t *testing.T) {
	s := newCountedSite(t)
	s.start()
	ann, bob := s.AddUser("Ann"), s.AddUser("Bob")
	post := s.AddPost(ann, "publish")
	s.addMeta(post, "difficulty_total", "many")
	for range 5 {
		s.view(post)
	}
	s.likeAndVote(post, bob)
	s.settle()
	const annsCounts = "5/1/0 1/0/0 like easy"
	for _, edit := range []string{"post_date = '2001-01-01'", "post_author = 1", "guid = 'https://new.example/?p=1'"} {
		s.Exec("UPDATE {posts} SET " + edit)
		s.settle()
		require.Equal(t, annsCounts, s.shows(post, bob), edit)
	}

	s.Exec("CREATE TABLE {old_posts} SELECT * FROM {posts}; CREATE TABLE {old_meta} SELECT * FROM {postmeta}")
	s.Delete("post", post)
	s.Exec(`INSERT INTO {posts} (ID, post_author, post_status, post_title, post_date)
		VALUES (?, ?, 'publish', 'Bob''s post', UTC_TIMESTAMP())`, post, bob)
	_, results, err := features.Get[*polls.Store](s.set).View(t.Context(), polls.Difficulty, []int64{post},
		polls.Caller{UserID: bob})
	require.NoError(t, err)
	require.Zero(t, results[0].Total)
	s.guests = 0 // The first viewer of Ann's post counts on Bob's.
	s.view(post)
	s.settle()
	require.Equal(t, "1/0/0 0/0/0", s.shows(post, bob))
	require.Equal(t, []string{fmt.Sprint(identity.FirstRetiredID, " difficulty_total many")}, s.preserved())

	s.Delete("post", post)
	s.Exec("INSERT INTO {posts} SELECT * FROM {old_posts}; INSERT INTO {postmeta} SELECT * FROM {old_meta}")
	s.settle()
	require.Equal(t, annsCounts, s.shows(post, bob))
	require.Equal(t, []string{"5"}, s.Meta("post", post, "_tally_views"))
	require.Equal(t, []string{"1 difficulty_total many"}, s.preserved())
}

func TestANewUserUnderAnOldIDHasNoVoteOrLike(t *testing.T) {
	s := newCountedSite(t)
	s.start()
	ann, post := s.AddUser("Ann"), s.postWith()
	s.likeAndVote(post, ann)
	s.Exec("CREATE TABLE {old_users} SELECT * FROM {users} WHERE ID = ?", ann)
	s.Delete("user", ann)
	s.Exec("INSERT INTO {users} (ID, user_login, user_pass, user_registered) VALUES (?, 'bob', 'x', '2030-01-01')", ann)
	require.NoError(t, s.set.Identities.Record(t.Context(), wp.User, []int64{ann}))
	require.Equal(t, "0/1/0 1/0/0", s.shows(post, ann))
	s.settle()

	s.Delete("user", ann)
	s.Exec("INSERT INTO {users} SELECT * FROM {old_users}")
	require.NoError(t, s.set.Identities.Record(t.Context(), wp.User, []int64{ann}))
	require.Equal(t, "0/1/0 1/0/0 like easy", s.shows(post, ann))
	s.settle()
}

func TestAnotherFeaturesFailureDoesNotStallThePolls(t *testing.T) {
	s := newCountedSite(t)
	s.likeAndVote(s.postWith(), 1)
	run := feature.NewRun(s.DB, feature.RunOptions{})
	run.Try("another feature", func() error { return context.DeadlineExceeded })
	require.NoError(t, features.Get[*polls.Store](s.set).Feature().Tasks[feature.Refresh](t.Context(), run))
	require.Zero(t, s.Int("SELECT COUNT(*) FROM {tally_poll_tallies} WHERE unmirrored"))
}

func TestAValueWrittenLaterIsPreservedAndNotCounted(t *testing.T) {
	s := startedSite(t)
	original := s.postWith()
	s.view(original)
	s.settle()
	duplicate := s.duplicate(original)
	s.settle()
	s.Advance(90 * 24 * time.Hour)
	s.UpdateMeta("post", duplicate, "_tally_views", "888")
	s.addMeta(original, "difficulty_stats", thirtyOneVotes)
	s.settle()

	require.Equal(t, "1/0/0 0/0/0", s.shows(original, 1))
	require.Equal(t, "0/0/0 0/0/0", s.shows(duplicate, 1))
	require.ElementsMatch(t, []string{"1 difficulty_stats " + thirtyOneVotes, "2 _tally_views 888"}, s.preserved())
}
