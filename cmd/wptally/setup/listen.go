package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"wptally/api/auth"
	"wptally/cmd/wptally/proxyblock"
)

const (
	defaultListen = "127.0.0.1:8787"
	firstPort     = 8787
	portsToTry    = 100
)

func (in *installer) chooseListen(ctx context.Context) error {
	s := &in.settings
	secret, err := s.value("WPTALLY_SECRET")
	if err != nil {
		return err
	}
	secrets, err := auth.ParseSecrets(secret)
	if err != nil {
		return err
	}
	in.sidecar = sidecar{listen: listenOf(s.Variables), secrets: secrets, siteName: in.site.Name}
	switch given := in.Given["WPTALLY_LISTEN"]; {
	case given != "":
		in.sidecar.listen = completeListen(given)
	case s.isNew():
		if in.sidecar.listen, err = in.findListen(ctx); err != nil {
			return err
		}
	default:
		return nil
	}
	if _, err := proxyblock.For(in.sidecar.listen, defaultPublicPath); err != nil {
		return err
	}
	return s.Set("WPTALLY_LISTEN", in.sidecar.listen)
}

func listenOf(variables map[string]string) string {
	return cmp.Or(variables["WPTALLY_LISTEN"], defaultListen)
}

// socketFolder is empty unless wptally listens on a socket.
func socketFolder(listen string) string {
	if socket, isSocket := strings.CutPrefix(listen, "unix:"); isSocket {
		return filepath.Dir(socket)
	}
	return ""
}

// completeListen also takes a bare port, a socket's bare path, and a URL.
func completeListen(typed string) string {
	typed = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(typed), "http://"), "/")
	if _, err := strconv.ParseUint(typed, 10, 16); err == nil {
		return "127.0.0.1:" + typed
	}
	if strings.HasPrefix(typed, "/") {
		return "unix:" + typed
	}
	return typed
}

// findListen prefers the port that the site already names, and skips those that another program or site has.
func (in *installer) findListen(ctx context.Context) (string, error) {
	var ports []string
	if named, err := url.Parse(in.site.Constants["WPTALLY_URL"]); err == nil && named.Port() != "" {
		ports = append(ports, named.Port())
	}
	for offset := range portsToTry {
		ports = append(ports, strconv.Itoa(firstPort+offset))
	}
	for index, port := range ports {
		candidate := in.sidecar
		candidate.listen = "127.0.0.1:" + port
		if in.isTakenByNeighbour(candidate.listen) {
			continue
		}
		if isFree(ctx, candidate.listen) {
			return candidate.listen, nil
		}
		if index == 0 && in.site.Constants["WPTALLY_SECRET"] != "" {
			if _, err := candidate.version(ctx); err == nil {
				return candidate.listen, nil
			}
		}
	}
	return "", fmt.Errorf("the %d ports from %d on are all in use: name another with --listen", portsToTry, firstPort)
}

// isFree says that nothing listens on an address. Whether wptally could is for doctor to say.
func isFree(ctx context.Context, listen string) bool {
	if socket, isSocket := strings.CutPrefix(listen, "unix:"); isSocket {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
		return err != nil || conn.Close() != nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err == nil {
		return listener.Close() == nil
	}
	return !errors.Is(err, syscall.EADDRINUSE)
}

// urlOfListen is the WPTALLY_URL for a listen address. WP_HTTP_BLOCK_EXTERNAL lets only the name localhost through.
func urlOfListen(listen string, blocksRequests bool) string {
	if strings.HasPrefix(listen, "unix:") {
		return listen
	}
	host, port, _ := net.SplitHostPort(listen) // Doctor has checked it.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	if blocksRequests && host == "127.0.0.1" {
		host = "localhost"
	}
	return "http://" + net.JoinHostPort(host, port)
}
