package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"wptally/e2e/browser"
	"wptally/e2e/site"
)

func init() {
	// The tests of every part put the shortcode into posts of their own, so it names this page.
	const page = 5000
	moreParts = append(moreParts, testedPart{
		shortcode: fmt.Sprintf("[tally_unlock post=%d]", page),
		setUp: func(s *testSite) {
			s.php(`wp_insert_post(['import_id' => $args[0], 'post_type' => 'page', 'post_title' => 'Sold',
				'post_status' => 'publish']);`, page)
			s.setPaidPart(page, paidText, 1200)
		},
	})
	adminScreens["sales"] = "wptally-points&view=sales"
	adminSamples = append(adminSamples, func(s *testSite) {
		post := s.publish(s.Admin)
		s.setPaidPart(post, paidText, 3)
		s.unlock(s.memberWithPoints("Buyer", 3), post, 3)
	})
}

const (
	// paidWord is in every paid part of these tests, and nowhere else.
	paidWord = "Kitchener"
	paidText = "<p>Close the toe with " + paidWord + " stitch.</p>"

	buyButton     = ".tally-unlock-buy:enabled"
	paidParagraph = "[data-type='wptally/unlock'] p[contenteditable]"
)

func (s *testSite) setPaidPart(post int64, html string, price int) {
	s.t.Helper()
	s.php(`return wptally_set_paid_content(...$args);`, post, html, price)
}

func (s *testSite) unlock(member site.Member, post int64, price int) {
	s.t.Helper()
	s.do(s.as(member), "POST", fmt.Sprintf("/tally/v1/posts/%d/unlock", post), map[string]int{"price": price}, 201)
}

// paidMeta returns "html" or "price" of a post or revision as it is stored, or "".
func (s *testSite) paidMeta(post int64, name string) string {
	s.t.Helper()
	return sqlValue[string](s,
		"SELECT COALESCE(MAX(meta_value), '') FROM {p}postmeta WHERE post_id = ? AND meta_key = ?",
		post, "_tally_paid_"+name)
}

func (s *testSite) storedPoints(member site.Member) int {
	s.t.Helper()
	return sqlValue[int](s, "SELECT balance FROM {p}tally_accounts WHERE user_id = ? AND type = 'points'", member.ID)
}

// typeInCanvas types into an element of the block editor, as a person would.
func typeInCanvas(b *browser.Browser, selector, text string) {
	element := fmt.Sprintf("%s.querySelector(%q)", blocksCanvas, selector)
	b.WaitFor(element)
	b.Exec(element + ".focus()")
	b.Do(chromedp.KeyEvent(text))
}

func TestAPaidPartIsSoldBoughtTippedAndRefundedOnACachedPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{PageCache: true, MUPlugins: map[string]string{"count-runs.php": `<?php
		if (PHP_SAPI !== 'cli' && strpos($_SERVER['HTTP_USER_AGENT'] ?? '', 'Chrome') !== false) {
			file_put_contents(ABSPATH . '../php-runs', $_SERVER['REQUEST_URI'] . "\n", FILE_APPEND);
		}`}})
	s.adminPut("points/rules", `{"author_share": 50, "transfers": true, "posts": {"post": 0}}`)
	author, member := s.member("Ann", "author"), s.memberWithPoints("Bo", 50)
	post := s.post(site.Post{Author: author.ID, Title: "Winter socks", Slug: "socks", Content: "<!-- wp:paragraph -->" +
		"<p>Warm socks in one weekend.</p><!-- /wp:paragraph -->" +
		"<!-- wp:wptally/tip /--><!-- wp:wptally/my-points /-->"})

	editor := blocksBrowser(s, author)
	blocksOpenEditor(editor, post)
	editor.Exec(`wp.data.dispatch('core/edit-post').openGeneralSidebar('edit-post/document'); undefined`)
	editor.Click(".tally-paid-panel .components-panel__body-toggle")
	editor.Click(".tally-paid-panel .is-secondary")
	typeInCanvas(editor, paidParagraph, "Close with "+paidWord+" stitch.\rThen block.")
	typeInCanvas(editor, ".tally-control-price input", "30")
	editor.Screenshot("unlock-in-the-block-editor")
	editor.Click(".editor-post-publish-button")
	eventually(t, "30 points", func() string { return s.paidMeta(post, "price") })
	require.Equal(t, "<!-- wp:paragraph -->\n<p>Close with "+paidWord+" stitch.</p>\n<!-- /wp:paragraph -->\n\n"+
		"<!-- wp:paragraph -->\n<p>Then block.</p>\n<!-- /wp:paragraph -->", s.paidMeta(post, "html"))
	require.Zero(t, sqlValue[int](s, "SELECT COUNT(*) FROM {p}posts WHERE post_content LIKE ?", "%"+paidWord+"%"))
	editor.WaitFor(`!wp.data.select('core/editor').isSavingPost()
		&& !wp.data.select('core/editor').isEditedPostDirty()`)
	editor.Open("/socks/")
	editor.WaitText(".tally-unlocked", paidWord)
	editor.WaitText(".tally-unlock-status", "Others pay 30 points.")

	s.get(s.Guest(), "/socks/")
	runs := filepath.Join(s.Dir, "php-runs")
	require.NoError(t, os.Remove(runs))
	b := partsBrowser(s)
	b.Open("/socks/")
	b.WaitText(".tally-unlock", "Price: 30 points")
	waitForParts(b, 4)
	require.NoFileExists(t, runs, "a guest's visit runs no PHP")
	b.Screenshot("unlock-for-a-guest")
	b.Follow(".tally-unlock .tally-login")
	fillLogin(b, member)
	b.WaitText(".tally-unlock-balance", "You have 50 points.")

	// From here on the member gets the guests' copy, as from a CDN that ignores cookies.
	cached := s.get(s.Guest(), "/socks/")
	require.Equal(t, "HIT", cached.Header.Get("X-Page-Cache"))
	require.NoError(t, os.WriteFile(filepath.Join(s.Dir, "www/cached.html"), []byte(cached.Body), 0o644))
	b.Open("/cached.html")
	b.WaitText(buyButton, "Unlock for 30 points")
	b.Viewport(320, 700)
	b.Screenshot("unlock-for-a-member")
	b.RequireAccessible(".tally-unlock")
	s.php(`wptally_set_paid_content($args[0], get_post_meta($args[0], '_tally_paid_html', true), 40);`, post)
	b.AllowErrors("409")
	b.Click(buyButton)
	b.WaitText(".tally-unlock-status", "The price has changed")
	b.WaitText(buyButton, "Unlock for 40 points")
	require.Equal(t, 50, s.storedPoints(member))
	b.Exec(`for (let i = 0; i < 3; i++) document.querySelector('.tally-unlock-buy').click()`)
	b.WaitText(".tally-unlocked", paidWord)
	b.WaitText(".tally-my-points", "10 points")
	b.Screenshot("unlock-after-buying")
	chooseTip(b, "5")
	b.Click(".tally-tip-send")
	b.WaitText(".tally-tip-status", "You sent 5 points")
	require.Equal(t, []int{5, 25}, []int{s.storedPoints(member), s.storedPoints(author)})
	b.Reload()
	b.WaitText(".tally-unlocked", paidWord)
	require.NotContains(t, s.get(s.Guest(), "/socks/").Body, paidWord)

	owner := s.browser()
	owner.Login(s.Admin)
	owner.Open(adminPath("sales"))
	owner.WaitText(".wptally-sales", "Winter socks")
	owner.Screenshot("unlock-sales")
	owner.Follow(".wptally-refund")
	owner.WaitText("#wptally-refund", "Bo gets 40 points back")
	owner.Screenshot("unlock-refund")
	require.Equal(t, 5, s.storedPoints(member), "nothing happens before it is confirmed")
	owner.Follow("#submit")
	owner.WaitText(".wptally-sales", "Refunded")
	require.Equal(t, []int{45, 5}, []int{s.storedPoints(member), s.storedPoints(author)})
	b.Reload()
	b.WaitText(buyButton, "Unlock for 40 points")
	require.NotContains(t, b.Text("body"), paidWord)
	s.wptally("verify")
}

