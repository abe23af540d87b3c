package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/api/auth"
)

// No test may read the settings of a wptally that is installed on this machine.
func init() { defaultConfigFile = os.DevNull }

// writeConfigFile also empties the environment of settings, and restores it after the test.
func writeConfigFile(t *testing.T, lines ...string) string {
	for _, name := range []string{
		"WPTALLY_CONFIG", "WPTALLY_SECRET", "WPTALLY_SECRET_FILE", "WPTALLY_DSN", "WPTALLY_TABLE_PREFIX",
		"WPTALLY_STATE_DIR", "WORDPRESS_DB_HOST", "WORDPRESS_DB_NAME", "WORDPRESS_DB_USER", "WORDPRESS_DB_PASSWORD",
	} {
		t.Setenv(name, "")
		require.NoError(t, os.Unsetenv(name))
	}
	path := filepath.Join(t.TempDir(), "wptally.env")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func useDefaultConfigFile(t *testing.T, path string) {
	defaultConfigFile = path
	t.Cleanup(func() { defaultConfigFile = os.DevNull })
}

func requireTokenSignedWith(t *testing.T, secret string, args ...string) {
	t.Helper()
	token, _ := wptally(t, 0, append([]string{"token"}, args...)...)
	secrets, err := auth.ParseSecrets(secret)
	require.NoError(t, err)
	_, err = auth.NewTokens(secrets, time.Now).Check(strings.TrimSpace(token))
	require.NoError(t, err)
}

func TestCommandsReadTheSettingsFile(t *testing.T) {
	template, err := os.ReadFile("../../deploy/wptally.env")
	require.NoError(t, err)
	secret := auth.NewSecret()
	text := strings.Replace(string(template), "WPTALLY_SECRET=''", "WPTALLY_SECRET='"+secret+"'", 1)

	useDefaultConfigFile(t, writeConfigFile(t, text))
	requireTokenSignedWith(t, secret)

	useDefaultConfigFile(t, writeConfigFile(t, "WPTALLY_SECRET="+auth.NewSecret()))
	requireTokenSignedWith(t, secret, "--config", writeConfigFile(t, text))

	t.Setenv("WPTALLY_CONFIG", writeConfigFile(t, text))
	requireTokenSignedWith(t, secret)
}

func TestFlagsAndVariablesOverrideTheSettingsFile(t *testing.T) {
	line, secret := "WPTALLY_SECRET="+auth.NewSecret(), auth.NewSecret()
	requireTokenSignedWith(t, secret, "--config", writeConfigFile(t, line), "--secret", secret)

	path := writeConfigFile(t, line)
	t.Setenv("WPTALLY_SECRET", secret)
	requireTokenSignedWith(t, secret, "--config", path)

	secretFile, path := writeConfigFile(t, secret), writeConfigFile(t, line)
	t.Setenv("WPTALLY_SECRET_FILE", secretFile)
	requireTokenSignedWith(t, secret, "--config", path)

	requireTokenSignedWith(t, secret, "--config", writeConfigFile(t, line), "--secret-file", secretFile)
}

func TestACommandThatNamesItsDatabaseTakesNothingFromTheDefaultFile(t *testing.T) {
	secret := auth.NewSecret()
	useDefaultConfigFile(t, writeConfigFile(t, "WPTALLY_SECRET="+secret))
	wptally(t, 1, "token", "--dsn", "user@tcp(127.0.0.1:3306)/staging")
	t.Setenv("WORDPRESS_DB_NAME", "staging")
	wptally(t, 1, "token")
	requireTokenSignedWith(t, secret, "--config", defaultConfigFile)
}

func TestAServiceIsGivenFullPaths(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	args := []string{"start", "--secret-file", "secret", "--state-dir", "./state", "--dsn-file=", "--listen", ":9000"}
	_, command, err := parse(t.Context(), args, io.Discard, io.Discard)
	require.NoError(t, err)
	require.Subset(t, givenValues(command), map[string]string{
		"WPTALLY_SECRET_FILE": dir + "/secret", "WPTALLY_STATE_DIR": dir + "/state", "WPTALLY_DSN_FILE": "",
		"WPTALLY_LISTEN": ":9000",
	})
}

func TestABadSettingsFileIsNamedAndNeverQuoted(t *testing.T) {
	secret := auth.NewSecret()
	path := writeConfigFile(t, "WPTALLY_SECRET='"+secret)
	_, log := wptally(t, 1, "token", "--config", path)
	require.Contains(t, log, path)
	require.NotContains(t, log, secret)

	_, log = wptally(t, 1, "token", "--config", path+".missing")
	require.Contains(t, log, path+".missing")

	useDefaultConfigFile(t, path)
	wptally(t, 0, "version")
	_, log = wptally(t, 1, "token")
	require.Contains(t, log, "line 1 of the settings file "+path)
}
