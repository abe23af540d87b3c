package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/site"
)

// ownMembersOnly closes each site but the main one to all who have no role on it.
const ownMembersOnly = `<?php add_action('template_redirect', function () {
	if (!is_main_site() && !is_user_member_of_blog()) { wp_redirect(wp_login_url()); exit; }
});`

// memberAt is who the sidecar takes the visitor for on this site, after the renewal that a page's script would make.
func (s *testSite) memberAt(visitor *site.Client) int64 {
	s.t.Helper()
	visitor = visitor.On(s.Site)
	ask := func() map[string]any {
		reply, err := visitor.Do(http.MethodGet, "/tally/v1/me?login=check", nil)
		require.NoError(s.t, err)
		return decode[map[string]any](s.t, reply)
	}
	me := ask()
	if path, isStale := me["renew_url"].(string); isStale {
		atHost := *visitor.With("Tally-Renew", "1")
		home, _ := url.Parse(s.URL)
		atHost.Base = "http://" + home.Host
		s.do(&atHost, http.MethodPost, path, nil, http.StatusOK)
		me = ask()
	}
	id, _ := me["user_id"].(float64)
	return int64(id)
}

func TestASitesAdminReachesNoOtherSiteNorTheNetworksUsers(t *testing.T) {
	t.Parallel()
	main, sites := newNetwork(t, site.Options{}, "/second", "/third")
	second, third := sites[0], sites[1]
	admin, visitor := second.member("Admin", "administrator"), third.member("Visitor", "subscriber")
	stranger := third.memberWithPoints("Stranger", 5)
	owner := adminOwner{second, second.login(admin)}

	for _, other := range []*testSite{main, third} {
		other.do(owner.client.On(other.Site), http.MethodGet, adminPath("ledger"), nil, http.StatusForbidden)
	}
	main.do(owner.client.On(main.Site), http.MethodGet, networkScreen, nil, http.StatusForbidden)
	token := phpValue[string](second, `wp_set_current_user($args[0]); return WPTally\Token::admin();`, admin.ID)
	second.get(second.Guest().Bearer(token), "/tally/v1/admin/ledger")
	second.do(second.Guest().Bearer(token), http.MethodGet, fmt.Sprintf("/tally/v1/admin/users/%d/ledger", stranger.ID),
		nil, http.StatusNotFound)
	for _, other := range []*testSite{main, third} {
		other.do(other.Guest().Bearer(token), http.MethodGet, "/tally/v1/admin/ledger", nil, http.StatusForbidden)
	}
	mainAdmin := main.member("Main admin", "administrator")
	token = phpValue[string](main, `wp_set_current_user($args[0]); return WPTally\Token::admin();`, mainAdmin.ID)
	main.do(main.Guest().Bearer(token), http.MethodGet, "/tally/v1/admin/sites", nil, http.StatusForbidden)

	adjust := func(member string) url.Values {
		return owner.form("adjust", "member", member, "delta", "1", "reason", "A prize")
	}
	email := stranger.Login + "@example.com"
	for _, name := range []string{fmt.Sprint(stranger.ID), stranger.Login, email, "Stranger"} {
		owner.refused("adjust", adjust(name), "No member has")
	}
	for _, screen := range []string{"ledger", "adjust"} {
		for _, query := range []string{"&member=", "&member=%23"} {
			require.NotContains(t, owner.open(adminPath(screen)+fmt.Sprint(query, stranger.ID)), "Stranger", screen)
		}
	}
	require.Contains(t, owner.open(adminPath("ledger")+fmt.Sprint("&member=%23", admin.ID)), "wptally-balance")
	preview := func(user, member int64) string {
		return phpValue[string](second, `wp_set_current_user($args[0]);
			$file = ['file' => base64_encode("member,points\n$args[1],1"), 'dry_run' => true];
			return json_encode(WPTally\Admin\Api::send('POST', '/v1/admin/bulk/file', $file));`, user, member)
	}
	require.NotContains(t, preview(admin.ID, stranger.ID), stranger.Login)
	require.Contains(t, preview(main.Admin.ID, stranger.ID), stranger.Login, "the network's admin finds anyone")
	second.adminPut("points/rules", `{"transfers":true}`)
	second.adjust(admin, 5, "To give away")
	second.do(second.as(admin).With("Idempotency-Key", "tip-to-a-stranger"), http.MethodPost, "/tally/v1/me/transfers",
		map[string]any{"to": stranger.ID, "amount": 1}, http.StatusNotFound)

	// Whoever has earned points on the site is known there, with or without a role.
	second.comment(1, visitor, "1")
	owner.save("adjust", adjust(visitor.Login))
	require.Contains(t, preview(admin.ID, visitor.ID), visitor.Login)
	second.sendPoints(admin, visitor, "points", 1, "")
	second.requirePoints(visitor, 4, "credit +2", "adjustment +1", "transfer +1")
	third.requirePoints(visitor, 0)

	// The site's own code can name anyone, whoever is logged in.
	require.False(t, phpValue[bool](second, `wp_set_current_user($args[0]);
		return is_wp_error(WPTally\Privacy\Exporter::export($args[1], 1));`, admin.ID, email))
	second.php(`wp_set_current_user($args[0]); wptally_award_points($args[1], 3, 'An order', 'order-1');`,
		admin.ID, stranger.ID)
	second.requirePoints(stranger, 3, "adjustment +3")
}

