package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/browser"
	"wptally/e2e/site"
)

const pollOfCrafts = `{"question":"Which crafts do you do?","scope":"site","voters":"anyone","max_choices":2,
	"results":"%s","options":[{"key":"knit","label":"Knitting"},{"key":"bead","label":"Beads"},
	{"key":"clay","label":"Clay"}]}`

func init() {
	moreParts = append(moreParts, testedPart{shortcode: "[tally_poll_archive]", fill: func(s *testSite, _ site.Member) {
		s.adminPut("polls/crafts", fmt.Sprintf(pollOfCrafts, "always"))
		s.voteSiteWide(s.Guest(), "crafts", "knit", "clay")
	}})
}

func (s *testSite) voteSiteWide(client *site.Client, poll string, options ...string) {
	s.do(client, "PUT", "/tally/v1/polls/"+poll+"/vote", map[string]any{"options": options}, 200)
}

func TestAGuestChoosesSeveralThenWatchesTheResultsAndLogsIn(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{PageCache: true})
	ann := s.member("Ann", "subscriber")
	s.adminPut("polls/crafts", fmt.Sprintf(pollOfCrafts, "after_vote"))
	s.post(site.Post{Author: 1, Title: "Crafts", Slug: "crafts", Content: `[tally_poll poll="crafts" live="yes"]`})
	s.post(site.Post{Author: 1, Title: "Archive", Slug: "archive", Content: `[tally_poll_archive limit="1"]`})
	b := s.browser()
	b.AllowErrors("401")
	b.Viewport(320, 700)
	b.Open("/crafts/")
	b.WaitText(".tally-poll-status", "No votes yet")

	// Another guest at the same address votes. The count moves, and the results stay hidden.
	s.voteSiteWide(s.Guest(), "crafts", "knit")
	b.WaitText(".tally-poll-status", "Voters: 1 · Results are shown after you vote.")
	b.Open("/crafts/") // That guest sent no id. This browser has stored none yet, and is still someone else.
	b.WaitText(".tally-poll-status", "Voters: 1 · Results are shown after you vote.")
	require.Empty(t, visibleTexts(b, ".tally-poll-bar, .tally-poll-percent, .tally-poll .tally-login"))
	require.Zero(t, browser.Eval[int](b, "localStorage.length"))
	for _, option := range []string{"knit", "bead", "clay"} {
		b.Click("[data-option=" + option + "]")
	}
	b.WaitText(".tally-poll-status", "You cannot choose more.")
	b.Screenshot("poll-several-choosing")
	b.Click(".tally-poll-send")
	b.WaitText(".tally-poll-status", "Voters: 2 · Your vote: Knitting, Beads")
	require.Equal(t, []string{"100%", "50%", "0%"}, visibleTexts(b, ".tally-poll-percent"))
	b.RequireAccessible(".tally-poll")

	s.voteSiteWide(s.as(s.Admin), "crafts", "clay")
	b.WaitText(".tally-poll-status", "Voters: 3")
	require.Equal(t, []string{"67%", "33%", "33%"}, visibleTexts(b, ".tally-poll-percent"))
	b.Screenshot("poll-several")

	// The ballot stays this browser's, and becomes the member's.
	b.Login(ann)
	b.Open("/crafts/")
	b.WaitText(".tally-poll-status", "Your vote: Knitting, Beads")
	b.Click("[data-option=knit]")
	b.Click(".tally-poll-send")
	b.WaitText(".tally-poll-status", "Voters: 3 · Your vote: Beads")
	require.Equal(t, "bead", sqlValue[string](s, "SELECT choice FROM {p}tally_poll_votes WHERE user_id = ?", ann.ID))

	// Only WordPress knows of this login, and yet the vote is not a guest's.
	client := withoutSession(s.Guest(), s.do(s.Guest(), "POST", "/wp-login.php", ann.LoginForm(), 302))
	refusal := s.do(client, "PUT", "/tally/v1/polls/crafts/vote", map[string]string{"option": "clay"}, 401)
	require.Contains(t, refusal.Body, "session_stale")

	s.adminPut("polls/newer", fmt.Sprintf(pollOfCrafts, "after_close"))
	s.voteSiteWide(s.Guest(), "newer", "clay")
	b.Open("/archive/")
	b.WaitText(".tally-poll-archive-facts", "Results are shown when the poll closes.")
	b.Click(".tally-poll-archive-more")
	b.WaitText(".tally-poll-archive-item:nth-child(2)", "Your vote: Beads")
	require.Equal(t, []string{"33%", "33%", "33%"}, visibleTexts(b, ".tally-poll-percent"))
	require.Empty(t, visibleTexts(b, ".tally-poll-archive-more"))
	b.RequireAccessible(".tally-poll-archive")
	b.Screenshot("poll-archive")
	s.wptally("verify")
}

