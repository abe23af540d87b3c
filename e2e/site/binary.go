package site

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

var built = sync.OnceValues(build)

// Binary builds wptally from this source tree, once per process, and returns its path.
func Binary() (string, error) { return built() }

// SourceDir is the root of the source tree that holds the working directory.
func SourceDir() (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	return filepath.Dir(strings.TrimSpace(string(goMod))), err
}

func build() (string, error) {
	root, err := SourceDir()
	if err != nil {
		return "", err
	}
	// go test reuses a result until a file or folder that the test read changes, so read the product's.
	for _, dir := range []string{"cmd", "api", "hooks", "jobs", "wpdb"} {
		_ = filepath.WalkDir(filepath.Join(root, dir), func(string, fs.DirEntry, error) error { return nil })
	}

	// A fixed place lets go build skip an up-to-date binary. Test packages take turns at it.
	dir := filepath.Join(root, "bin", "e2e")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	program := filepath.Join(dir, "wptally")
	if output, err := exec.Command("go", "build", "-o", program, "wptally/cmd/wptally").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build wptally: %w\n%s", err, output)
	}
	return program, nil
}
