package main

import (
	"archive/zip"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"wptally/api/auth"
	"wptally/wpdb/wpdbtest"
)

func TestCommandsRefuseASiteThatIsNotAdopted(t *testing.T) {
	for _, site := range []*wpdbtest.Site{wpdbtest.NewUnmigrated(t), wpdbtest.New(t)} {
		configure(t, site).AddPost(1, "publish")
		before := site.Checksums()
		for _, command := range []string{"reconcile", "backfill", "verify"} {
			_, log := wptally(t, 1, command)
			require.Contains(t, log, "has not been adopted yet")
		}
		require.Equal(t, before, site.Checksums())
	}
}

func TestReconcileAndVerify(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	firstStart(t, site)
	site.AddPost(1, "publish")
	before := site.Checksums()

	report, _ := wptally(t, 0, "reconcile", "--dry-run", "credit")
	require.Equal(t, "credit (dry run): points credited: 10\ncredit (dry run): posts credited: 1\n", report)
	report, _ = wptally(t, 0, "reconcile", "prune", "reverse")
	require.Equal(t, "reverse: nothing to do\nprune: nothing to do\n", report)
	_, log := wptally(t, 2, "reconcile", "credits")
	require.Contains(t, log, `"credit"`)
	require.Equal(t, before, site.Checksums())

	wptally(t, 0, "reconcile")
	require.Equal(t, []string{"10"}, site.Meta("user", 1, "community_points"))
	wptally(t, 0, "verify")
	site.Exec("UPDATE {tally_accounts} SET balance = 11")
	report, _ = wptally(t, 1, "verify")
	require.Contains(t, report,
		"BROKEN ledger: a balance is the sum of its entries\n  user 1 has 11 points, and entries that sum to 10\n")
}

func TestReconcileFailsWhileItHoldsBack(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	firstStart(t, site)
	site.Exec("INSERT INTO {posts} (post_author) SELECT 1 FROM " + wpdbtest.Series(101))
	wptally(t, 0, "reconcile")
	site.Exec("DELETE FROM {posts}")

	report, _ := wptally(t, 1, "reconcile")
	require.Contains(t, report, "reverse: held back: 101 of 101 paid posts are missing")
	report, _ = wptally(t, 0, "reconcile", "--force")
	require.Contains(t, report, "reverse: points reversed: 1010")
}

func TestBackfillSince(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	site.AddMeta("user", 1, "community_points", "5")
	site.Exec(`INSERT INTO {posts} (post_author, post_date)
		VALUES (1, '2026-01-31 12:00:00'), (1, '2026-02-01 12:00:00')`)
	firstStart(t, site)

	_, log := wptally(t, 1, "backfill")
	require.Contains(t, log, "Give --since")
	_, log = wptally(t, 1, "backfill", "--since", "01/02/2026")
	require.Contains(t, log, "year first")
	for _, since := range []string{"2026-02-01", " 2026/2/1", "2026-02-01 08:00", "2026-02-01T09:00:00+09:00"} {
		report, _ := wptally(t, 0, "backfill", "--dry-run", "--since", since)
		require.Contains(t, report, "points credited: 10\n", since)
	}
	wptally(t, 0, "backfill", "--since", "2026-01-01")
	require.Equal(t, []string{"25"}, site.Meta("user", 1, "community_points"))
}

func TestBackfillFailsForANewMemberWhoCannotBeSettled(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	site.AddPost(1, "publish")
	firstStart(t, site)
	site.AddUser("Ann")
	site.Exec(`CREATE TRIGGER bad_member BEFORE INSERT ON {tally_causes} FOR EACH ROW
		SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'bad member'`)

	report, _ := wptally(t, 1, "backfill")
	require.Contains(t, report, "backfill: points credited: 10\n")
	require.Regexp(t, "backfill: failed: user 2: .*bad member", report)
}

func TestWordPressVariablesAndSecretFiles(t *testing.T) {
	site := wpdbtest.NewUnmigrated(t)
	config, err := mysql.ParseDSN(site.DSN)
	require.NoError(t, err)
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "secret")
		require.NoError(t, os.WriteFile(path, []byte(content+"\r\n"), 0o600))
		return path
	}
	secret, _ := wptally(t, 0, "secret")
	for name, value := range map[string]string{
		"WORDPRESS_DB_HOST": config.Addr, "WORDPRESS_DB_USER": config.User,
		"WORDPRESS_DB_PASSWORD_FILE": file(config.Passwd),
		"WORDPRESS_DB_NAME":          site.Database, "WORDPRESS_TABLE_PREFIX": wpdbtest.Prefix,
		"WPTALLY_SECRET_FILE": file(secret), "WPTALLY_STATE_DIR": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	wptally(t, 0, "doctor")
}

func TestFormsOfDBHost(t *testing.T) {
	for text, want := range map[string]string{
		"": "localhost:3306", "db": "db:3306", "db:3307": "db:3307", "db:x": "db:3306",
		"[::1]": "[::1]:3306", "[::1]:3307": "[::1]:3307", "::1": "[::1]:3306",
		"localhost:/x.sock": "/x.sock", ":/x.sock": "/x.sock", "db:3307:/x.sock": "/x.sock", "/x.sock": "/x.sock",
	} {
		network, address := parseDBHost(text)
		require.Equal(t, want, address, text)
		_, _, err := net.SplitHostPort(address)
		require.Equal(t, err == nil, network == "tcp", text)
	}
}

func TestTokenRefusesWhatWouldBeUseless(t *testing.T) {
	t.Setenv("WPTALLY_SECRET", auth.NewSecret())
	for flag, cause := range map[string]string{"--role=member": "--user", "--ttl=0s": "--ttl"} {
		_, log := wptally(t, 1, "token", flag)
		require.Contains(t, log, cause)
	}
}

func TestPluginWritesAZipThatWordPressCanInstall(t *testing.T) {
	t.Chdir(t.TempDir())
	wptally(t, 0, "plugin")
	archive, err := zip.OpenReader("wptally.zip")
	require.NoError(t, err)
	defer archive.Close()
	bootstrap, err := fs.ReadFile(archive, "wptally/wptally.php")
	require.NoError(t, err)
	require.Contains(t, string(bootstrap), "Plugin Name:")
}
