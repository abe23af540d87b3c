//go:build dist

package dist

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/e2e/site"
)

const (
	systemSettings = "root/etc/wptally/wptally.env"
	systemUnit     = "root/etc/systemd/system/wptally.service"
	relayPath      = "/wp-content/plugins/wptally/relay.php?route="
)

func (m *machine) requireRerunChangesNothing(user string, flags ...string) {
	m.t.Helper()
	before := m.state()
	// With nothing to do there is no question, and so no need for --yes.
	require.Contains(m.t, m.run(0, m.setupCommand(user, flags...)), "nothing to change")
	require.Equal(m.t, before, m.state())
}

func (m *machine) requireValidUnit(path string) {
	m.t.Helper()
	require.Empty(m.t, m.sh(`systemd-analyze verify --man=no "$1" 2>&1 | grep wptally | grep -v 'Special user' || true
		systemd-analyze verify --man=no "$1" 2>/dev/null`, m.path(path)))
}

// proxy gives nginx the lines that setup printed.
func (m *machine) proxy(output string) {
	m.write("http.conf", regexp.MustCompile(`(?s)upstream .*?}`).FindString(output))
	m.write("server.conf", regexp.MustCompile(`(?s)location .*?}`).FindString(output))
	m.restartNginx()
}

func TestSetupAsRoot(t *testing.T) {
	t.Parallel()
	m := newMachine(t, machineOptions{})
	// Any of the site's PHP that ran as root would say so.
	m.replace(m.wpConfig, `/\* That's all`, "if (!posix_geteuid()) exit('run as root');\n/* That's all")
	m.sh(`mkdir www/wp-content/plugins/wp-polls`)
	untouched, original := m.state(), m.read(m.wpConfig)

	plan := m.setup(0, "root", "--dry-run")
	require.Contains(t, plan, "activate the plugin")
	require.Contains(t, plan, "WP-Polls: sudo wptally import wp-polls --dry-run")
	refuse := m.setupCommand("root", "--listen", m.listen)
	refuse.Stdin = strings.NewReader("n\n")
	require.Contains(t, m.run(1, refuse), "nothing was changed")
	require.Contains(t, m.run(1, m.setupCommand("root", "--listen", m.listen)), "\nwptally: nothing was changed")
	require.Equal(t, untouched, m.state())

	agree := m.setupCommand("root", "--listen", m.listen)
	agree.Stdin = strings.NewReader(" Yes\r\n")
	output := m.run(0, agree)
	t.Log(output)
	require.Contains(t, output, "browsers reach wptally")
	require.NotContains(t, output, "whsec_")
	require.Equal(t, relayPath, m.requireCounting())
	service := m.requireServiceRunsAs(owner)
	m.requireValidUnit(systemUnit)
	require.FileExists(t, m.path("stand-in/wptally.service.enabled"))
	require.Equal(t, "root 600", m.stat(systemSettings))
	require.Equal(t, owner+" 644", m.stat("www/wp-content/plugins/wptally/wptally.php"))
	backup := only(t, m.path("root/etc/wptally/*.bak"))
	require.Equal(t, original, m.read(backup))
	require.Equal(t, "root 600", m.stat(backup))
	m.run(0, m.command("root", m.path("root/usr/local/bin/wptally"), "verify"))
	m.requireRerunChangesNothing("root")

	m.proxy(output)
	require.Contains(t, m.setup(0, "root"), "define WPTALLY_PUBLIC_URL")
	require.Equal(t, "/tally", m.requireCounting())
	require.Equal(t, service, m.requireServiceRunsAs(owner))
	m.requireRerunChangesNothing("root")

	// An upgrade: what is installed differs from the archive.
	current := m.state()
	m.sh(`cd root/usr/local/bin && cp wptally old && echo older >>old && mv old wptally`)
	m.write("www/wp-content/plugins/wptally/features/removed-since.php", "<?php")
	m.setup(0, "root")
	require.NotEqual(t, service, m.requireServiceRunsAs(owner))
	upgraded := m.state()
	current["services"] = upgraded["services"]
	require.Equal(t, current, upgraded)
	m.requireCounting()
}

