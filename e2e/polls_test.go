package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"wptally/e2e/browser"
	"wptally/e2e/site"
	"wptally/wpdb/wpdbtest"
)

func visibleTexts(b *browser.Browser, selector string) []string {
	return browser.Eval[[]string](b, fmt.Sprintf(
		"[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)", selector))
}

func TestPollTakes400MembersAtOnceAndThemesSeeTheResult(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	post := s.publish(s.Admin)
	s.exec(
		"INSERT INTO {p}users (ID, user_login, user_registered) SELECT 100 + n, n, NOW() FROM " + wpdbtest.Series(400))
	options := []string{"easy", "mid", "hard"}

	outcomes := wpdbtest.AtOnce(400, func(i int) error {
		member := s.Sidecar.Client().Bearer(s.Token(int64(101+i), "member"))
		for _, option := range []string{options[(i+1)%3], options[i%3]} {
			reply, err := member.Do("PUT", votePath(post, "difficulty")[len("/tally"):],
				map[string]string{"option": option})
			if err != nil || reply.Status != 200 {
				return fmt.Errorf("%s: %w", reply, err)
			}
		}
		return nil
	})

	require.Equal(t, make([]error, 400), outcomes)
	s.wptally("verify")
	s.wptally("reconcile", "refresh")
	require.Equal(t, map[string]int{"easy": 134, "mid": 133, "hard": 133},
		phpValue[map[string]int](s, `return get_post_meta($args[0], 'difficulty_stats', true);`, post))
	require.Equal(t, "400", phpValue[string](s, `return get_post_meta($args[0], 'difficulty_total', true);`, post))
}

func TestPollOnACachedPageIsCurrentAndWorksByKeyboard(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{PageCache: true})
	ann := s.member("Ann", "subscriber")
	post := s.post(site.Post{Author: 1, Title: "A cabled hat", Content: "[tally_poll]", Slug: "hat"})
	b := s.browser()
	b.AllowErrors("/vote", "502")

	b.Open("/hat/")
	b.WaitText(".tally-poll-status", "No votes yet")
	require.Empty(t, visibleTexts(b, ".tally-poll-bar, .tally-poll-percent"))
	require.Equal(t, []string{"Log in to vote"}, visibleTexts(b, ".tally-poll .tally-login"))

	s.vote(s.Admin, post, "difficulty", "hard")
	s.adminPut("polls/difficulty", `{"question":"<b>难不难</b> & why?"}`)
	require.Equal(t, "HIT", s.get(s.Guest(), "/hat/").Header.Get("X-Page-Cache"))
	b.Reload()
	b.WaitText(".tally-poll-status", "Votes: 1")
	require.Equal(t, "<b>难不难</b> & why?", b.Text(".tally-poll legend"))

	b.Login(ann)
	b.Open("/hat/")
	b.WaitText(".tally-poll-status", "Votes: 1")
	b.Exec("document.querySelector('.tally-poll-option').focus()")
	b.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Enter))
	b.WaitText(".tally-poll [role=status]", "Votes: 2 · Your vote: Medium")
	require.Equal(t, []string{"0%", "50%", "50%"}, visibleTexts(b, ".tally-poll-percent"))
	require.Equal(t, []string{"Medium"}, visibleTexts(b, "[aria-pressed=true]:focus .tally-poll-label"))
	b.Screenshot("poll")

	b.Do(chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(kb.Tab), chromedp.KeyEvent(" "))
	b.WaitText(".tally-poll-status", "Votes: 1")

	b.Exec("for (const i of [2, 1, 2, 0]) document.querySelectorAll('.tally-poll-option')[i].click()")
	b.WaitText(".tally-poll-status", "Votes: 2 · Your vote: Easy")

	require.NoError(t, s.Sidecar.Stop())
	b.Click(".tally-poll-option:nth-child(3)")
	b.WaitText(".tally-poll-status", "may not have been saved")
	require.Equal(t, []string{"Easy"}, visibleTexts(b, "[aria-pressed=true] .tally-poll-label"))
	b.Reload()
	b.WaitText(".tally-poll-status", "could not be loaded")
	require.NoError(t, s.Sidecar.Start())
	b.Click(".tally-poll .tally-retry")
	b.WaitText(".tally-poll-status", "Your vote: Easy")

	b.AllowErrors("409")
	s.adminPut("polls/difficulty", `{"open":false}`)
	b.Click(".tally-poll-option:nth-child(2)")
	b.WaitText(".tally-poll-status", "Not saved, because this poll has closed.")
	require.Empty(t, visibleTexts(b, ".tally-poll-withdraw, .tally-poll-option[aria-disabled=false]"))
	b.Reload()
	b.WaitText(".tally-poll-status", "This poll is closed. · Votes: 2 · Your vote: Easy")
}

func TestPollsOfAListTakeOneRequest(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	other, draft := s.publish(s.Admin), s.post(site.Post{Author: 1, Title: "Draft", Status: "draft"})
	s.vote(s.Admin, other, "difficulty", "mid")
	s.post(site.Post{Author: 1, Title: "Patterns", Slug: "patterns", Content: fmt.Sprintf(
		`[tally_poll] [tally_poll poll=" Difficulty" post="%d"] [tally_poll post=%d]`, other, draft)})
	b := s.browser()
	b.Viewport(360, 800)

	b.Open("/patterns/")
	waitForParts(b, 3)
	require.Equal(t, []string{"No votes yet. Be the first!", "Votes: 1"}, visibleTexts(b, ".tally-poll-status"))
	b.WaitFor("performance.getEntriesByType('resource').filter(r => r.name.includes('/v1/polls/')).length === 1")
	b.Screenshot("polls-on-a-phone")
}
