package site

import (
	"bytes"
	"cmp"
	"embed"
	"os"
	"os/exec"
	"strings"
	"text/template"

	"wptally/cmd/wptally/proxyblock"
	"wptally/wpdb/wpdbtest/daemon"
)

//go:embed files
var files embed.FS

var configs = template.Must(template.ParseFS(files, "files/*.conf"))

func (s *Site) startRedis() error {
	if !s.options.ObjectCache {
		return nil
	}
	socket := s.path("redis.sock")
	_, err := s.launch("redis-server", daemon.Listening("unix", socket),
		"--port", "0", "--unixsocket", socket, "--save", "", "--dir", s.Dir)
	return err
}

func (s *Site) startPHP() error {
	if err := s.writeConfig("php-fpm.conf"); err != nil {
		return err
	}
	// Debian names the program after PHP's version.
	version, err := exec.Command("php", "-n", "-r", "echo PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION;").Output()
	if err != nil {
		return err
	}
	name := "php-fpm" + string(version)
	if _, err := daemon.Find(name); err != nil {
		name = "php-fpm"
	}
	s.fpm, err = s.launch(name, daemon.Listening("unix", s.path("php-fpm.sock")),
		"--nodaemonize", "--allow-to-run-as-root", "--fpm-config", s.path("php-fpm.conf"), "-d", "opcache.enable=1")
	return err
}

func (s *Site) startNginx() error {
	if err := s.writeConfig("nginx.conf"); err != nil {
		return err
	}
	_, err := s.launch("nginx", daemon.Listening("tcp", s.host()), "-p", s.Dir, "-c", s.path("nginx.conf"))
	return err
}

func (s *Site) host() string {
	host, _, _ := strings.Cut(strings.TrimPrefix(s.URL, "http://"), "/")
	return host
}

// launch starts a server that Close ends.
func (s *Site) launch(name string, ready func() error, args ...string) (*daemon.Process, error) {
	program, err := daemon.Find(name)
	if err != nil {
		return nil, err
	}
	process, err := daemon.Start(exec.Command(program, args...), s.path(name+".log"))
	if err != nil {
		return nil, err
	}
	s.onClose(process.Kill)
	return process, process.Await(ready)
}

func (s *Site) writeConfig(name string) error {
	proxy, err := proxyblock.For(s.Sidecar.Addr, "/tally")
	if err != nil {
		return err
	}
	var config bytes.Buffer
	err = configs.ExecuteTemplate(&config, name, map[string]any{
		"Dir":       s.Dir,
		"Root":      os.Geteuid() == 0,
		"Addr":      s.host(),
		"Proxy":     proxy,
		"Workers":   cmp.Or(s.options.Workers, 4),
		"PageCache": s.options.PageCache,
		"Network":   s.options.Network == SubDirectories,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(s.path(name), config.Bytes(), 0o600)
}