func TestSetupWithoutRootInASubDirectory(t *testing.T) {
	t.Parallel()
	m := newMachine(t, machineOptions{subDirectory: "/blog"})
	// The database is on its socket; wp-config.php is one folder up, read-only, and from Windows.
	m.replace(m.wpConfig, `127\.0\.0\.1:\d+`, "localhost:"+m.dbSocket)
	m.replace(m.wpConfig, `\n`, "\r\n")
	m.sh(`mv "$1" www && chmod 400 www/wp-config.php`, m.wpConfig)

	require.Contains(t, m.setup(1, owner, "--config", "www/wptally.env"), "the web server could serve")
	require.Contains(t, m.setup(1, owner, "--state-dir", m.wordPress+"/state"), "the web server could serve")
	m.setup(0, owner)
	require.Equal(t, "/blog"+relayPath, m.requireCounting())
	m.requireServiceRunsAs(owner)
	m.requireValidUnit("home/.config/systemd/user/wptally.service")
	require.FileExists(t, m.path("stand-in/linger"))
	require.Equal(t, owner+" 400", m.stat("www/wp-config.php"))
	require.NotRegexp(t, `[^\r]\n`, m.read("www/wp-config.php"))
	require.Equal(t, owner+" 600", m.stat("home/.config/wptally/wptally.env"))
	require.Empty(t, m.sh(`ls root`))
	m.run(0, m.command(owner, m.path("home/.local/bin/wptally"), "doctor"))
	m.requireRerunChangesNothing(owner)

	// The secret moves to a file of its own. One that the tables do not know is refused, and changes nothing.
	const settings = "home/.config/wptally/wptally.env"
	before := m.read(settings)
	m.write("home/secret", site.NewSecret())
	require.Contains(t, m.run(1, m.setupCommand(owner, "--yes", "--secret-file", m.path("home/secret"))), "new,old")
	require.Equal(t, before, m.read(settings))
	m.write("home/secret", regexp.MustCompile(`whsec_[^']+`).FindString(before)+"\n")
	m.run(0, m.setupCommand(owner, "--yes", "--secret-file", m.path("home/secret")))
	require.NotContains(t, m.read(settings), "whsec_")
	m.requireCounting()
	m.requireRerunChangesNothing(owner, "--secret-file", m.path("home/secret"))
}

func TestSetupWithCronAndASocket(t *testing.T) {
	t.Parallel()
	for _, user := range []string{"root", owner} {
		t.Run(user, func(t *testing.T) {
			m := newMachine(t, machineOptions{noSystemd: true, subDirectory: "/a/b"})
			m.listen = "unix:" + m.path("home/run/api.sock")
			m.sh(`mv www 'my site' && ln -s 'my site' www`)
			m.wordPress += "/"
			m.sh(`echo '@daily backup' >stand-in/crontab && chmod 666 stand-in/crontab`)
			m.setup(0, user)
			m.requireCounting()
			service := m.requireServiceRunsAs(owner)
			m.requireRerunChangesNothing(user)

			line, isAdded := strings.CutPrefix(m.read("stand-in/crontab"), "@daily backup\n* * * * * ")
			require.True(t, isAdded)
			m.run(0, m.command(user, "sh", "-c", line))
			require.Equal(t, service, m.requireServiceRunsAs(owner))
			m.run(0, m.command(user, m.binary, "stop"))
			require.Empty(t, m.services())
			m.run(0, m.command(user, "sh", "-c", line))
			m.requireServiceRunsAs(owner)
			m.requireCounting()

			m.run(0, m.command(user, m.binary, "stop"))
			withNewSecret := []string{m.binary, "start", "--secret", site.NewSecret()}
			require.Contains(t, m.run(1, m.command(user, withNewSecret...)), "--forget-guests")
			m.run(0, m.command(user, append(withNewSecret, "--forget-guests")...))
		})
	}
}

