package daemon

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"sync"
	"time"
)

// Ports come from below the kernel's ephemeral range, so that no outgoing
// connection takes a server's port while that server restarts.
const firstPort, portCount = 10000, 22000

var handedOut sync.Map

// FreeAddr returns a loopback host:port that nothing listens on.
func FreeAddr() (string, error) {
	for range 100 {
		addr := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(portCount))
		if _, taken := handedOut.LoadOrStore(addr, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", addr); err == nil {
			return addr, listener.Close()
		}
	}
	return "", errors.New("found no free port on 127.0.0.1")
}

// Listening is a readiness check for Await: something accepts connections at addr.
func Listening(network, addr string) func() error {
	return func() error {
		conn, err := net.DialTimeout(network, addr, time.Second)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Find locates a program on PATH or in /usr/sbin, which only root has on PATH.
func Find(name string) (string, error) {
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: run `make setup`", name)
}