func TestOneLoginHoldsOnEverySiteOfTheNetwork(t *testing.T) {
	t.Parallel()
	for kind, address := range map[site.Network]string{
		site.SubDirectories: "/second", site.SubDomains: "second.tally.localhost",
	} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			main, sites := newNetwork(t, site.Options{Network: kind}, address)
			second := sites[0]
			ann := second.member("Ann", "editor")

			for _, at := range []*testSite{main, second} {
				visitor := at.login(ann)
				require.Equal(t, ann.ID, main.memberAt(visitor))
				require.Equal(t, ann.ID, second.memberAt(visitor))
				require.Equal(t, ann.ID, main.memberAt(visitor))
				second.logOut(visitor.On(second.Site))
				require.Zero(t, main.memberAt(visitor))
				require.Zero(t, second.memberAt(visitor))
			}

			token := decode[issuedToken](t, second.do(second.restLogin(ann), "POST", restToken, nil, 200)).Token
			both := func(status int) {
				for _, at := range []*testSite{main, second} {
					at.do(at.Guest().Bearer(token), http.MethodGet, "/tally/v1/me", nil, status)
					at.do(at.Guest().Bearer(token), http.MethodGet, restMe, nil, status)
				}
			}
			both(http.StatusOK)
			// Only the second site has a request after the salts change.
			require.NoError(t, main.Define(map[string]any{"SECRET_KEY": "another"}))
			second.php(``)
			both(http.StatusUnauthorized)
		})
	}
}

func TestAMappedDomainIsServedWithItsOwnCookies(t *testing.T) {
	t.Parallel()
	main, sites := newNetwork(t, site.Options{Network: site.SubDomains}, "mapped.localhost")
	s := sites[0]
	ann := s.memberWithPoints("Ann", 10)
	post := s.post(site.Post{Author: s.Admin.ID, Title: "Hat", Slug: "hat", Content: "[tally_my_points]"})

	b := s.browser()
	b.Login(ann)
	b.Open("/hat/")
	b.WaitText(".tally-my-points", "10")
	b.Click(".tally-stats button:enabled")
	eventually(t, postCounts{Views: 1, Likes: 1}, func() postCounts { return s.countsOf(post) })
	require.Equal(t, "Hat ~/hat/", s.listedLink(post))
	s.requirePoints(s.Admin, 10, "credit +10")
	main.requirePoints(s.Admin, 0)
}

