package api

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestClientAddress(t *testing.T) {
	for _, c := range []struct {
		trusted, peer string
		forwardedFor  []string
		want          string
	}{
		{"private", "203.0.113.9:1", []string{"198.51.100.1"}, "203.0.113.9"},
		{"private", "100.64.0.1:1", []string{"198.51.100.1"}, "100.64.0.1"},
		{"private", "127.0.0.1:1", nil, "127.0.0.1"},
		{"private", "127.0.0.1:1", []string{"192.0.2.66, 198.51.100.2:4001 ,10.0.0.2"}, "198.51.100.2"},
		{"private", "[::1]:1", []string{"192.0.2.66", "[2001:db8::1]:443", "fd00::1"}, "2001:db8::1"},
		{"private", "[::ffff:10.0.0.1]:1", []string{"::ffff:198.51.100.3"}, "198.51.100.3"},
		{"private", "127.0.0.1:1", []string{"192.168.1.5, 10.0.0.2"}, "192.168.1.5"},
		{"private", "127.0.0.1:1", []string{"192.0.2.66, unknown, 10.0.0.2"}, "10.0.0.2"},
		{" Private , cloudflare,", "127.0.0.1:1", []string{"198.51.100.1, 173.245.48.1"}, "198.51.100.1"},
		{"203.0.113.9 192.0.2.7/24", "203.0.113.9:1", []string{"198.51.100.1, 192.0.2.200"}, "198.51.100.1"},
		{"", "127.0.0.1:1", []string{"198.51.100.1"}, "127.0.0.1"},
	} {
		proxies, err := ParseProxies(c.trusted)
		require.NoError(t, err)
		address, _ := proxies.client(&http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwardedFor}})
		require.Equal(t, c.want, address.String(), c)
	}
	_, err := ParseProxies("private,nginx")
	require.ErrorContains(t, err, `"nginx"`)
}

func FuzzOnlyATrustedPeerIsBelieved(f *testing.F) {
	f.Add("198.51.100.1, [::1]:80,,fe80::1%eth0")
	proxies, err := ParseProxies("private")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, forwardedFor string) {
		header := http.Header{"X-Forwarded-For": {forwardedFor}}
		direct, _ := proxies.client(&http.Request{RemoteAddr: "203.0.113.9:1", Header: header})
		require.Equal(t, "203.0.113.9", direct.String())
		header.Add("X-Forwarded-For", "198.51.100.7")
		proxied, _ := proxies.client(&http.Request{RemoteAddr: "127.0.0.1:1", Header: header})
		require.Equal(t, "198.51.100.7", proxied.String())
	})
}
