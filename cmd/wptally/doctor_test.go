package main

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"wptally/wpdb/wpdbtest"
	"wptally/wpdb/wpdbtest/mariadb"
)

// requireFault checks that doctor and serve both fail, and both say all of this.
func requireFault(t *testing.T, phrases ...string) (diagnosis string) {
	t.Helper()
	diagnosis, _ = wptally(t, 1, "doctor")
	_, log := wptally(t, 1, "serve")
	for _, phrase := range phrases {
		require.Contains(t, diagnosis, phrase)
		require.Contains(t, log, phrase)
	}
	return diagnosis
}

// useAccount switches to a new database account with these privileges on the site's database.
func useAccount(t *testing.T, site *wpdbtest.Site, privileges, password string) {
	account := fmt.Sprintf("'%s'@'127.0.0.1'", site.Database)
	site.Exec(fmt.Sprintf("CREATE USER %[1]s IDENTIFIED BY 'right'; GRANT %s ON %s.* TO %[1]s",
		account, privileges, site.Database))
	t.Cleanup(func() { _, _ = site.WordPress.Exec("DROP USER " + account) })
	config, err := mysql.ParseDSN(site.DSN)
	require.NoError(t, err)
	config.User, config.Passwd = site.Database, password
	t.Setenv("WPTALLY_DSN", config.FormatDSN())
}

func TestDoctorPassesASoundSiteAndWritesNothing(t *testing.T) {
	site := configure(t, wpdbtest.NewUnmigrated(t))
	site.SetOption("wptally_database", `{"network":true}`)
	before := site.Checksums()
	diagnosis, _ := wptally(t, 0, "doctor")
	require.Contains(t, diagnosis, "sees no table xy_blogs, so only the main site is served")
	require.Contains(t, diagnosis, "not been adopted yet")
	require.Equal(t, before, site.Checksums())
}

func TestFaultsInTheSettings(t *testing.T) {
	for _, c := range []struct{ name, value, cause, fix string }{
		{"SECRET", "", "WPTALLY_SECRET is not set", "wptally secret"},
		{"SECRET", "whsec_c2hvcnQ=", "too short", "wptally secret"},
		{"SECRET_FILE", "also-set", "both WPTALLY_SECRET and WPTALLY_SECRET_FILE", "remove one"},
		{
			"TABLE_PREFIX", "wp_",
			`no WordPress tables have the prefix "wp_"; prefixes found: xy_`, "WPTALLY_TABLE_PREFIX",
		},
		{"TABLE_PREFIX", "wp`_", "is not up to 36 letters", "wp-config.php"},
		{"DSN", "", "no database is named", "WPTALLY_DSN"},
		{"DSN", "mysql://host", "the DSN", "user:password@tcp(host:3306)/"},
		{"SCHEDULE_PRUNE", "daily", "WPTALLY_SCHEDULE_PRUNE", "@every 5m"},
		{"WECHAT_APPID", "wx0", "needs both", "WPTALLY_WECHAT_SECRET"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			configure(t, wpdbtest.NewUnmigrated(t))
			t.Setenv("WPTALLY_"+c.name, c.value)
			requireFault(t, c.cause, c.fix)
		})
	}
}

func TestWrongCredentials(t *testing.T) {
	useAccount(t, configure(t, wpdbtest.NewUnmigrated(t)), "ALL", "hunter2")
	require.NotContains(t, requireFault(t, "refused the user name or password", "DB_PASSWORD"), "hunter2")
}

func TestMissingGrantsAndTheFixThatIsNamed(t *testing.T) {
	site := configure(t, wpdbtest.NewUnmigrated(t))
	useAccount(t, site, "SELECT, INSERT", "right")
	diagnosis := requireFault(t, "UPDATE on xy_usermeta", "DELETE on xy_postmeta", "CREATE on xy_tally_settings")
	require.NotContains(t, diagnosis, "INSERT on")

	site.Exec(regexp.MustCompile(`GRANT .*;`).FindString(diagnosis))
	log, _, stop := startServe(t)
	log.await(t, "msg=ready")
	stop()
	for _, command := range []string{"doctor", "reconcile", "verify"} {
		wptally(t, 0, command)
	}
}

func TestWeChatLoginNeedsToAddUsers(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	useAccount(t, site, "SELECT, UPDATE, DELETE", "right")
	for _, table := range []string{"postmeta", "commentmeta", "usermeta", "tally_settings"} {
		site.Exec(fmt.Sprintf("GRANT INSERT ON {%s} TO '%s'@'127.0.0.1'", table, site.Database))
	}
	wptally(t, 0, "doctor")
	t.Setenv("WPTALLY_WECHAT_APPID", "wx0")
	t.Setenv("WPTALLY_WECHAT_SECRET", "unused")
	requireFault(t, "lacks INSERT on xy_users")
}

func TestMyISAMAndTheFixThatIsNamed(t *testing.T) {
	site := configure(t, wpdbtest.NewUnmigrated(t))
	site.Exec("ALTER TABLE {usermeta} ENGINE = MyISAM; ALTER TABLE {posts} ENGINE = MyISAM")
	diagnosis := requireFault(t, "xy_posts is MyISAM, xy_usermeta is MyISAM")
	site.Exec(regexp.MustCompile(`SET SESSION .*;`).FindString(diagnosis))
	wptally(t, 0, "doctor")
}

func TestBinlogByStatement(t *testing.T) {
	server, err := mariadb.Start(t.TempDir(), "--log-bin=binlog", "--binlog-format=STATEMENT", "--server-id=1")
	require.NoError(t, err)
	t.Cleanup(server.Kill)
	configure(t, wpdbtest.NewUnmigratedOn(t, server.DSN("")))
	requireFault(t, "binlog_format=STATEMENT", "binlog_format=ROW")
}

func TestABinaryOlderThanTheSchemaRefusesToWork(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	firstStart(t, site)
	site.Exec("INSERT INTO {tally_migrations} (version_id, is_applied) VALUES (9999, TRUE)")
	requireFault(t, "schema version 9999", "run the newer wptally")
	_, log := wptally(t, 1, "reconcile")
	require.Contains(t, log, "schema version 9999")
}

func TestDoctorNotesLikesAndVotesThatPileUp(t *testing.T) {
	site := configure(t, wpdbtest.New(t))
	firstStart(t, site)
	post, fan := site.AddPost(1, "publish"), site.AddUser("Ann")
	logLikes := func(n int, age time.Duration) {
		site.Exec(`INSERT INTO {tally_activity} (kind, post_id, poll, user_id, author_id, is_given, at)
			SELECT 'like', ?, '', ?, 1, TRUE, ? FROM `+wpdbtest.Series(n), post, fan, time.Now().Add(-age))
	}
	report := func() string {
		out, _ := wptally(t, 0, "doctor")
		return out
	}
	const notice = "note  Likes and votes that wait for the award job: "

	logLikes(2, 23*time.Hour)
	require.NotContains(t, report(), notice)
	logLikes(1, 25*time.Hour)
	require.Contains(t, report(), notice+"3, since ")
	wptally(t, 0, "reconcile", "award")
	require.NotContains(t, report(), notice)

	for range 101 {
		logLikes(1000, 0)
	}
	require.Contains(t, report(), notice+"100000 or more, since ")
}
