package polls_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/polls"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

func TestMain(m *testing.M) { wpdbtest.Main(m) }

type site struct {
	*wpdbtest.Site
	store   *polls.Store
	feature feature.Feature
	t       *testing.T
}

func newSite(t *testing.T) *site {
	s := &site{Site: wpdbtest.New(t), t: t}
	s.store = polls.New(s.DB, s.Identities)
	s.feature = s.store.Feature()
	return s
}

func (s *site) verified() {
	s.t.Helper()
	require.Empty(s.t, s.Violations(s.feature))
}

// vote withdraws if option is empty.
func (s *site) vote(poll string, post, user int64, option string) {
	s.t.Helper()
	s.Exec("INSERT IGNORE INTO {users} (ID) VALUES (?)", user)
	var err error
	if option == "" {
		_, err = s.store.Withdraw(s.t.Context(), poll, post, polls.Caller{UserID: user})
	} else {
		_, err = s.store.Cast(s.t.Context(), poll, post, polls.Caller{UserID: user}, []string{option})
	}
	require.NoError(s.t, err)
}

// shows returns a post's difficulty as "easy/mid/hard", and the user's vote if there is one.
func (s *site) shows(post, user int64) string {
	s.t.Helper()
	_, results, err := s.store.View(s.t.Context(), polls.Difficulty, []int64{post}, polls.Caller{UserID: user})
	require.NoError(s.t, err)
	r := results[0]
	text := fmt.Sprintf("%d/%d/%d", r.Stats["easy"], r.Stats["mid"], r.Stats["hard"])
	if r.MyVote != nil {
		text += " " + *r.MyVote
	}
	return text
}

func (s *site) define(key string, options ...string) {
	s.t.Helper()
	_, _, err := s.store.Define(s.t.Context(), key, func(d *polls.Definition) error {
		d.Question = "Which?"
		for i, option := range options {
			d.Options = append(d.Options, polls.Option{Key: option, Label: fmt.Sprint("Option ", i)})
		}
		return nil
	})
	require.NoError(s.t, err)
}

func (s *site) duplicate(post int64) int64 {
	duplicate := s.AddPost(1, "publish")
	s.Exec(`INSERT INTO {postmeta} (post_id, meta_key, meta_value) SELECT ?, meta_key, meta_value FROM {postmeta}
		WHERE post_id = ?`, duplicate, post)
	return duplicate
}

func stats(easy, mid, hard int) string {
	return fmt.Sprintf(`a:3:{s:4:"easy";i:%d;s:3:"mid";i:%d;s:4:"hard";i:%d;}`, easy, mid, hard)
}

func TestRandomVotesOnSeveralPollsEndAsTheLastOfEach(t *testing.T) {
	s := newSite(t)
	s.define("yarn", "easy", "Easy", "1")
	options := map[string][]string{"difficulty": {"easy", "mid", "hard", ""}, "yarn": {"easy", "Easy", "1", ""}}
	posts := []int64{s.AddPost(1, "publish"), s.AddPost(1, "publish"), s.AddPost(1, "publish")}

	lasts := wpdbtest.AtOnce(40, func(user int) map[string]string {
		random, last := rand.New(rand.NewPCG(7, uint64(user))), map[string]string{}
		for range 12 {
			poll, post := []string{"difficulty", "yarn"}[random.IntN(2)], posts[random.IntN(3)]
			option := options[poll][random.IntN(4)]
			s.vote(poll, post, int64(user+1), option)
			last[fmt.Sprint(post, " ", poll, " ", user+1)] = option
		}
		return last
	})

	var want, got []string
	for _, last := range lasts {
		for who, option := range last {
			if option != "" {
				want = append(want, who+" "+option)
			}
		}
	}
	for _, row := range s.TableRows(s.feature.Exports[0]) {
		got = append(got, fmt.Sprintf("%d %s %d %s", row[0], row[1], row[2], row[4]))
	}
	require.ElementsMatch(t, want, got)
	s.verified()
}

func TestRefreshMirrorsAndRepairs(t *testing.T) {
	s := newSite(t)
	s.define("stars", "1", "2")
	post, withdrawn := s.AddPost(1, "publish"), s.AddPost(1, "publish")
	s.vote("difficulty", post, 1, "hard")
	s.vote("stars", post, 1, "2")
	s.vote("difficulty", withdrawn, 1, "easy")
	requireMirrored := func() {
		t.Helper()
		require.Equal(t, []string{stats(0, 0, 1)}, s.Meta("post", post, "difficulty_stats"))
		require.Equal(t, []string{"1"}, s.Meta("post", post, "difficulty_total"))
		require.Equal(t, []string{`a:2:{i:1;i:0;i:2;i:1;}`}, s.Meta("post", post, "_tally_poll_stars_stats"))
		require.Equal(t, []string{"1"}, s.Meta("post", post, "_tally_poll_stars_total"))
	}
	before := s.Checksums()
	require.Equal(t, map[string]int64{"posts' poll results mirrored": 2},
		s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{Full: true, DryRun: true}).Counts)
	require.Equal(t, before, s.Checksums())
	s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{})
	requireMirrored()

	s.vote("difficulty", withdrawn, 1, "")
	s.duplicate(post)
	s.UpdateMeta("post", post, "difficulty_total", "999")
	s.AddMeta("post", post, "difficulty_stats", "junk")
	s.AddMeta("post", post, "Difficulty_Total", "someone else's")
	s.verified()
	s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{})
	requireMirrored()
	require.EqualValues(t, 5, s.Int("SELECT COUNT(*) FROM {postmeta} WHERE meta_key <> '_tally_id'"))

	before = s.Checksums()
	require.Empty(t, s.Reconcile(s.feature).Counts)
	require.Equal(t, before, s.Checksums())

	s.vote("stars", post, 1, "")
	require.NoError(t, s.store.Delete(t.Context(), "stars"))
	s.Reconcile(s.feature)
	require.Empty(t, s.Meta("post", post, "_tally_poll_stars_total"))
}

