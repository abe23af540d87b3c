package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"wptally/e2e/site"
)

func TestAdminAdjustsAsPeopleType(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	member, o := s.member("Li & Wang", "subscriber"), s.adminOwner()
	var ledger []string

	for _, typed := range []struct {
		member, delta string
		want          int
	}{
		{"2", " +5 ", 5},
		{"\u3000＃２", "＋１２", 12},
		{strings.ToUpper(member.Login), "1,000", 1000},
		{" " + member.Login + "＠Example.com ", "− 7", -7},
		{"Li & Wang", "－０３", -3},
	} {
		message := o.save("adjust", o.form("adjust", "member", typed.member, "delta", typed.delta, "reason", "Thanks"))
		require.Contains(t, message, "Li & Wang")
		ledger = append(ledger, fmt.Sprintf("adjustment %+d", typed.want))
	}

	s.exec("UPDATE {p}users SET user_login = '1' WHERE ID = ?", s.member("Numeric", "subscriber").ID)
	for _, bad := range [][3]string{
		{"nobody", "5", "No member has"},
		{"1", "5", "one of #1, #3"},
		{"2", "1.5", "must be a whole number"},
		{"2", "1,5", "must be a whole number"},
		{"2", "0", "other than 0"},
		{"2", "99999999999", "to 1,000,000,000"},
		{"2", "-2000", "has only 1,007 points"},
	} {
		page := o.refused("adjust",
			o.form("adjust", "member", bad[0], "delta", bad[1], "reason", `It's "<x>" \ 谢`), bad[2])
		require.Subset(t, matchedTexts(page, `value="([^"]*)"`),
			[]string{bad[0], bad[1], `It's "<x>" \ 谢`}, "what was typed")
	}
	s.requirePoints(member, 1007, ledger...)
}

func TestAdminAdjustsOnceHoweverOftenAFormIsSent(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	member, o := s.member("Reader", "subscriber"), s.adminOwner()
	typed := []string{"member", member.Login, "delta", "5", "reason", "Thanks"}
	form := o.form("adjust", typed...)

	var clicks errgroup.Group
	for range 4 {
		clicks.Go(func() error {
			_, err := o.client.Do(http.MethodPost, adminPath("adjust"), form)
			return err
		})
	}
	require.NoError(t, clicks.Wait())
	// An outage says nothing about whether the first went through, so the form that comes back is still the same one.
	require.NoError(t, s.Sidecar.Stop())
	page := o.refused("adjust", form, "wptally is not answering")
	require.NoError(t, s.Sidecar.Start())
	require.Equal(t, "Gave 5 points to Reader.", o.save("adjust", adminFields(page, typed...)))
	s.requirePoints(member, 5, "adjustment +5")

	// Back, then another amount.
	typed[3] = "6"
	page = o.refused("adjust", adminFields(page, typed...), "already made an adjustment")
	o.save("adjust", adminFields(page, typed...))
	s.requirePoints(member, 11, "adjustment +5", "adjustment +6")
}

func TestAdminLedgerIsSearchedFilteredAndPaged(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	author, reader, o := s.member("Author", "author"), s.member("Reader", "subscriber"), s.adminOwner()
	s.comment(s.publish(author), reader, "1")
	for n := range 51 {
		s.adjust(author, n+1, "50% & more")
	}
	points := func(page string) []string { return matchedTexts(page, `<td class='delta [^>]*>(.*?)</td>`) }

	for query, want := range map[string][]string{
		"&member=" + reader.Login:  {"+2"},
		"&s=reader":                {"+2"},
		"&kind=credit":             {"+2", "+10"},
		"&kind=credit&object=post": {"+10"},
		"&to=2001-01-01":           nil,
	} {
		require.Equal(t, want, points(o.open(adminPath("ledger")+query)), query)
	}
	first := o.open(adminPath("ledger") + "&s=" + url.QueryEscape("50% & m"))
	require.Len(t, points(first), 50)
	require.Equal(t, []string{"+1"}, points(o.open(matchedTexts(first, `rel="next" href="([^"]*)"`)[0])))

	s.php(`require_once ABSPATH . 'wp-admin/includes/user.php'; wp_delete_user($args[0]);`, reader.ID)
	require.Contains(t, o.open(fmt.Sprintf("%s&member=%%23%d", adminPath("ledger"), reader.ID)), "Deleted user #3")
	require.Contains(t, adminNotice(o.open(adminPath("ledger")+"&member=nobody"), "error"), "No member has")
}

