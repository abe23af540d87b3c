package setup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/api/auth"
)

// useOwnPlaces gives the test an empty settings folder, and returns what writes a file there.
func useOwnPlaces(t *testing.T) func(name, text string) string {
	t.Setenv("WPTALLY_ROOT", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	require.NoError(t, os.MkdirAll(ownPlaces().settings, 0o700))
	return func(name, text string) string {
		path := filepath.Join(ownPlaces().settings, name)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
}

func TestASiteFindsItsSettingsOnlyWithTheirSecret(t *testing.T) {
	write, secret := useOwnPlaces(t), auth.NewSecret()
	standard := write("wptally.env", "WORDPRESS_DB_NAME=blog\nWPTALLY_SECRET="+secret)
	write("backup.env", "WORDPRESS_DB_NAME=blog\nWPTALLY_SECRET="+secret)
	write("broken.env", "not a setting")
	shop := write("shop.env", "WORDPRESS_DB_NAME=shop\nWPTALLY_TABLE_PREFIX=wp_\nWPTALLY_SECRET="+secret)
	find := func(name, prefix, secret string) string {
		constants := map[string]string{"WPTALLY_SECRET": secret}
		in := installer{site: site{Database: database{Name: name}, Prefix: prefix, Constants: constants}}
		return in.findSettings()
	}
	require.Equal(t, shop, find("shop", "wp_", secret))
	require.Equal(t, standard, find("blog", "wp_", secret))
	require.Empty(t, find("shop", "other_", secret))
	require.Empty(t, find("shop", "wp_", auth.NewSecret()))
	require.Empty(t, find("shop", "wp_", ""))
}

func TestAnEmptyPasswordDoesNotEarnASiteTheSecret(t *testing.T) {
	write, ownFolder := useOwnPlaces(t), t.TempDir()
	check := func(password, stateDir string) error {
		write("wptally.env", "WORDPRESS_DB_NAME=blog\nWORDPRESS_DB_PASSWORD="+password+
			"\nWPTALLY_STATE_DIR="+stateDir+"\nWPTALLY_SECRET="+auth.NewSecret())
		in := installer{site: site{Database: database{Name: "blog", Password: password}}}
		in.settings = settingsIn(ownPlaces().settings)[0]
		return in.checkSettingsBelongToSite()
	}
	require.NoError(t, check("known", ownFolder+"/missing"))
	require.NoError(t, check("", ownFolder))
	require.ErrorContains(t, check("", ownFolder+"/missing"), "another site's")
}

func TestThePortOfASiteThatIsStoppedIsPassedOver(t *testing.T) {
	write, in := useOwnPlaces(t), installer{}
	first, err := in.findListen(t.Context())
	require.NoError(t, err)
	write("wptally.env", "WPTALLY_LISTEN="+first)
	second, err := in.findListen(t.Context())
	require.NoError(t, err)
	require.NotEqual(t, first, second)
}
