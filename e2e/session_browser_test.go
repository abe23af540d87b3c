package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/e2e/browser"
	"wptally/e2e/site"
)

// sessionProbe writes a line for each renewal, and plays a CDN that gives members the guests' copy of a page.
// ?our-cookie= replaces or removes our cookie.
const sessionProbe = `<?php
if (isset($_GET['wptally-renew'])) file_put_contents(ABSPATH . '../renewals', "\n", FILE_APPEND);
if (isset($_GET['as-cached'])) unset($_COOKIE);
$_COOKIE ??= [];
if (isset($_GET['our-cookie'])) setcookie('wptally_session', $_GET['our-cookie'], 0, '/');`

// sessionSite has the post /parts/, with each part that depends on the login.
func sessionSite(t *testing.T, options site.Options) (s *testSite, post int64) {
	options.MUPlugins = map[string]string{"probe.php": sessionProbe}
	s = newSite(t, options)
	s.adminPut("counters/thanks", `{"mode":"live"}`)
	content := `[tally_poll] [tally_my_points] [tally_counter key="thanks" button]`
	return s, s.post(site.Post{Author: s.Admin.ID, Slug: "parts", Title: "Parts", Content: content})
}

func (s *testSite) renewals() int {
	lines, _ := os.ReadFile(filepath.Join(s.Dir, "renewals")) // absent until the first
	return len(lines)
}

func sessionBrowser(s *testSite) *browser.Browser {
	b := s.browser()
	b.AllowErrors("401")
	return b
}

// openParts waits until each part has had its answer.
func openParts(b *browser.Browser, query, points, stats string) {
	b.Open("/parts/" + query)
	b.WaitText(".tally-my-points", points)
	waitForParts(b, 4)
	waitForStats(b, stats)
}

func TestAMemberIsKnownFromTheirFirstPage(t *testing.T) {
	t.Parallel()
	s, post := sessionSite(t, site.Options{})
	ann, b := s.member("Ann", "subscriber"), sessionBrowser(s)
	b.Login(ann)
	openParts(b, "?as-cached", "You have 0 points", "1 0 0 none")
	b.Click(statsLike)
	eventually(t, true, func() bool {
		return strings.Contains(s.get(s.Guest(), fmt.Sprint("/tally/v1/stats?posts=", post)).Body, `"likes":1`)
	})
	require.Zero(t, s.renewals())

	// As a guest she would make a second view, and her like would not show.
	requireOneRenewal := func(query string) {
		t.Helper()
		before := s.renewals()
		for range 2 {
			openParts(b, query, "You have 0 points", "1 1 0 like")
			require.Equal(t, before+1, s.renewals())
		}
	}
	b.Open("/?our-cookie=") // She logged in before the install.
	requireOneRenewal("?as-cached")

	b.Open("/?our-cookie=" + s.Token(ann.ID, "member")) // She logged in before the upgrade.
	requireOneRenewal("?as-cached")

	s.exec("UPDATE {p}options SET option_value = CONCAT(option_value, '/') WHERE option_name = 'home'")
	time.Sleep(time.Second) // The sidecar caches the site's name.
	requireOneRenewal("")

	secret := site.NewSecret()
	for _, secrets := range []string{secret + "," + s.Secret, secret} {
		require.NoError(t, s.Sidecar.Stop())
		require.NoError(t, s.Sidecar.Start("WPTALLY_SECRET="+secrets))
	}
	require.NoError(t, s.Define(map[string]any{"WPTALLY_SECRET": secret}))
	requireOneRenewal("?as-cached")

	// The cookie goes while the page is open, and each kind of write is still hers.
	loseCookie := func() { b.Exec(`fetch('/?our-cookie=').then(() => {})`) }
	loseCookie()
	b.Click(".tally-poll-option")
	b.WaitText(".tally-poll-status", "Your vote: Easy")
	loseCookie()
	b.Click(serialsButton)
	b.WaitText(serialsStatus, "Your number is")
	require.Equal(t, ann.ID, sqlValue[int64](s, "SELECT CONV(HEX(visitor), 16, 10) FROM {p}tally_issues"))
}