func TestAdminRulesKeepWhatTheSiteNoLongerRegisters(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	s.adminPut("points/rules", `{"posts":{"post":10,"recipe":4},"excluded_roles":["shop_manager"],
		"comment_types":["answer"],"post_statuses":["solved"]}`)
	b := adminBrowser(s)

	b.Open(adminPath("rules"))
	b.Fill("#wptally-comment", "two")
	b.Fill("#wptally-daily_comment_cap", "6")
	b.Click(`[name="excluded_roles[]"][value="editor"]`)
	b.Click(`[name="reverse_removed"][value="0"]`)
	b.Follow("#submit")
	b.WaitText(".wptally-admin .notice-error", "“Comments” must be a whole number.")
	b.Fill(`[aria-invalid="true"]`, "")
	b.Follow("#submit")

	for _, rule := range []string{
		`"posts":{"post":10,"recipe":4}`, `"comment":0`, `"daily_comment_cap":6`, `"reverse_removed":false`,
		`"excluded_roles":["editor","shop_manager"]`, `"comment_types":["answer"]`, `"post_statuses":["solved"]`,
	} {
		require.Contains(t, s.adminGet("points/rules"), rule)
	}
}

func TestAdminEditsPollsWithoutLosingVotes(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	s.php(`update_option('timezone_string', 'Asia/Shanghai');`)
	s.vote(s.Admin, 1, "difficulty", "mid")
	o := s.adminOwner()
	edit := func(mid string) url.Values {
		return o.form("poll-edit", "question", "难吗?", "open", "1", "closes_at", "2001-02-03T08:00",
			"options[0][label]", "", "options[1][label]", mid,
			"options[2][label]", "Hard", "options[3][label]", "hard!")
	}

	o.refused("poll-new", o.form("poll-new", "key", "Difficulty", "question", "Again?",
		"options[0][label]", "Yes", "options[1][label]", "No"), "already a poll")
	o.refused("poll-new", o.form("poll-new", "key", "难度", "question", "Again?"), "a–z")
	require.Contains(t, o.refused("poll-edit", edit(""), "vote"), `value="hard!"`)
	o.save("poll-edit", edit("一般"))

	require.JSONEq(t,
		`{"poll":"difficulty","question":"难吗?","open":true,"closes_at":"2001-02-03T00:00:00Z","accepting_votes":false,
		"scope":"post","voters":"members","max_choices":1,"results":"always","guests_per_address":10,"opens_at":null,
		"state":"closed","ballots":1,
		"options":[{"key":"mid","label":"一般"},{"key":"hard","label":"Hard"},{"key":"hard-4","label":"hard!"}],
		"stats":{"mid":1,"hard":0,"hard-4":0},"percent":{"mid":100,"hard":0,"hard-4":0},"total":1}`,
		s.adminGet("polls/difficulty"))
	require.Contains(t, o.open(adminPath("poll-edit")), `value="2001-02-03T08:00"`)
	require.Equal(t, "Poll reopened.", o.save("polls", o.form("polls")))
	require.Contains(t, s.adminGet("polls/difficulty"), `"accepting_votes":true`)
}

func TestAdminCountersAreNeverOverwrittenOrLowered(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	o := s.adminOwner()
	form := o.form("counter-new", "name", "Thanks", "key", "Thanks",
		"digits", "４", "prefix", "No. 7-", "cooldown_hours", "0,5")

	o.save("counter-new", form)
	form.Set("name", "Another")
	o.refused("counter-new", form, "already a counter")
	require.Equal(t, "TEST No. 7-0001", s.takeNumber(s.Guest()))
	require.Equal(t, "The next live number is No. 7-1201.",
		o.save("counter-raise", adminFields(o.previewRaise("1 200"))))
	goLive := o.form("counter-mode")
	for range 2 {
		require.Equal(t, "“Thanks” is live.", o.save("counter-mode", goLive))
	}
	require.Equal(t, "No. 7-1201", s.takeNumber(s.Guest()))
	require.Contains(t, o.open(adminPath("counters")), "0.5 hours")

	find := func(typed string) string {
		return o.open(adminPath("counter-find") + "&number=" + url.QueryEscape(typed))
	}
	for typed, want := range map[string]string{
		"１２０１": "No. 7-1201", " no. 7-1201": "No. 7-1201", "TEST No. 7-0001": "TEST No. 7-0001",
	} {
		require.Equal(t, []string{want}, matchedTexts(find(typed), `id="wptally-issue"[^>]*><h2>(.*?)</h2>`), typed)
	}
	require.NotEmpty(t, adminNotice(find("5"), "warning"))

	s.Sidecar.Kill()
	s.exec("DELETE FROM {p}tally_issues WHERE mode = 'live'; UPDATE {p}tally_counters SET live_current = 1200")
	require.NoError(t, s.Sidecar.Start())
	require.Contains(t, adminNotice(o.open(adminPath("counters")), "warning"), "it is at 1,200, but 1,201 was issued")
	require.Contains(t, o.open(adminPath("counter-raise")), `value="No. 7-1201"`)

	// As if the backup were from before the counter stopped being yearly.
	s.exec("UPDATE {p}tally_counters SET live_current = 0, reset = 'yearly', prefix = '{year}-'")
	page := o.open(adminPath("counters"))
	require.Contains(t, adminNotice(page, "warning"), "undone a change of “Start again from 1”")
	require.Contains(t, page, ">Stopped<")
	o.save("counter-edit",
		o.form("counter-edit", "name", "Thanks", "digits", "4", "cooldown_hours", "0", "reset", "never"))
	require.Contains(t, adminNotice(o.open(adminPath("counters")), "warning"), "it is at 0, but 1,201 was issued")
}

