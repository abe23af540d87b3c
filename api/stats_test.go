package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/api/apitest"
	"wptally/api/auth"
	"wptally/wpdb/wpdbtest"
)

func statsView(a *apitest.API, post int64, options ...apitest.Option) apitest.Reply {
	return a.Call("POST", fmt.Sprintf("/v1/posts/%d/views", post), options...)
}

func statsCounted(a *apitest.API, post int64, options ...apitest.Option) bool {
	return statsView(a, post, options...).Want(200).Field("counted").(bool)
}

// statsReact sets a reaction, or with "" clears it.
func statsReact(a *apitest.API, post int64, reaction string, options ...apitest.Option) apitest.Reply {
	path := fmt.Sprintf("/v1/posts/%d/reaction", post)
	if reaction == "" {
		return a.Call("DELETE", path, options...)
	}
	return a.Call("PUT", path, append(options, apitest.Body(`{"reaction":"`+reaction+`"}`))...)
}

func statsScore(reply apitest.Reply) string {
	return fmt.Sprintf("%d/%d %v", reply.Want(200).Field("likes"), reply.Field("dislikes"), reply.Field("my_reaction"))
}

func statsGuest(i int) apitest.Option { return apitest.From(fmt.Sprintf("198.18.%d.%d", i/256, i%256)) }

func statsConfigure(a *apitest.API, body string) apitest.Reply {
	return a.Call("PUT", "/v1/admin/stats/settings", a.AsAdmin(), apitest.Body(body))
}

func TestStatsCountEachOfManyRacingVisitorsOnce(t *testing.T) {
	a := apitest.New(t)
	instances := []*apitest.API{a, statsSecondInstance(t, a)}
	post := a.AddPost(1, "publish")

	replies := wpdbtest.AtOnce(2000, func(i int) apitest.Reply {
		return statsView(instances[i%2], post, statsGuest(i/2))
	})

	numbers := map[any]bool{}
	for _, reply := range replies {
		if reply.Want(200).Field("counted") == true {
			require.False(t, numbers[reply.Field("views")], "two views got the same number")
			numbers[reply.Field("views")] = true
		}
	}
	require.Len(t, numbers, 1000)
	require.Equal(t, 1000, statsView(a, post, statsGuest(0)).Field("views"))
	a.RequireVerified()
}

// statsSecondInstance has a batcher of its own, so only the database orders its writes with a's.
func statsSecondInstance(t *testing.T, a *apitest.API) *apitest.API { return apitest.Start(t, a.Site) }

func TestStatsWhoIsNotCountedUsesUpNoSlot(t *testing.T) {
	a := apitest.New(t)
	author, editor, reader := a.AddUser("Ann"), a.AddUser("Ed"), a.AddUser("Bo")
	post, home := a.AddPost(author, "publish"), apitest.From("198.51.100.7")
	statsConfigure(a, `{"bot_words":[" AcmeProbe "],"excluded_addresses":["203.0.113.0/24","2001:DB8::1",`+
		`"::ffff:192.0.2.9"]}`).Want(200)
	statsReact(a, post, "like", home).Want(200)

	for name, option := range map[string]apitest.Option{
		"an editor":           apitest.Cookie(a.Token(editor, auth.Staff)),
		"an admin":            a.AsAdmin(),
		"the author":          a.As(author),
		"a prefetch":          apitest.Header("Sec-Purpose", "prefetch;prerender"),
		"an older prefetch":   apitest.Header("Purpose", "prefetch"),
		"Firefox's prefetch":  apitest.Header("X-Moz", "prefetch"),
		"no User-Agent":       apitest.Header("User-Agent", ""),
		"the owner's bot":     apitest.Header("User-Agent", "Mozilla/5.0 ACMEprobe/1"),
		"a listed network":    apitest.From("203.0.113.200"),
		"a listed address":    apitest.From("192.0.2.9"),
		"a listed IPv6 house": apitest.From("2001:db8::abcd"),
	} {
		reply := statsView(a, post, home, option).Want(200)
		require.Equal(t, []any{false, 0, 1},
			[]any{reply.Field("counted"), reply.Field("views"), reply.Field("likes")}, name)
	}
	require.Zero(t, a.Int("SELECT COUNT(*) FROM {tally_last_views}"))
	require.True(t, statsCounted(a, post, home))
	require.True(t, statsCounted(a, post, home, a.As(reader)))
	require.False(t, statsCounted(a, post, statsGuest(1), a.As(reader)), "a member is one visitor at any address")
	require.True(t, statsCounted(a, a.AddPost(0, "publish"), home), "a guest is not the author of a post without one")
}