// typeInEditor sets a field through its prototype, or React would overlook the value.
func typeInEditor(b *browser.Browser, selector, value string) {
	b.WaitFor(fmt.Sprintf("document.querySelector(%q)", selector))
	b.Exec(fmt.Sprintf(`{
		const field = document.querySelector(%q);
		Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, %q);
		field.dispatchEvent(new Event('input', { bubbles: true }));
	}`, selector, value))
}

func TestAnEditorMakesAPollFromItsBlock(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	editor := s.member("Eve", "editor")
	for i := range 50 {
		s.adminPut(fmt.Sprint("polls/p", i), fmt.Sprintf(pollOfCrafts, "always"))
	}
	post := s.post(site.Post{Author: editor.ID, Title: "The fair"})
	b := blocksBrowser(s, editor)
	b.AllowErrors("409")
	blocksOpenEditor(b, post)
	blocksInsert(b, "poll", "How hard is this one?")
	typeInEditor(b, ".tally-control-search input", "P49")
	b.WaitFor("document.querySelector('.tally-control-poll select').options.length === 2")

	b.Click(".tally-control-new")
	typeInEditor(b, ".tally-new-poll-question input", "Where is the <next> fair?")
	typeInEditor(b, ".tally-new-poll-options textarea", "Town hall\ntown hall")
	b.Click(".tally-new-poll-guests label")
	b.Click(".tally-new-poll [type=submit]")
	b.WaitText(".tally-new-poll", "Two options have the same label")
	b.Screenshot("poll-from-its-block")
	b.Exec(`wp.data.dispatch('core/edit-post').closeGeneralSidebar(); undefined`) // The form keeps what was typed.
	typeInEditor(b, ".tally-new-poll-options textarea", "Town hall\n\n 公园 ")
	b.Click(".tally-new-poll [type=submit]")
	blocksWaitForPreview(b, "poll", "Where is the <next> fair?")
	key := browser.Eval[string](b, "wp.data.select('core/block-editor').getSelectedBlock().attributes.poll")
	s.voteSiteWide(s.Guest(), key, "option-2")

	createAs := func(member site.Member) int {
		return phpValue[int](s, `wp_set_current_user($args[0]);
			$request = new WP_REST_Request('POST', '/wptally/v1/polls');
			$request->set_body_params(
				['key' => $args[1], 'question' => 'Where is the <next> fair?', 'options' => "A\nB"]);
			return rest_do_request($request)->get_status();`, member.ID, key)
	}
	require.Equal(t, 403, createAs(s.member("Al", "author")))
	require.Equal(t, 200, createAs(editor), "a repeat")
	require.Contains(t, s.adminGet("polls/"+key), `"stats":{"option-2":1,"town-hall":0}`)

	b = s.browser() // The editor would ask before it lets us leave.
	b.Viewport(1280, 900)
	b.Login(s.Admin)
	b.Open("/wp-admin/admin.php?page=wptally-polls")
	require.Equal(t, 20, countElements(b, ".wptally-polls .row-title"))
	b.Screenshot("polls-listed")
	b.Follow(".wptally-polls .row-title")
	b.Click("[name=results][value=after_close]")
	b.Fill("[name=max_choices]", "２")
	b.Screenshot("poll-rules")
	b.Follow("#submit")
	require.Contains(t, s.adminGet("polls/"+key), `"voters":"anyone","max_choices":2,"results":"after_close"`)
	b.Follow(".wptally-pager [rel=next]")
	require.Contains(t, b.Text(".wptally-polls tbody tr"), `"p30"`)
}

func TestWPPollsShortcodesShowImportedPollsEvenWithoutAPost(t *testing.T) {
	t.Parallel()
	s := partsSite(t, true, nil)
	s.adminPut("polls/wp-polls-2", fmt.Sprintf(pollOfCrafts, "always"))
	s.adminPut("polls/yarn", `{"question":"Yarn?","options":[{"key":"a","label":"A"},{"key":"b","label":"B"}]}`)
	require.Equal(t, "[poll]", s.shortcodeAs(0, "[poll]"))
	s.php(`update_option('poll_latestpoll', 2);`)
	require.Contains(t, s.shortcodeAs(0, "[poll]"), "wp-polls-2")
	s.setSidebar(`[poll id="2"] [poll id="2" type="result"] [tally_poll poll="yarn"]`)
	b := s.browser()

	b.Open("/?s=nothing")
	b.WaitFor("document.querySelectorAll('.tally-poll:is([data-state=ready], .tally-poll-absent)').length === 3")
	require.Len(t, visibleTexts(b, ".tally-poll"), 2)
	require.Len(t, visibleTexts(b, ".tally-poll-send"), 1)
	b.Click("[data-option=clay]")
	b.Click(".tally-poll-send")
	b.WaitFor("[...document.querySelectorAll('.tally-poll-status')][1].textContent.includes('Your vote: Clay')")
	b.Screenshot("polls-in-a-classic-sidebar")
}