func TestGuestsBootNoPHPAndAStaleLoginBootsItOnce(t *testing.T) {
	t.Parallel()
	s, post := sessionSite(t, site.Options{PageCache: true})
	require.Empty(t, s.get(s.Guest(), "/parts/").Cookies)
	b := sessionBrowser(s)
	b.Open("/parts/")
	b.Exec(`document.cookie = 'wordpress_logged_in_another_install=ann%7C1%7Ca%7Cb; path=/'`)
	openParts(b, "", "Log in", "1 0 0 none")
	require.Zero(t, s.renewals())

	ann := s.member("Ann", "subscriber")
	b.Login(ann)
	s.php(`WP_Session_Tokens::get_instance($args[0])->destroy_all();`, ann.ID)
	for range 3 {
		openParts(b, "", "Log in", "1 0 0 none")
	}
	require.Equal(t, 1, s.renewals())

	// A client that cannot renew is not counted as a guest while WordPress may know it.
	client := withoutSession(s.Guest(), s.do(s.Guest(), "POST", "/wp-login.php", ann.LoginForm(), http.StatusFound))
	refusal := s.do(client, http.MethodPost, viewsPath(post), nil, 401)
	require.Contains(t, refusal.Body, "session_stale")
	s.get(client, fmt.Sprint("/tally/v1/stats?posts=", post))
	require.Nil(t, s.do(client, http.MethodPost, "/?wptally-renew=1", nil, 200).Cookie(sessionCookie), "no header")
}

func TestTwoInstallsOnOneHostName(t *testing.T) {
	t.Parallel()
	first, _ := sessionSite(t, site.Options{})
	second, _ := sessionSite(t, site.Options{})
	client := first.Guest()
	atSecond := second.Guest()
	atSecond.HTTP = client.HTTP // Cookies do not tell ports apart.
	ann, bob := first.member("Ann", "subscriber"), second.member("Bob", "subscriber")
	first.do(client, http.MethodPost, "/wp-login.php", ann.LoginForm(), http.StatusFound)
	second.do(atSecond, http.MethodPost, "/wp-login.php", bob.LoginForm(), http.StatusFound)

	require.Equal(t, ann.ID, first.renewSession(client))
	require.Contains(t, first.get(client, "/tally/v1/me").Body, "Ann")
	require.Equal(t, bob.ID, second.renewSession(atSecond))
	require.Contains(t, second.get(atSecond, "/tally/v1/me").Body, "Bob")

	// With a public path of its own, the second leaves the first one's cookie alone.
	require.Equal(t, ann.ID, first.renewSession(client))
	require.NoError(t, second.Define(map[string]any{"WPTALLY_PUBLIC_URL": "/shop/tally"}))
	login := second.do(atSecond, http.MethodPost, "/wp-login.php", bob.LoginForm(), http.StatusFound)
	require.Equal(t, "/shop/tally/", login.Cookie(sessionCookie).Path)
	second.logOut(atSecond)
	require.Contains(t, first.get(client, "/tally/v1/me?login=check").Body, "Ann")
}

func TestAMemberIsKnownToASidecarOnAnotherHostName(t *testing.T) {
	t.Parallel()
	s, _ := sessionSite(t, site.Options{})
	otherHost := strings.Replace(s.Sidecar.URL, "127.0.0.1", "localhost", 1)
	require.NoError(t, s.Define(map[string]any{"WPTALLY_PUBLIC_URL": otherHost}))
	editor, b := s.member("Ed", "editor"), sessionBrowser(s)
	b.Login(editor)

	openParts(b, "", "You have 0 points", "0 0 0 none")
	b.Click(".tally-poll-option")
	b.WaitText(".tally-poll-status", "Your vote: Easy")
	require.Equal(t, 1, s.renewals())

	s.php(`WP_Session_Tokens::get_instance($args[0])->destroy_all();`, editor.ID)
	b.Click(".tally-poll-withdraw")
	b.WaitFor(`!document.querySelector('.tally-poll .tally-login').hidden`)
	openParts(b, "", "Log in", "1 0 0 none")
	require.Equal(t, 2, s.renewals())
}