func TestStatsBelieveOnlyTrustedProxies(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	for _, address := range []string{"198.51.100.1", "198.51.100.2:4001", "198.51.100.2:4002"} {
		statsView(a, post, apitest.From(address)).Want(200)
	}
	require.Equal(t, 2, statsView(a, post, apitest.From("::ffff:198.51.100.1")).Field("views"))
	for i := range 5 {
		require.Equal(t, 3, statsView(a, post, apitest.Peer("203.0.113.5:999"), statsGuest(i)).Field("views"))
	}
	require.True(t, statsCounted(a, post, apitest.From("2001:db8:0:1::1")))
	require.False(t, statsCounted(a, post, apitest.From("2001:db8:0:1::2")))

	for _, key := range a.Strings("SELECT HEX(visitor) FROM {tally_last_views}") {
		require.Len(t, key, 32)
		require.NotContains(t, key, "C63364")
	}
}

func TestStatsCountPhonesAndNotCrawlers(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	for i, agent := range []string{
		"Mozilla/5.0 (iPhone; " +
			"CPU iPhone OS 18_5 like Mac OS X) Mobile/15E148 MicroMessenger/8.0.60(0x18003c2f) NetType/WIFI",
		"Mozilla/5.0 (Linux; Android 13; CUBOT KingKong 9) Chrome/140.0.0.0 Mobile Safari/537.36",
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
		"Mozilla/5.0 (Linux; Android 5.0) Mobile Safari/537.36 (compatible; Bytespider; spider-feedback@bytedance.com)",
		"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)",
	} {
		require.Equal(t, min(i+1, 2),
			statsView(a, post, statsGuest(i), apitest.Header("User-Agent", agent)).Field("views"), agent)
	}
}

func TestStatsReactionsSetAValue(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	for _, step := range [][2]string{{"like", "1/0 like"}, {" LIKE ", "1/0 like"}, {"dislike", "0/1 dislike"},
		{"", "0/0 <nil>"}, {"", "0/0 <nil>"}} {
		require.Equal(t, step[1], statsScore(statsReact(a, post, step[0])))
	}
	instances := []*apitest.API{a, statsSecondInstance(t, a)}
	for _, reply := range wpdbtest.AtOnce(10, func(i int) apitest.Reply {
		return statsReact(instances[i%2], post, "like")
	}) {
		require.Equal(t, "1/0 like", statsScore(reply))
	}

	other := statsView(a, post, statsGuest(1))
	require.Equal(t, "1/0 <nil>", statsScore(other))
	require.Equal(t, "no-store", other.Header.Get("Cache-Control"))
	require.Empty(t, other.Header.Get("Set-Cookie"))
	require.Equal(t, "1/0 like", statsScore(statsView(a, post)))
	a.RequireVerified()
}

func TestStatsHoldAGuestsChoiceForAYearAndAMembersForGood(t *testing.T) {
	a := apitest.New(t)
	post, member := a.AddPost(1, "publish"), a.As(a.AddUser("Ann"))
	statsReact(a, post, "like").Want(200)
	statsReact(a, post, "like", member).Want(200)

	a.Advance(364 * 24 * time.Hour)
	require.Equal(t, "2/0 like", statsScore(statsView(a, post)))
	a.Advance(25 * time.Hour)
	require.Equal(t, "2/0 <nil>", statsScore(statsView(a, post)))
	require.Equal(t, "2/0 <nil>", statsScore(statsReact(a, post, "")))
	require.Equal(t, "2/1 dislike", statsScore(statsReact(a, post, "dislike")))
	require.Equal(t, "1/1 <nil>", statsScore(statsReact(a, post, "", member)))
	a.RequireVerified()
}

func TestStatsFollowTheSitesCalendarAndElapsedTime(t *testing.T) {
	for name, test := range map[string]struct{ zone, offset, first, days string }{
		"Berlin, clocks forward": {"Europe/Berlin", "1", "2027-03-27T22:50:00Z", "from=2027-03-27&to=2027-03-28"},
		"Berlin, clocks back":    {"Europe/Berlin", "1", "2027-10-30T21:50:00Z", "from=2027-10-30&to=2027-10-31"},
		"only an offset":         {"", "5.5", "2027-06-01T18:20:00Z", "from=2027-6-1&to=2027-6-2"},
	} {
		t.Run(name, func(t *testing.T) {
			a := apitest.New(t)
			a.SetOption("timezone_string", test.zone)
			a.SetOption("gmt_offset", test.offset)
			post := a.AddPost(1, "publish")
			tenToMidnight, err := time.Parse(time.RFC3339, test.first)
			require.NoError(t, err)
			a.SetClock(tenToMidnight)

			require.True(t, statsCounted(a, post))
			a.Advance(20 * time.Minute)
			require.False(t, statsCounted(a, post))
			require.True(t, statsCounted(a, post, statsGuest(1)))
			a.Advance(11*time.Hour + 30*time.Minute)
			require.False(t, statsCounted(a, post))
			a.Advance(11 * time.Minute)
			require.True(t, statsCounted(a, post))

			for _, path := range []string{
				fmt.Sprintf("/v1/admin/posts/%d/history?", post), "/v1/admin/stats/history?",
			} {
				history := a.Call("GET", path+test.days, a.AsAdmin()).Want(200)
				require.Equal(t, []any{1, 2}, []any{history.Field("days.0.views"), history.Field("days.1.views")})
			}
			require.Equal(t, 2, a.Call("GET", "/v1/top?period=today").Field("posts.0.count"))
			require.Equal(t, 3, a.Call("GET", "/v1/top?period=7d").Field("posts.0.count"))
		})
	}
}

