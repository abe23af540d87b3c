package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/browser"
	"wptally/e2e/site"
)

func init() {
	moreParts = append(moreParts,
		testedPart{shortcode: "[tally_rank]", fill: (*testSite).honour},
		testedPart{shortcode: "[tally_badges]"})
	for _, view := range []string{"ranks", "beside-names", "badges", "badge"} {
		adminScreens[view] = "wptally-points&view=" + view
	}
	adminSamples = append(adminSamples, func(s *testSite) { s.honour(s.Admin) })
}

// addPicture puts a disc of a colour into the media library, and returns its address.
func (s *testSite) addPicture(colour string) string {
	s.t.Helper()
	return phpValue[string](s, `$file = wp_upload_dir()['path'] . "/$args[0].svg";
		file_put_contents($file, '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><circle cx="12" cy="12" '
			. "r='12' fill='$args[0]'/><path d='M12 4l2 6h6l-5 4 2 6-5-4-5 4 2-6-5-4h6z' fill='white'/></svg>");
		return wp_get_attachment_url(wp_insert_attachment(['post_mime_type' => 'image/svg+xml'], $file));`, colour)
}

// honour gives the site three ranks and a member seven badges, which is two more than fit beside a name.
func (s *testSite) honour(member site.Member) {
	s.t.Helper()
	s.adminPut("ranks", fmt.Sprintf(`{"ranks":[{"key":"novice","name":"Novice <i>","min":0},
		{"key":"knitter","name":"Knitter","min":20,"image":%q},{"key":"master","name":"Master","min":100}]}`,
		s.addPicture("teal")))
	for i, badge := range [][3]string{
		{"Helper", "Answered a newcomer’s question", "crimson"}, {"Founder", "", ""},
		{"Regular", "Seven days", "orange"},
		{"Well Liked", "Fifty likes", "purple"}, {"Voter", "Ten votes", "green"}, {"Tester", "", "navy"},
		{"Lace & <b>Cables</b>", "Published ten patterns that other members could follow to the end", ""},
	} {
		image := ""
		if badge[2] != "" {
			image = s.addPicture(badge[2])
		}
		s.adminPut(fmt.Sprint("badges/b", i),
			fmt.Sprintf(`{"name":%q,"description":%q,"image":%q}`, badge[0], badge[1], image))
		s.adminPut(fmt.Sprintf("users/%d/badges/b%d", member.ID, i), `{}`)
	}
	// Badges of one second keep their order.
	s.exec("UPDATE {p}tally_member_badges SET at = '2026-03-04 12:00:00'")
}

// classicBylines gives the test theme a byline, comments, and a name in an attribute.
const classicBylines = `<?php add_action('classic_author_box', function () {
	if (did_action('classic_author_box') % 2) {
		printf('<p title="%s">By %s</p>', esc_attr(get_the_author()), get_the_author_posts_link());
		return;
	}
	echo '<ol>';
	wp_list_comments(['avatar_size' => 0], get_comments(['post_id' => get_the_ID(), 'order' => 'ASC']));
	echo '</ol>';
});
add_filter('get_avatar', '__return_empty_string');`

func TestRanksAndBadgesShowOnACachedPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{PageCache: true, MUPlugins: map[string]string{"bylines.php": classicBylines}})
	ann, bob := s.member("Ann", "author"), s.member("Bob", "subscriber")
	s.honour(ann)
	s.adjust(ann, 30, "Welcome")
	s.adminPut("point-types/gems", `{"name":"Gem","plural":"Gems"}`)
	post := s.post(site.Post{Author: ann.ID, Title: "Hats", Slug: "hats", Content: strings.Join([]string{
		"[tally_my_points]", `[tally_my_points type="gems"]`, "[tally_rank]", "[tally_badges]", "[tally_leaderboard]",
	}, "\n\n")})
	for _, commenter := range []site.Member{bob, ann, {}} {
		s.comment(post, commenter, "1")
	}
	require.NotContains(t, s.get(s.Guest(), "/hats/?before").Body, "<tally-member")
	owner := s.adminOwner()
	owner.save("beside-names", owner.form("beside-names",
		"places[]", "comments", "places[]", "bylines", "shown[]", "rank", "shown[]", "badges"))
	s.php(`wp_insert_post(['post_type' => 'wp_template', 'post_name' => 'single', 'post_status' => 'publish',
		'post_content' => $args[0]]); wp_set_object_terms(get_page_by_path('single', OBJECT, 'wp_template')->ID,
		get_stylesheet(), 'wp_theme');`, `<!-- wp:group {"layout":{"type":"constrained"}} -->
		<div class="wp-block-group"><!-- wp:post-title /-->
		<!-- wp:post-author {"showAvatar":false} /--><!-- wp:post-content /-->
		<!-- wp:comments --><div class="wp-block-comments"><!-- wp:comment-template --><!-- wp:comment-author-name /-->
		<!-- wp:comment-content /--><!-- /wp:comment-template --></div><!-- /wp:comments --></div><!-- /wp:group -->`)

	b := partsBrowser(s)
	const beside = `[...document.querySelectorAll('tally-member')].map((e) => e.innerText.replace(/\s+/g, ' ').trim())`
	open := func(path string) {
		b.Open(path)
		b.WaitFor(beside + ".every(Boolean) && !document.querySelector('.tally-part[data-state=loading]')")
		require.Equal(t, []string{"Knitter Founder +2", "Novice <i>", "Knitter Founder +2"},
			browser.Eval[[]string](b, beside))
		require.Equal(t, 1, browser.Eval[int](b,
			`performance.getEntriesByType('resource').filter(({ name }) => name.includes('/v1/members')).length`))
	}
	open("/hats/")
	b.WaitText(".tally-part.tally-rank", "Log in to see your rank")
	b.WaitText(".tally-leaderboard", "Knitter")
	b.Exec(fmt.Sprintf(`document.body.insertAdjacentHTML('beforeend', '<tally-member id="late" user="%d">')`, bob.ID))
	b.WaitText("#late", "Novice <i>")
	cached := s.get(s.Guest(), "/hats/")
	require.Equal(t, "HIT", cached.Header.Get("X-Page-Cache"))
	require.NotContains(t, cached.Body, "Knitter")
	for _, path := range []string{
		"/feed/", "/comments/feed/", "/hats/embed/", "/wp-json/wp/v2/comments", "/wp-json/wp/v2/posts",
	} {
		require.NotContains(t, s.get(s.Guest(), path).Body, "tally-member ", path)
	}

	b.Login(ann)
	for _, theme := range []string{"block", "classic"} {
		if theme == "classic" {
			s.useClassicTheme()
		}
		open("/hats/")
		b.WaitText(".tally-part.tally-rank", "58 points more to reach Master.")
		b.WaitText(".tally-badges", "Lace & <b>Cables</b>")
		b.WaitText(".tally-my-points", "Knitter")
		b.WaitText("body", "You have 0 Gems.")
		for _, width := range []int64{320, 900} {
			b.Viewport(width, 800)
			require.LessOrEqual(t, browser.Eval[int64](b, "document.documentElement.scrollWidth"), width)
			b.Screenshot(fmt.Sprintf("honours-%s-%d", theme, width))
		}
		b.RequireAccessible(".tally-part, tally-member")
	}
	require.Equal(t, "Ann", browser.Eval[string](b, "document.querySelector('main p[title]').title"))

	s.adjust(ann, 58, "A prize")
	b.Exec(`document.dispatchEvent(new CustomEvent('tally:balance', { detail: { type: 'points' } }))`)
	b.WaitText(".tally-my-points", "Master")
	b.WaitFor(`document.querySelector('.tally-part.tally-rank').innerText.trim() === 'Master'`)

	s.post(site.Post{Author: ann.ID, Title: "About", Slug: "about",
		Content: fmt.Sprintf(`[tally_rank user="author"] [tally_badges user="%d"]`, bob.ID)})
	b.Open("/about/")
	b.WaitText(".tally-part.tally-rank", "Master")
	b.WaitText(".tally-badges", "No badges yet.")
	require.Contains(t, s.shortcodeAs(ann.ID, `[tally_rank user="ann"]`), "must be me, author, or the ID of a user")
}

func TestTheEditorPreviewsTheRankOfEachListedPostsAuthor(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	ann := s.member("Ann", "author")
	preview := phpValue[string](s, `wp_set_current_user($args[0]);
		$request = new WP_REST_Request('GET', '/wptally/v1/preview');
		$request->set_query_params(
			['part' => 'rank', 'attributes' => '{"user":"author"}', 'post' => $args[1], 'in_list' => true]);
		return html_entity_decode(rest_do_request($request)->data['html']);`, s.Admin.ID, s.publish(ann))
	require.Contains(t, preview, fmt.Sprintf(`{"user":%d,`, ann.ID))
}

