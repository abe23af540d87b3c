package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wptally/api/apitest"
	"wptally/wpdb/feature"
	"wptally/wpdb/polls"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

func TestPollsHiddenResultsReachNoVisitor(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	onPost := pollPath(post, "difficulty")
	mirrors := func() []string {
		runPollJob(a, feature.Refresh)
		return append(a.Meta("post", post, "difficulty_stats"), a.Meta("post", post, "difficulty_total")...)
	}
	requireShown := func(isShown bool, who apitest.Option, paths ...string) {
		t.Helper()
		fresh := apitest.Start(t, a.Site) // It has cached no live result.
		for _, path := range paths {
			body := fresh.Call("GET", path, who).Want(200).Body
			require.Equal(t, isShown, !strings.Contains(body, `"stats":null,"percent":null`), "%s: %s", path, body)
		}
	}
	own := []string{
		onPost, fmt.Sprint("/v1/polls/difficulty?posts=", post), craftsPath, craftsPath + "/result", "/v1/polls",
	}
	live := []string{onPost + "/live", craftsPath + "/live"}
	setRules := func(rules string) {
		pollPut(a, "difficulty", rules).Want(200)
		pollPut(a, "crafts", rules).Want(200)
	}
	addCrafts(a, "")
	choose(a, onPost, "easy", a.As(1)).Want(200)
	require.Len(t, mirrors(), 2)

	setRules(`{"results":"after_vote","voters":"anyone"}`)
	voter, other := inBrowser(1), inBrowser(2)
	withPass := []string{
		fmt.Sprint(live[0], "?pass=", choose(a, onPost, "mid", voter).Want(200).Field("live_pass")),
		fmt.Sprint(live[1], "?pass=", choose(a, craftsPath, "knit", voter).Want(200).Field("live_pass")),
	}
	require.Empty(t, mirrors())
	requireShown(true, voter, append(own, withPass...)...)
	requireShown(false, other, append(own, live...)...)
	requireShown(false, other, strings.Replace(withPass[0], onPost, craftsPath, 1))
	require.Nil(t, a.Call("DELETE", onPost+"/vote", other).Want(200).Field("stats"))
	a.Advance(time.Hour)
	requireShown(false, voter, withPass...)

	withPass[1] = fmt.Sprint(live[1], "?pass=", a.Call("GET", craftsPath+"/result", voter).Field("live_pass"))
	setRules(fmt.Sprintf(`{"results":"after_close","closes_at":%q}`, a.Now().Add(time.Hour).Format(time.RFC3339)))
	require.Nil(t, choose(a, onPost, "hard", voter).Want(200).Field("stats"))
	requireShown(false, voter, append(own, withPass...)...)
	requireShown(true, a.AsAdmin(), "/v1/admin/polls", "/v1/admin/polls/difficulty/results")
	require.Empty(t, mirrors())

	a.Advance(time.Hour)
	require.EqualValues(t, 1, a.Int("SELECT COUNT(*) FROM {tally_polls} WHERE mirrors_due_at <= ?", a.Now()))
	requireShown(true, other, append(own, live...)...)
	require.Equal(t, []string{`a:3:{s:4:"easy";i:1;s:3:"mid";i:0;s:4:"hard";i:1;}`, "2"}, mirrors())
	require.Zero(t, a.Int("SELECT COUNT(*) FROM {tally_polls} WHERE mirrors_due_at IS NOT NULL"))
	require.Equal(t, 2, a.Call("GET", onPost).Field("total"), "the mirror's return is no arrival")
	a.RequireVerified()
}

func TestPollViewersShareOneReadASecond(t *testing.T) {
	a := apitest.New(t)
	addCrafts(a, "")
	choose(a, craftsPath, "knit").Want(200)
	var seconds int64
	rowsFor := func(viewers int) int64 {
		return a.RowsRead(func(db *wp.DB) {
			store, start := polls.New(db, a.Identities), time.Now()
			for range viewers {
				result, err := store.Live(t.Context(), "crafts", polls.SiteWide, false)
				require.NoError(t, err)
				require.EqualValues(t, 1, result.Voters)
			}
			seconds = int64(time.Since(start) / time.Second)
		})
	}
	one, many := rowsFor(1), rowsFor(500)
	require.Positive(t, one)
	require.LessOrEqual(t, many, one*(seconds+1))
}

func TestPollsArePagedAndNoJobReadsAll10000(t *testing.T) {
	a := apitest.New(t)
	addCrafts(a, "")
	a.Exec(`INSERT INTO {tally_polls} (poll, id, question, options, scope, mirrors_due_at)
		SELECT CONCAT('p', n), n + 2, CONCAT('Вопрос ', n, '?'), options, scope, NULL
		FROM {tally_polls} JOIN ` + wpdbtest.Series(9998) + " WHERE poll = 'crafts'")
	a.Exec(`INSERT INTO {tally_poll_tallies} (post_id, poll, counts, anonymous, version)
		SELECT 0, poll, '{}', '{}', 0 FROM {tally_polls} WHERE scope = 'site'`)
	pollPut(a, "last", pollOfYarn).Want(201)
	pollPut(a, "more", pollOfYarn).WantProblem(409, "too_many_polls")
	list := func(query string) apitest.Reply {
		return a.Call("GET", "/v1/admin/polls?"+query, a.AsAdmin()).Want(200)
	}

	require.Len(t, list("").Field("polls"), 100)
	require.Equal(t, "last", list(fmt.Sprint("cursor=", list("limit=2").Field("next"))).Field("polls.0.poll"))
	newest := list("order=newest&limit=1")
	require.Equal(t, "last", newest.Field("polls.0.poll"))
	require.Equal(t, "p9998", list(fmt.Sprint("order=newest&cursor=", newest.Field("next"))).Field("polls.0.poll"))
	found := list("search=вопрос+77%3F")
	require.Equal(t, "p77", found.Field("polls.0.poll"))
	require.Nil(t, found.Field("next"))
	older := a.Call("GET", fmt.Sprint("/v1/polls?cursor=", a.Call("GET", "/v1/polls").Field("next"))).Want(200)
	require.Equal(t, "p9988", older.Field("polls.0.definition.poll"))

	choose(a, pollPath(a.AddPost(1, "publish"), "last"), "wool", a.As(1)).Want(200)
	readsFew := func(what string, work func(*wp.DB, *polls.Store) error) {
		rows := a.RowsRead(func(db *wp.DB) { require.NoError(t, work(db, polls.New(db, a.Identities))) })
		assert.Less(t, rows, int64(500), what)
	}
	for _, job := range []feature.Job{feature.Refresh, feature.Prune} {
		readsFew(fmt.Sprint(job), func(db *wp.DB, store *polls.Store) error {
			return store.Feature().Tasks[job](t.Context(), feature.NewRun(db, feature.RunOptions{}))
		})
	}
	readsFew("the archive", func(_ *wp.DB, store *polls.Store) error {
		_, _, err := store.Archive(t.Context(), polls.Caller{}, "", 10)
		return err
	})
	for _, listing := range []polls.Listing{{Limit: 20}, {Limit: 20, NewestFirst: true}} {
		readsFew(fmt.Sprint(listing), func(_ *wp.DB, store *polls.Store) error {
			_, _, err := store.List(t.Context(), listing)
			return err
		})
	}
	a.RequireVerified()
}
