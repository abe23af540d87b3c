package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/site"
)

func TestOnlyGuestsGetCachedPages(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{PageCache: true, ObjectCache: true, Prefix: "xy_", NoSidecar: true})
	page := s.permalink(s.post(site.Post{Author: s.Admin.ID, Title: "Cached", Content: "The same for everyone."}))

	require.Equal(t, "MISS", s.get(s.Guest(), page).Header.Get("X-Page-Cache"))
	require.Equal(t, "HIT", s.get(s.Guest(), page).Header.Get("X-Page-Cache"))
	require.Equal(t, "BYPASS", s.get(s.login(s.Admin), page).Header.Get("X-Page-Cache"))
}

func TestThePluginIsActiveInABrowser(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{NoSidecar: true})
	b := s.browser()

	b.Open("/")
	b.WaitText("main", "Hello world!")
	b.Login(s.Admin)
	b.Open("/wp-admin/")
	b.Open("/wp-admin/plugins.php")
	require.Contains(t, b.Text(`tr.active[data-plugin="wptally/wptally.php"]`), "Tally")
	b.Screenshot("plugins")
}