func TestSetupOfASiteThatRootOwns(t *testing.T) {
	t.Parallel()
	m := newMachine(t, machineOptions{files: "root", php: "www-data"})
	m.setup(0, "root")
	m.requireServiceRunsAs("www-data")
	require.Equal(t, "root 644", m.stat(m.wpConfig))
	require.Equal(t, "root 755", m.stat("www/wp-content/plugins/wptally"))
	m.requireCounting()
	require.Contains(t, m.setup(1, "root", "--user", "root"), "name another user")

	// A staging copy on the same server has the live site's constants, and must get a service of its own.
	live := m.state()
	m.sh(`cp -a www staging && sed -i "s/'wordpress'/'staging'/" staging/wp-config.php`)
	m.sql("CREATE DATABASE staging")
	m.sql("GRANT ALL ON staging.* TO site@'127.0.0.1'")
	m.sh(`mariadb-dump --no-defaults -S "$1" wordpress | mariadb --no-defaults -S "$1" staging`, m.dbSocket)
	m.wordPress = m.path("staging")
	require.Contains(t, m.setup(1, "root"), "another site's")
	const settings = "root/etc/wptally/staging.env"
	require.Contains(t, m.setup(1, "root", "--config", settings), "something other than this site's")
	plan := m.run(0, m.setupCommand("root", "--dry-run", "--config", settings))
	require.Contains(t, plan, "define WPTALLY_URL in")
	require.Contains(t, plan, "start wptally-staging.service")
	require.Equal(t, live, m.state())

	// Later runs find the site's own settings.
	m.listen = "unix:" + m.path("logs/staging.sock")
	m.setup(0, "root", "--config", settings, "--no-service")
	require.Contains(t, m.setup(0, "root", "--dry-run"), "start wptally-staging.service")
	require.Contains(t, m.setup(1, "root", "--config", "root/etc/wptally/third.env"), "already has its settings")
}

func TestSetupOfANetwork(t *testing.T) {
	t.Parallel()
	m := newMachine(t, machineOptions{})
	host := strings.TrimPrefix(m.url, "http://")
	m.phpAs(owner, `define('WP_INSTALLING_NETWORK', true);`, `
		require ABSPATH . 'wp-admin/includes/upgrade.php';
		foreach ($wpdb->tables('ms_global') as $name => $table) $wpdb->$name = $table;
		install_network();
		populate_network(1, $_SERVER['HTTP_HOST'], 'admin@example.com', 'Network', '/', false);
		update_option('permalink_structure', '');`)
	m.replace(m.wpConfig, `/\* That's all`, "define('MULTISITE', true); define('SUBDOMAIN_INSTALL', false);\n"+
		"define('DOMAIN_CURRENT_SITE', '"+host+"'); define('PATH_CURRENT_SITE', '/');\n/* That's all")

	m.php(`add_filter('pre_http_request', fn () => new WP_Error('installing'));
		wp_insert_site(['domain' => DOMAIN_CURRENT_SITE, 'path' => '/second/', 'user_id' => 1]);`)

	require.Contains(t, m.setup(0, "root"), "on the whole network")
	require.Equal(t, "wptally/wptally.php", m.php(`echo key(get_site_option('active_sitewide_plugins'));`))
	m.requireCounting()
	require.Eventually(t, func() bool {
		reply, err := site.NewClient(m.url).Do(http.MethodGet, relayPath+"/sites/2/v1/ping", nil)
		return err == nil && reply.Status == http.StatusOK
	}, 5*time.Minute, 200*time.Millisecond)
	m.requireRerunChangesNothing("root")
}

// The site follows the guide from before there was a setup command.
func TestSetupAdoptsAnInstallMadeByHand(t *testing.T) {
	t.Parallel()
	m := newMachine(t, machineOptions{})
	secret := strings.TrimSpace(m.run(0, m.command("root", m.binary, "secret")))
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(m.read(m.wpConfig))
	m.sql("GRANT ALL ON wordpress.* TO own@'127.0.0.1' IDENTIFIED BY 'own'")
	here := strings.NewReplacer("=/", "="+m.path("root")+"/", "='/", "='"+m.path("root")+"/",
		"User=wptally", "User=daemon",
		"SECRET=''", "SECRET='"+secret+"'", "PASSWORD=''", "PASSWORD='own'", "USER='wordpress'", "USER='own'",
		"'wp_'", "'my_'", "127.0.0.1", address)
	m.write(systemSettings, here.Replace(m.read(source(t)+"/deploy/wptally.env"))+"WPTALLY_LISTEN="+m.listen+"\n")
	m.write(systemUnit, here.Replace(m.read(source(t)+"/deploy/wptally.service")))
	m.replace(m.wpConfig, `/\* That's all`, "define('WPTALLY_SECRET', '"+secret+"');\n"+
		"define('WPTALLY_URL', 'http://"+strings.Replace(m.listen, "127.0.0.1", "localhost", 1)+"');\n/* That's all")
	m.sh(`install -d -o daemon -m 700 root/var/lib/wptally && install -D wptally root/usr/local/bin/wptally
		echo older >>root/usr/local/bin/wptally && chgrp daemon "$1" && chmod 640 "$1"
		systemctl enable wptally.service && systemctl start wptally.service`, systemSettings)
	m.write("server.conf", "location ^~ /tally/ { proxy_pass http://"+m.listen+"/; proxy_set_header Host $http_host;"+
		" proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for; }")
	m.restartNginx()
	settings, unit := m.read(systemSettings), m.read(systemUnit)

	t.Log(m.run(0, m.setupCommand("root", "--yes")))
	require.Equal(t, "/tally", m.requireCounting())
	m.requireServiceRunsAs("daemon")
	require.Equal(t, settings, m.read(systemSettings))
	require.Equal(t, unit, m.read(systemUnit))
	require.Equal(t, 1, strings.Count(m.read(m.wpConfig), "whsec_"))
	require.NotContains(t, m.read(m.wpConfig), "WPTALLY_RELAY")
	m.requireRerunChangesNothing("root")

	m.replace(m.wpConfig, `'my_'`, "'other_'")
	m.sql("CREATE TABLE wordpress.other_options AS SELECT * FROM wordpress.my_options")
	require.Contains(t, m.setup(1, "root"), "another site's")
}