func TestAdminSetsWhatCountsAsAViewAndWhereItShows(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	o := s.adminOwner()
	form := o.form("views", "window_hours", "２４",
		"excluded_addresses", "203.0.113.0/24， 198.51.100.7\r\n\r\n", "bot_words", "site checker\r\n",
		"post_types[]", "post", "bar[position]", "before",
		"bar[post_types][]", "post", "bar[lists]", "1", "allowed_origins", "not an origin")

	page := o.refused("views", form, "Only “What is counted” was saved.“not” is not a site’s address")
	require.Contains(t, page, "not an origin</textarea>")
	form.Set("allowed_origins", "https://App.example.com/")
	o.save("views", form)

	require.JSONEq(t, `{"readers":"auto","post_types":["post"],"allowed_origins":["https://app.example.com"]}`,
		s.adminGet("settings"))
	counting := s.adminGet("stats/settings")
	for _, part := range []string{`"window_hours":24`, "203.0.113.0/24", "198.51.100.7", `["site checker"]`} {
		require.Contains(t, counting, part)
	}
	require.Equal(t, map[string]any{"position": "before", "post_types": []any{"post"}, "lists": true},
		phpValue[map[string]any](s, `return WPTally\StatsPlacement::settings();`))
	require.NotContains(t, o.open("/wp-admin/edit.php?post_type=page"), "column-wptally_views")

	require.Equal(t, "The view count is now 12,000. It was 0.",
		o.save("views-post", o.form("views-post", "views", "12,000")))
	require.Contains(t, o.open(adminPath("views-post")), "<dd>12,000</dd>")
}

func TestAdminFindsWhatIsTypedAsItIsShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	firm, author, o := s.memberWithPoints("Bob & Sons", 7), s.member("Author", "author"), s.adminOwner()
	s.comment(s.post(site.Post{Author: author.ID, Title: "Socks &amp; 手套"}), firm, "1")
	s.publish(author)
	for typed, want := range map[string][]string{"Bob & Sons": {"+2", "+7"}, "socks & 手套": {"+2", "+10"}} {
		page := o.open(adminPath("ledger") + "&s=" + url.QueryEscape(typed))
		require.Equal(t, want, matchedTexts(page, `<td class='delta [^>]*>(.*?)</td>`), typed)
	}

	s.adminPut("counters/thanks", `{"mode":"live","prefix":"S-","digits":4,"current":1500}`)
	require.Equal(t, "S-1501", s.takeNumber(s.Guest()))
	s.adminPut("counters/thanks", `{"prefix":"T/","digits":6}`)
	for _, typed := range []string{"S-1501", " ｓ－１５０１", "1501"} {
		page := o.open(adminPath("counter-find") + "&number=" + url.QueryEscape(typed))
		require.Equal(t, []string{"S-1501"}, matchedTexts(page, `id="wptally-issue"[^>]*><h2>(.*?)</h2>`), typed)
	}
}

func TestAdminFormsDoWhatAnOwnerExpects(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{ObjectCache: true})
	o := s.adminOwner()
	views := func() []string {
		return matchedTexts(o.open("/wp-admin/edit.php"), `<td class='wptally_views [^>]*>(.*?)</td>`)
	}

	require.Equal(t, []string{"0"}, views())
	o.save("views-post", o.form("views-post", "views", "1200"))
	require.Equal(t, []string{"1,200"}, views())

	o.refused("poll-new", o.form("poll-new", "key", "twins", "question", "Why?",
		"options[0][label]", "Yes", "options[1][label]", " Yes"), "Two options have the same label")
	require.NotContains(t, s.adminGet("polls"), "twins")

	o.save("views", o.form("views", "window_hours", "12", "post_types[]", "post",
		"bot_words", "Yarnie, Woolly，Knit Bot"))
	require.Contains(t, s.adminGet("stats/settings"), `["knit bot","woolly","yarnie"]`)
}