func TestScheduledRefreshFindsAChangeAnywhereInABigSite(t *testing.T) {
	s := newSite(t)
	s.Exec("INSERT INTO {posts} (ID) SELECT n FROM " + wpdbtest.Series(9000))
	s.vote("difficulty", 7000, 1, "mid")
	s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{})
	require.Equal(t, []string{stats(0, 1, 0)}, s.Meta("post", 7000, "difficulty_stats"))

	s.define("difficulty", "mid", "hard")
	s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{})
	require.Equal(t, []string{`a:2:{s:3:"mid";i:1;s:4:"hard";i:0;}`}, s.Meta("post", 7000, "difficulty_stats"))
}

func TestEraseMakesVotesAnonymousAndKeepsTotals(t *testing.T) {
	s := newSite(t)
	s.define("yarn", "wool", "silk")
	ann, one, two := s.AddUser("Ann"), s.AddPost(1, "publish"), s.AddPost(1, "publish")
	s.vote("difficulty", one, 1, "easy")
	s.vote("difficulty", one, ann, "hard")
	s.vote("yarn", one, ann, "wool")
	s.vote("difficulty", two, ann, "mid")
	s.vote("difficulty", two, ann, "")
	rows := s.TableRows(s.feature.PersonalData(ann)[0])
	require.Len(t, rows, 2)
	require.Equal(t, []any{one, "difficulty", ann, "Ann", "hard"}, rows[0][:5])

	require.NoError(t, s.feature.Erase(t.Context(), ann))
	before := s.Checksums()
	require.NoError(t, s.feature.Erase(t.Context(), ann))
	require.Equal(t, before, s.Checksums())
	require.Equal(t, "1/0/1", s.shows(one, ann))
	require.Equal(t, "0/0/0", s.shows(two, ann))
	require.Zero(t, s.Int("SELECT COUNT(*) FROM {tally_poll_votes} WHERE user_id = ?", ann))
	s.verified()
}

func TestPruneWaits30DaysAndHoldsBackFromMassDeletion(t *testing.T) {
	s := newSite(t)
	const addPosts = "INSERT INTO {posts} (ID) SELECT n FROM "
	s.Exec(addPosts + wpdbtest.Series(120))
	wpdbtest.AtOnce(120, func(i int) bool { s.vote("difficulty", int64(i+1), 1, "easy"); return true })
	requireLeft := func(n int64) {
		t.Helper()
		require.Equal(t, n, s.Int("SELECT COUNT(*) FROM {tally_poll_votes}"))
		require.Equal(t, n, s.Int("SELECT COUNT(*) FROM {tally_poll_tallies}"))
		s.verified()
	}
	pruneAfter := func(days int) *feature.Run {
		s.Advance(time.Duration(days) * 24 * time.Hour)
		return s.Reconcile(s.feature, feature.Prune)
	}
	s.Exec("DELETE FROM {posts} WHERE ID <= 2")
	pruneAfter(0)
	s.Exec(addPosts + wpdbtest.Series(1))
	pruneAfter(29)
	requireLeft(120)
	s.Exec("DELETE FROM {posts} WHERE ID = 1")
	require.Equal(t, map[string]int64{"deleted posts' votes removed": 1}, pruneAfter(2).Counts)
	requireLeft(119)

	s.Exec("DELETE FROM {posts}")
	pruneAfter(0)
	require.Len(t, pruneAfter(31).Held, 1)
	s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{Full: true, Force: true, DryRun: true})
	requireLeft(119)
	s.RunJobs([]feature.Feature{s.feature}, feature.RunOptions{Full: true, Force: true})
	requireLeft(0)
}

func TestVerifyNamesEachViolation(t *testing.T) {
	for damage, want := range map[string]string{
		`DELETE FROM {tally_poll_votes}`: "plus the anonymous " +
			"ones: post 1 shows 1 for difficulty/mid, with 0 votes and 0 anonymous",
		`UPDATE {tally_poll_tallies} SET anonymous = JSON_OBJECT('hard',
			2)`: "plus the anonymous ones: post 1 shows 0 for difficulty/hard, with 0 votes and 2 anonymous",
		`UPDATE {tally_poll_tallies} SET counts = JSON_OBJECT('mid', 1, 'MID',
			1)`: "only its poll's options: post 1 has a tally for difficulty that names something else",
		`UPDATE {tally_poll_votes} SET choice = 'MID'`: "one of its poll's " +
			"options: post 1 has 1 votes for difficulty/MID, which is no option",
		`DELETE FROM {tally_poll_tallies}`: "one of its poll's " +
			"options: post 1 has 1 votes for difficulty/mid and no tally",
		`UPDATE {tally_poll_totals} SET counts = JSON_OBJECT('mid', 5)
			WHERE poll = 'difficulty'`: "sum of its tallies: difficulty/mid has 5, and tallies that sum to 1",
	} {
		s := newSite(t)
		s.vote("difficulty", s.AddPost(1, "publish"), 1, "mid")
		s.Exec(damage)
		require.Contains(t, strings.Join(s.Violations(s.feature), "\n"), want)
	}
}

func newStore(db *wp.DB) *polls.Store { return polls.New(db, identity.New(db)) }
