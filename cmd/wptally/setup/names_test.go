package setup

import (
	"net"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachSettingsFileNamesItsService(t *testing.T) {
	for file, want := range map[string]string{
		"/etc/wptally/wptally.env": "wptally", "/a/shop.env": "wptally-shop", "/a/wptally-shop.env": "wptally-shop",
		"/a/my shop@example.com.env": "wptally-my-shop-example-com",
	} {
		require.Equal(t, want, serviceName(file))
	}
}

func TestAListenAddressMayBeTypedInSeveralWays(t *testing.T) {
	for typed, want := range map[string]string{
		"9000": "http://127.0.0.1:9000", "http://127.0.0.1:9000/": "http://127.0.0.1:9000",
		"0.0.0.0:9000": "http://127.0.0.1:9000", ":9000": "http://127.0.0.1:9000", "[::1]:9000": "http://[::1]:9000",
		"/run/wptally/api.sock": "unix:/run/wptally/api.sock", "unix:/run/a.sock": "unix:/run/a.sock",
	} {
		require.Equal(t, want, urlOfListen(completeListen(" "+typed+" "), false))
	}
	require.Equal(t, "http://localhost:9000", urlOfListen("127.0.0.1:9000", true))
}

func TestAPortThatIsInUseIsPassedOver(t *testing.T) {
	useOwnPlaces(t)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	named := listener.Addr().String()
	in := installer{site: site{Constants: map[string]string{"WPTALLY_URL": "http://" + named}}}
	listen, err := in.findListen(t.Context())
	require.NoError(t, err)
	_, port, _ := net.SplitHostPort(listen)
	number, _ := strconv.Atoi(port)
	require.True(t, number >= firstPort && number < firstPort+portsToTry, listen)

	require.NoError(t, listener.Close())
	listen, err = in.findListen(t.Context())
	require.NoError(t, err)
	require.Equal(t, named, listen)
}

func TestPathsStayPathsInAShellACrontabAndAUnit(t *testing.T) {
	const path = `/home/it's $(mine)/100%`
	output, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+shellQuote(path)).Output()
	require.NoError(t, err)
	require.Equal(t, path, string(output))
	require.Equal(t, `/bin/wptally start --config '/a b/100\%.env'`, cronCommand("/bin/wptally", "/a b/100%.env"))

	values := unitValues{
		Program: "/a b/wptally", SettingsFile: "/a b/100%.env", StateDir: "/var/lib/a b", SocketDir: "/run/wptally",
		User: account{name: "www-data", credential: &syscall.Credential{Gid: 33}},
	}
	text, err := unitText(values)
	require.NoError(t, err)
	for _, line := range []string{
		`ExecStart="/a b/wptally" serve`, "EnvironmentFile=/a b/100%%.env", `ReadWritePaths="/var/lib/a b"`,
		"RuntimeDirectory=wptally", "User=www-data", "Group=33",
	} {
		require.Contains(t, text, "\n"+line+"\n")
	}

	values.SocketDir = "/run/php"
	text, err = unitText(values)
	require.NoError(t, err)
	require.NotContains(t, text, "RuntimeDirectory")
	require.Contains(t, text, `ReadWritePaths="/var/lib/a b" /run/php`)

	values.StateDir = "/a\nUser=root"
	_, err = unitText(values)
	require.ErrorContains(t, err, "cannot name")
}