func TestSetupLearnsTheDatabaseAsWordPressDoes(t *testing.T) {
	t.Parallel()
	keys := t.TempDir()
	run(t, keys, "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=db",
		"-keyout", "key", "-out", "cert")
	withTLS := []string{"--ssl-key=" + keys + "/key", "--ssl-cert=" + keys + "/cert"}
	m := newMachine(t, machineOptions{serverFlags: withTLS})
	// wp-config.php is a link to a file that includes another, which reads the environment.
	m.replace(m.wpConfig, `define\( 'DB_HOST'.*`, "require '"+m.path("home/database.php")+"';")
	m.write("home/database.php", `<?php define('DB_HOST', getenv('HOST'));
		define('MYSQL_CLIENT_FLAGS', getenv('TLS') ? MYSQLI_CLIENT_SSL : 0);
		define('CUSTOM_USER_TABLE', 'people'); define('CUSTOM_USER_META_TABLE', 'about');`)
	m.sql("RENAME TABLE wordpress.my_users TO wordpress.people, wordpress.my_usermeta TO wordpress.about")
	m.sh(`mv "$1" home && ln -s ../home/wp-config.php "$1"`, m.wpConfig)
	m.write("ini/socket.ini", "mysqli.default_socket="+m.dbSocket)
	var port string
	require.NoError(t, m.db.QueryRowContext(t.Context(), "SELECT @@port").Scan(&port))

	for _, each := range []struct{ host, tls, want string }{
		{"localhost", "", "WORDPRESS_DB_HOST='localhost:" + m.dbSocket + "'"},
		{"localhost:1", "", "WORDPRESS_DB_HOST='localhost:" + m.dbSocket + "'"},
		{":" + m.dbSocket, "", "WORDPRESS_DB_HOST='localhost:" + m.dbSocket + "'"},
		{"127.0.0.1:" + port + ":/unused.sock", "", "WORDPRESS_DB_HOST='127.0.0.1:" + port + "'"},
		{"[::ffff:7f00:1]:" + port, "", "WORDPRESS_DB_HOST='[::ffff:7f00:1]:" + port + "'"},
		{"127.0.0.1:" + port, "1", "@tcp(127.0.0.1:" + port + ")/wordpress?tls=skip-verify"},
	} {
		// Setup goes on only if doctor has connected with what it learned.
		cmd := m.setupCommand("root", "--yes", "--no-service", "--listen", m.listen)
		cmd.Env = append(cmd.Env, "HOST="+each.host, "TLS="+each.tls, "PHP_INI_SCAN_DIR=:"+m.path("ini"))
		require.Contains(t, m.run(0, cmd), "No service was started")
		require.Contains(t, m.read(systemSettings), each.want)
		require.Contains(t, m.read(systemSettings), "WPTALLY_USER_TABLE='people'\nWPTALLY_USER_META_TABLE='about'")
		secret := regexp.MustCompile(`whsec_[^']+`).FindString(m.read(systemSettings))
		require.Contains(t, m.read("home/wp-config.php"), secret)
		require.NoError(t, os.Remove(m.path(systemSettings)))
	}
	require.Equal(t, 1, strings.Count(m.read(m.wpConfig), "whsec_"))
	require.Empty(t, m.services())
	require.Contains(t, m.setup(1, "root"), "needs variables from the web server")
}