func TestStatsWindowIsASetting(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	require.JSONEq(t, `{"window_hours":12,"bot_words":[],"excluded_addresses":[],
		"bar":{"views":true,"like":true,"dislike":true}}`,
		a.Call("GET", "/v1/admin/stats/settings", a.AsAdmin()).Body)
	require.True(t, statsCounted(a, post))
	a.Advance(61 * time.Minute)
	statsConfigure(a, `{"bot_words":["Zed","zed",""]}`).Want(200)
	require.False(t, statsCounted(a, post))
	require.JSONEq(t, `{"window_hours":1,"bot_words":["zed"],"excluded_addresses":[],
		"bar":{"views":true,"like":true,"dislike":true}}`,
		statsConfigure(a, `{"window_hours":1}`).Body)
	require.True(t, statsCounted(a, post))

	for _, body := range []string{
		`{"window_hours":0}`, `{"window_hours":721}`, `{"bot_words":["mo"]}`, `{"excluded_addresses":["my office"]}`,
	} {
		statsConfigure(a, body).WantProblem(422, "invalid_value")
	}
	statsConfigure(a, `{"window":3}`).WantProblem(400, "malformed_request")
}

func TestABotWordIsMeasuredInCharacters(t *testing.T) {
	a := apitest.New(t)
	longest := strings.Repeat("虫", 100)
	for word, status := range map[string]int{"ab": 422, "abc": 200, "爬虫": 200, longest: 200, longest + "a": 422} {
		statsConfigure(a, `{"bot_words":["`+word+`"]}`).Want(status)
	}
}

func TestStatsRefuseWhatIsNotPublic(t *testing.T) {
	a := apitest.New(t)
	public, product := a.AddPost(1, "publish"), a.AddPost(1, "publish")
	a.Exec("UPDATE {posts} SET post_type = 'product' WHERE ID = ?", product)
	for _, post := range []int64{
		0, 9999, a.AddPost(1, "draft"), a.AddPost(1, "private"), a.AddPost(1, "trash"), product,
	} {
		statsView(a, post).WantProblem(404, "post_not_found")
		statsReact(a, post, "like").WantProblem(404, "post_not_found")
		a.Call("GET", fmt.Sprintf("/v1/admin/posts/%d/history", post), a.AsAdmin()).WantProblem(404, "post_not_found")
		require.JSONEq(t, fmt.Sprintf(`{"posts":[{"post_id":%d,"views":0,"likes":0,"dislikes":0}]}`, public),
			a.Call("GET", fmt.Sprintf("/v1/stats?posts=%d,%d", post, public)).Body)
	}
	require.Zero(t, a.Int("SELECT COUNT(*) FROM {tally_stats}"))

	a.Call("PUT", "/v1/admin/settings", a.AsAdmin(), apitest.Body(`{"post_types":["post","product"]}`)).Want(200)
	require.True(t, statsCounted(a, product))
	both := a.Call("GET", fmt.Sprintf("/v1/stats?posts=%d,%d", product, public))
	require.Equal(t, []any{int(product), 1, 0},
		[]any{both.Field("posts.0.post_id"), both.Field("posts.0.views"), both.Field("posts.1.views")})
}