func TestAClosedSiteOfANetworkNamesNothingToOutsiders(t *testing.T) {
	t.Parallel()
	main, sites := newNetwork(t, site.Options{MUPlugins: map[string]string{"wall.php": ownMembersOnly}}, "/club")
	club := sites[0]
	member, outsider := club.member("Ann", "subscriber"), main.member("Bob", "editor")
	main.viewedPost(site.Post{Title: "Open"}, "")
	post := club.viewedPost(site.Post{Title: "Secret"}, "")
	club.waitForTop(club.Guest(), "login_required")
	require.Equal(t, "Open", main.topTitles(main.Guest()))

	titlesFor := func(visitor *site.Client) string {
		require.NotZero(t, club.memberAt(visitor))
		return club.topTitles(visitor.On(club.Site))
	}
	insider := main.login(member)
	require.Equal(t, "Secret", titlesFor(insider))
	editor := main.login(outsider)
	require.Equal(t, "site_private", club.topTitles(editor.On(club.Site)), "with the main site's cookie")
	require.Equal(t, "site_private", titlesFor(editor))
	club.restRefuses(club.as(outsider), http.MethodPost, restComments, map[string]any{"post": post, "content": "Hi"},
		http.StatusForbidden, "site_private")
	roleless := club.member("Cy", "subscriber")
	club.php(`get_userdata($args[0])->set_role('');`, roleless.ID)
	require.Equal(t, "site_private", club.topTitles(club.as(roleless)))
	club.restRefuses(club.as(roleless), http.MethodGet, restMe, nil, http.StatusForbidden, "site_private")

	main.php(`grant_super_admin($args[0]);`, outsider.ID)
	club.php(``)
	require.Equal(t, "Secret", titlesFor(editor))
	main.php(`revoke_super_admin($args[0]); remove_user_from_blog($args[1], 2);`, outsider.ID, member.ID)
	require.NotEqual(t, "Secret", club.topTitles(editor.On(club.Site)))
	require.Equal(t, "site_private", titlesFor(insider))

	// Where the plugin is not active, nobody has found out who may read the site.
	main.php(`deactivate_plugins('wptally/wptally.php', false, true); activate_plugin('wptally/wptally.php');`)
	plain := main.addSite("/plain")
	require.NoError(t, plain.AwaitServed())
	plain.visit(1, 1)
	require.Equal(t, "login_required", plain.topTitles(plain.Guest()))
	club.waitForTop(club.Guest(), "login_required")
}

func TestPrivacyRequestsOnANetworkCoverOneSiteEach(t *testing.T) {
	t.Parallel()
	main, sites := newNetwork(t, site.Options{}, "/second")
	second, ann := sites[0], main.member("Ann", "subscriber")
	email := ann.Login + "@example.com"
	exported := func(s *testSite) string { return fmt.Sprint(privacyExport(s, email)) }
	hashes := func(s *testSite) int {
		return sqlValue[int](s, "SELECT COUNT(*) FROM {p}options WHERE option_name LIKE 'wptally_deleted_%'")
	}
	main.adjust(ann, 5, "On the first")
	second.adjust(ann, 6, "On the second") // She has no role there.

	main.php(`wp_delete_user($args[0]);`, ann.ID) // On a network, that only takes her off the site.
	main.requirePoints(ann, 5, "adjustment +5")
	require.Zero(t, hashes(main))

	main.php(`return wpmu_delete_user($args[0]);`, ann.ID)
	require.NotContains(t, second.get(second.Guest(), "/tally/v1/leaderboard").Body, "Ann")
	require.Contains(t, exported(second), "On the second")
	require.NotContains(t, exported(second), "On the first")

	second.php(`return WPTally\Privacy\Eraser::erase($args[0]);`, email)
	require.Zero(t, sqlValue[int](second, "SELECT COUNT(*) FROM {p}tally_ledger WHERE reason <> ''"))
	require.Zero(t, hashes(second))
	require.Contains(t, exported(main), "On the first")
	main.wptally("reconcile")
	main.wptally("verify")
}