func TestUnlockingTellsTheTruthAfterALostReply(t *testing.T) {
	t.Parallel()
	s := partsSite(t, true, map[string]string{"chart.php": `<?php
		add_action('wp_enqueue_scripts', function () {
			wp_register_script('chart', false, ['jquery']);
			wp_add_inline_script('chart', 'jQuery(".chart").text("Drawn by script")');
		});
		add_action('init', fn () => wp_embed_register_handler('film', '#^https://film.example/#', fn () => 'A film'));
		add_shortcode('chart', function () {
			wp_enqueue_script('chart');
			return '<div class="chart"></div>';
		});`})
	relay := s.usePageRelay()
	member := s.memberWithPoints("Bo", 25)
	post := s.post(site.Post{Author: 1, Title: "Socks", Slug: "socks", Content: "Before.\n\n[tally_unlock]\n\nAfter."})
	s.setPaidPart(post, paidText+"\n\n[chart]\n\n[tally_unlock]\n\nhttps://film.example/heel\n\n"+
		`<!-- wp:group {"layout":{"type":"flex","justifyContent":"center"}} -->
		<div class="wp-block-group">Row</div><!-- /wp:group -->`, 30)
	b := partsBrowser(s)
	b.AllowErrors("409", "net::ERR", "502", "CORS") // The relay's own 502 has no CORS headers.
	b.Login(member)
	b.Open("/socks/")
	b.WaitText(".tally-unlock-balance", "You have 25 points, which is not enough.")
	require.NotContains(t, b.Text(".tally-unlock"), "Price:", "the button names it")
	b.Screenshot("unlock-in-a-classic-theme")
	s.adjust(member, 10, "Enough")
	b.Click(buyButton + "[aria-disabled=true]") // It only looks at the balance again.
	b.WaitText(".tally-unlock-balance", "You have 35 points.")
	s.adjust(member, -10, "Spent elsewhere")
	b.Click(buyButton + ":not([aria-disabled])")
	b.WaitText(".tally-unlock-status", "Your balance is too low")
	s.adjust(member, 50, "More")
	b.Click(buyButton)
	b.WaitText(".tally-unlock-balance", "You have 75 points.")

	relay.dropWrites.Store(true)
	b.Click(buyButton)
	b.WaitText(".tally-unlock-status", "It is not unlocked yet")
	relay.dropWrites.Store(false)
	relay.cutWrites.Store(true)
	relay.cutReadsAfterWrite.Store(true)
	b.Click(buyButton)
	b.WaitText(".tally-unlock-status", "This may have been unlocked")
	require.Equal(t, 45, s.storedPoints(member))
	relay.cutReads.Store(false)
	b.Click(buyButton)
	b.WaitText(".tally-unlocked .chart", "Drawn by script")
	require.Equal(t, 45, s.storedPoints(member))
	require.Regexp(t, `(?s)Before\..*`+paidWord+`.*After\.`, b.Text("body"))
	require.Equal(t, 1, countElements(b, ".tally-unlock"))
	b.WaitText(".tally-unlocked", "A film")
	b.WaitFor("getComputedStyle(document.querySelector('.tally-unlocked .wp-block-group')).justifyContent === 'center'")

	require.NoError(t, s.Sidecar.Stop())
	b.Reload()
	b.WaitText(".tally-unlocked", paidWord)
}
