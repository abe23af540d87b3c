package setup

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFlagOfStartReplacesBothFormsOfItsSetting(t *testing.T) {
	write, stateDir := useOwnPlaces(t), t.TempDir()
	if isRoot() {
		require.NoError(t, os.Chown(stateDir, nobodyID, nobodyID))
	}
	path := write("wptally.env",
		"WPTALLY_SECRET=old\nWPTALLY_DSN_FILE=/old\nWPTALLY_LISTEN=:9000\nWPTALLY_STATE_DIR="+stateDir)
	b, err := backgroundOf(path, map[string]string{"WPTALLY_SECRET_FILE": "/new", "WPTALLY_DSN": "new"})
	require.NoError(t, err)
	require.Equal(t, map[string]string{
		"WPTALLY_SECRET_FILE": "/new", "WPTALLY_DSN": "new", "WPTALLY_LISTEN": ":9000", "WPTALLY_STATE_DIR": stateDir,
	}, b.variables)
}
