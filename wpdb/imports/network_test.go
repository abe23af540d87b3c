package imports_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/features"
	"wptally/wpdb/imports"
)

func TestEachSiteOfANetworkImportsItsOwnBalances(t *testing.T) {
	for source, meta := range map[string]string{
		"mycred":    "(2, 'mycred_default', '7'), (2, 'mycred_default_2', '40')",
		"gamipress": "(2, 'xy__gamipress_gems_points', '7'), (2, 'xy_2__gamipress_gems_points', '40')",
	} {
		for _, all := range []bool{false, true} {
			main := newFixture(t, userMeta(meta), "ALTER TABLE {posts} ADD menu_order INT NOT NULL DEFAULT 0")
			site := main.AddSite(2)
			second := &fixture{site, t, features.New(site.DB, t.TempDir())}
			require.NoError(t, second.set.Prepare(t.Context()))
			main.bring(imports.Options{Source: source, All: all})
			second.bring(imports.Options{Source: source, All: all})
			require.Equal(t, []string{"2 import 7"}, main.ledger(), source)
			require.Equal(t, []string{"2 import 40"}, second.ledger(), source)
		}
	}
}

func TestMyCredThatIsActivatedForTheNetworkIsStillSelling(t *testing.T) {
	f := newShop(t, php{"page": php{"by": "all"}})
	f.AddSite(2)
	_, err := f.LoadPluginReport(t.Context())
	require.NoError(t, err)
	f.Exec("CREATE TABLE {sitemeta} (meta_key TEXT, meta_value TEXT)")
	f.Exec("INSERT INTO {sitemeta} VALUES ('active_sitewide_plugins', ?)", stored(php{"mycred/mycred.php": 1}))
	f.write(10, "page", "publish", "Before")
	warnings := f.realWarnings(allOf("mycred"))

	f.write(11, "page", "publish", "Between")
	f.Exec("DELETE FROM {sitemeta}")
	require.NotContains(t, f.realWarnings(allOf("mycred")), "myCred is still active")
	require.Equal(t, []string{"10", "11"},
		f.Strings("SELECT post_id FROM {postmeta} WHERE meta_key = '_tally_paid_source' ORDER BY post_id"))
	require.Contains(t, warnings, "myCred is still active")
}
