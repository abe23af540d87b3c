package setup

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/api/auth"
	"wptally/cmd/wptally/envfile"
)

func TestAGivenSettingReplacesItsOtherForm(t *testing.T) {
	write, secret := useOwnPlaces(t), auth.NewSecret()
	t.Setenv("HOME", t.TempDir())
	forms := map[string]string{"WPTALLY_SECRET": secret, "WPTALLY_SECRET_FILE": write("secret", secret+"\n")}
	choose := func(text, given string) settingsFile {
		in := installer{
			Options: Options{
				Dir: t.TempDir(), SettingsFile: write("wptally.env", text),
				Given: map[string]string{given: forms[given]},
			},
			site: site{Database: database{Name: "blog", Password: "known"}, Prefix: "wp_"},
		}
		require.NoError(t, in.chooseSettings(t.Context()))
		return in.settings
	}

	for stored, given := range map[string]string{
		"WPTALLY_SECRET": "WPTALLY_SECRET_FILE", "WPTALLY_SECRET_FILE": "WPTALLY_SECRET",
	} {
		text := choose("", stored).Text
		text = choose(text, given).Text
		written, err := envfile.Read(write("wptally.env", text))
		require.NoError(t, err)
		require.Equal(t, forms[given], written.Variables[given])
		require.Empty(t, written.Variables[stored])
		require.Equal(t, text, choose(text, given).Text, "a repeat changes nothing")
	}
}