func TestStatsRefuseBadRequests(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	statsReact(a, post, "love").WantProblem(422, "invalid_value")
	statsReact(a, post, `"`).WantProblem(400, "malformed_request")
	statsView(a, post, apitest.Bearer("junk")).WantProblem(401, "invalid_token")
	for _, path := range []string{"/v1/top?by=fame", "/v1/top?period=1y", "/v1/top?limit=101",
		"/v1/stats?posts=" + strings.Repeat("1,", 101),
		"/v1/admin/stats/history?from=2020-01-01&to=2026-01-01",
		"/v1/admin/stats/history?from=2026-01-02&to=2026-01-01", "/v1/admin/stats/history?to=1000-01-01"} {
		a.Call("GET", path, a.AsAdmin()).WantProblem(422, "invalid_value")
	}
	for _, path := range []string{"/v1/stats", "/v1/stats?posts=x", "/v1/top?category=news"} {
		a.Call("GET", path).WantProblem(400, "malformed_request")
	}
	for _, route := range []string{
		"PUT posts/1/views", "GET posts/1/history", "GET stats/history", "GET stats/settings", "PUT stats/settings",
	} {
		method, path, _ := strings.Cut(route, " ")
		a.Call(method, "/v1/admin/"+path, apitest.Bearer(a.Token(1, auth.Staff))).WantProblem(403, "forbidden")
	}

	foreign := apitest.Header("Origin", "https://other.example")
	statsView(a, post, foreign).WantProblem(403, "cross_origin")
	statsReact(a, post, "like", foreign).WantProblem(403, "cross_origin")
	own := statsView(a, post, apitest.Header("Origin", wpdbtest.Home), apitest.Cookie("expired")).Want(200)
	require.Equal(t, wpdbtest.Home, own.Header.Get("Access-Control-Allow-Origin"))
	require.Equal(t, []any{1, 0}, []any{own.Field("views"), own.Field("likes")})
}

func TestStatsAdminSetsAViewCount(t *testing.T) {
	a := apitest.New(t)
	post := a.AddPost(1, "publish")
	set := func(body string) apitest.Reply {
		return a.Call("PUT", fmt.Sprintf("/v1/admin/posts/%d/views", post), a.AsAdmin(), apitest.Body(body))
	}
	statsView(a, post).Want(200)
	for range 2 {
		require.Equal(t, 5000, set(`{"views":5000}`).Want(200).Field("views"))
	}
	require.Equal(t, 5000, a.Call("GET", fmt.Sprintf("/v1/stats?posts=%d", post)).Field("posts.0.views"))
	require.Equal(t, 5001, statsView(a, post, statsGuest(1)).Field("views"))
	require.Equal(t, 5001, a.Call("GET", "/v1/top").Field("posts.0.count"))
	require.Equal(t, 2, a.Call("GET", "/v1/top?period=30d").Field("posts.0.count"))
	a.RequireVerified()

	require.Equal(t, 0, set(`{"views":0}`).Field("views"))
	set(`{"views":-1}`).WantProblem(422, "invalid_value")
	set(`{}`).WantProblem(422, "invalid_value")
	require.Len(t, a.Call("GET", "/v1/admin/stats/history", a.AsAdmin()).Field("days"), 30)
	a.RequireVerified()
}

func TestStatsTopListsOnlyPublicPostsOfTheCategory(t *testing.T) {
	a := apitest.New(t)
	locked, plain, hidden, unread := a.AddPost(1, "publish"), a.AddPost(1, "publish"), a.AddPost(1,
		"publish"), a.AddPost(1, "publish")
	for post, views := range map[int64]int{locked: 2, plain: 1, hidden: 3} {
		for i := range views {
			statsView(a, post, statsGuest(i)).Want(200)
		}
	}
	statsReact(a, plain, "like").Want(200)
	statsReact(a, unread, "dislike").Want(200)
	a.SetPostStatus(hidden, "private")
	a.Exec("UPDATE {posts} SET post_password = 'x', post_title = ? WHERE ID = ?", "<em>Tea</em> &amp; List<int> 🎉",
		locked)
	a.Exec(`INSERT INTO {term_taxonomy} (term_taxonomy_id, term_id, taxonomy, parent)
		VALUES (70, 7, 'category', 0), (80, 8, 'category', 7), (90, 9, 'post_tag', 0);
		INSERT INTO {term_relationships} (object_id, term_taxonomy_id)
		VALUES (?, 70), (?, 80), (?, 80), (?, 90), (?, 70)`, locked, locked, plain, plain, hidden)

	require.Equal(t, "Tea & List<int> 🎉", a.Call("GET", "/v1/top").Field("posts.0.title"))
	for query, want := range map[string][]int64{
		"": {locked, plain}, "limit=1": {locked}, "by=Likes&period=7D": {plain}, "category=7": {locked, plain},
		"category=8&by=likes": {plain}, "category=9": nil, "category=70": nil,
	} {
		var got []int64
		for _, post := range a.Call("GET", "/v1/top?"+query).Want(200).Field("posts").([]any) {
			got = append(got, int64(post.(map[string]any)["post_id"].(float64)))
		}
		require.Equal(t, want, got, query)
	}
}
