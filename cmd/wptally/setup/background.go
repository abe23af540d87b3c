package setup

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// maxLogBytes is the size from which a start sets the log aside, in place of the one before.
const maxLogBytes = 10 << 20

// background runs wptally where there is no systemd. The process inherits a lock on the file that holds its id, so the
// id is that of a running wptally exactly while the file is locked.
type background struct {
	program    string
	serveFlags []string
	variables  map[string]string
	user       account
	// pidFile and logFile are in the state folder, so only user may touch them.
	pidFile, logFile string
}

// newBackground runs as the owner of the state folder, or as newUser while there is none.
func newBackground(settingsFile string, variables map[string]string, newUser account) (background, error) {
	dir := variables["WPTALLY_STATE_DIR"]
	if !filepath.IsAbs(dir) {
		return background{}, fmt.Errorf("WPTALLY_STATE_DIR in %s must be a folder's full path", settingsFile)
	}
	// Two sites may share a state folder.
	name := filepath.Join(dir, fmt.Sprintf("serve-%08x", crc32.ChecksumIEEE([]byte(realPath(settingsFile)))))
	b := background{
		program: ownPlaces().program(), variables: variables, user: newUser,
		pidFile: name + ".pid", logFile: name + ".log",
	}
	info, err := os.Lstat(dir)
	if !isRoot() || err != nil {
		return b, nil
	}
	if b.user, err = lookUpAccount(fmt.Sprint(statOf(info).Uid), statOf(info).Gid); err != nil {
		return b, fmt.Errorf("wptally runs as the owner of its state folder, so give %s to a user other than root", dir)
	}
	return b, nil
}

func (b background) String() string { return "wptally in the background" }

// lock returns nil and no error if wptally runs.
func (b background) lock(flags int) (file *os.File, err error) {
	err = b.user.do(func() error {
		file, err = os.OpenFile(b.pidFile, os.O_RDWR|flags, 0o600)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return file, nil
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = nil
	}
	return nil, errors.Join(err, file.Close())
}

func (b background) isRunning(context.Context) bool {
	file, err := b.lock(0)
	if file != nil {
		_ = file.Close() // Nothing was written.
	}
	return file == nil && err == nil
}

func (b background) start(context.Context) error {
	pidFile, err := b.lock(os.O_CREATE)
	if pidFile == nil {
		return err
	}
	defer pidFile.Close()
	var log *os.File
	err = b.user.do(func() error {
		if info, err := os.Stat(b.logFile); err == nil && info.Size() > maxLogBytes {
			if err := os.Rename(b.logFile, b.logFile+".old"); err != nil {
				return err
			}
		}
		log, err = os.OpenFile(b.logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		return err
	})
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := b.user.applyTo(exec.Command(b.program), environmentOf(b.variables))
	cmd.Args = append([]string{"wptally", "serve"}, b.serveFlags...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{pidFile}
	if err := errors.Join(pidFile.Truncate(0), cmd.Start()); err != nil {
		return err
	}
	_, err = fmt.Fprintln(pidFile, cmd.Process.Pid)
	return errors.Join(err, cmd.Process.Release())
}

func (b background) stop(ctx context.Context) error {
	if !b.isRunning(ctx) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	pid, err := strconv.Atoi(strings.TrimSpace(b.readEnd(b.pidFile)))
	if err != nil || pid <= 1 {
		return fmt.Errorf("%s holds no process id", b.pidFile)
	}
	// The signal is sent as the user who could have written any id there.
	kill := b.user.applyTo(exec.CommandContext(ctx, "/bin/sh", "-c", `kill "$0"`, strconv.Itoa(pid)), nil)
	if output, err := kill.CombinedOutput(); err != nil && b.isRunning(ctx) {
		return fmt.Errorf("stop process %d: %w: %s", pid, err, output)
	}
	for b.isRunning(ctx) {
		select {
		case <-ctx.Done():
			return fmt.Errorf("process %d has not ended: %w", pid, ctx.Err())
		case <-time.After(readyRetry):
		}
	}
	return nil
}

func (b background) logTail(_ context.Context, count int) string {
	lines := strings.Split(strings.TrimSpace(printable(b.readEnd(b.logFile))), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// readEnd returns a file's last maxOutput bytes, or why not.
func (b background) readEnd(path string) string {
	var end []byte
	err := b.user.do(func() error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, _ = file.Seek(-maxOutput, io.SeekEnd) // A shorter file is read from its start.
		end, err = io.ReadAll(io.LimitReader(file, maxOutput))
		return err
	})
	if err != nil {
		return err.Error()
	}
	return string(end)
}