func TestTheOwnerMakesRanksAndBadgesInWPAdmin(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	ann := s.member("Ann", "author")
	s.publish(ann)
	picture := s.addPicture("teal")
	b := blocksBrowser(s, s.Admin)
	look := func(name string) {
		for _, width := range []int64{320, 1280} {
			b.Viewport(width, 800)
			b.Screenshot(fmt.Sprintf("honours-admin-%s-%d", name, width))
			require.Empty(t, browser.Eval[[]string](b, layoutFaults), name)
		}
		b.RequireAccessible(".wptally-admin")
	}

	b.Open(adminPath("ranks"))
	b.Click("#wptally-add-rank")
	for i, rank := range [][2]string{{"Master", "１,０００"}, {"新手", "0"}, {"Knitter", "10"}, {"Twin", "10"}} {
		b.Fill(fmt.Sprintf("#wptally-ranks-%d-name", i), rank[0])
		b.Fill(fmt.Sprintf("#wptally-ranks-%d-min", i), rank[1])
	}
	b.Click(".wptally-ranks li:nth-child(3) button")
	b.Click(".media-menu-item#menu-item-browse")
	b.Click(".attachments .attachment")
	b.Click(".media-button-select")
	b.Follow("#submit")
	b.WaitText(".notice-error", "“Knitter” and “Twin” need the same points.")
	b.Fill("#wptally-ranks-3-name", "")
	b.Fill("#wptally-ranks-3-min", "")
	b.Follow("#submit")
	b.Fill("#wptally-ranks-2-name", "Grand Master")
	b.Follow("#submit")
	look("ranks")
	require.Contains(t, s.adminGet("ranks"), `[{"key":"rank-1","name":"新手","min":0,"image":null},`+
		`{"key":"knitter","name":"Knitter","min":10,"image":"`+picture+`"},`+
		`{"key":"master","name":"Grand Master","min":1000,`)

	owner := s.adminOwner()
	writer := owner.form("badge", "name", "First Post", "metric", "posts", "at_least", "1", "image", picture,
		"description", "Published a pattern")
	require.Equal(t, "Badge saved.", owner.save("badge", writer))
	owner.refused("badge", writer, "There is already a badge with this key.")
	owner.refused("badge", owner.form("badge", "name", "A", "image", "javascript:1"), "must begin with https://")
	owner.save("badge", owner.form("badge", "name", "<b>Pillar</b>", "replaces", "first-post"))
	s.wptally("reconcile")
	b.Open(adminPath("badges"))
	b.WaitText(".wptally-badges", "Published posts: at least 1")
	look("badges")
	b.Follow(".row-title")
	look("badge")
	b.Fill("#wptally-replaces", "b-pillar-b")
	b.Follow("#submit")
	b.WaitText(".notice-error", "A badge cannot replace one that replaces it.")

	b.Open(adminPath("badges"))
	b.Follow(".column-total a")
	b.WaitText(".wptally-holders", "Ann")
	look("holders")
	b.Follow(".wptally-holders tbody tr:last-child .row-actions button")
	b.WaitText(".notice-success", "The badge was taken from Ann.")
	b.Fill("#wptally-member", ann.Login)
	b.Follow("#submit")
	b.WaitText(".wptally-holders tbody tr:last-child", "Given by hand")

	blocksOpenEditor(b, s.publish(ann))
	blocksInsert(b, "rank", "more to reach")
	blocksSet(b, "user", "author")
	b.WaitFor(blocksCanvas + `.querySelector('[data-type="wptally/rank"]').innerText.trim() === 'Knitter'`)
	blocksInsert(b, "badges", "Published a pattern")
	b.Exec("wp.data.dispatch('core/editor').savePost()")

	b.Open(adminPath("badges"))
	b.Follow(".row-actions .delete a")
	b.WaitText(".wptally-card", "2 members will lose it.")
	b.Follow("#submit")
	s.do(s.asAdmin(), http.MethodGet, "/tally/v1/admin/badges/first-post", nil, http.StatusNotFound)
}
