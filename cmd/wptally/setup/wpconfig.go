package setup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const maxWPConfigBytes = 1 << 20

// wpConfig is changed in place. So it keeps its owner, group, mode and labels, and may be a link or a mount.
type wpConfig struct {
	path  string
	owner account
	// changedAt is zero until setup has written it.
	changedAt time.Time
}

// readForChange returns an error if the file could not also be written.
func (c *wpConfig) readForChange() (text string, err error) {
	err = c.use(func(file *os.File, info fs.FileInfo) error {
		content, err := io.ReadAll(file)
		text = string(content)
		if err != nil || isOwnButReadOnly(info) {
			return err
		}
		writable, err := c.reopenToWrite(info)
		if err != nil {
			return err
		}
		return writable.Close()
	})
	return text, err
}

// write makes a file that its owner has made read-only writable for that moment.
func (c *wpConfig) write(text string) error {
	c.changedAt = time.Now()
	return c.use(func(file *os.File, info fs.FileInfo) (err error) {
		if current, err := io.ReadAll(file); err != nil || string(current) == text {
			return err
		}
		if isOwnButReadOnly(info) {
			if err := file.Chmod(info.Mode() | 0o200); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, file.Chmod(info.Mode())) }()
		}
		writable, err := c.reopenToWrite(info)
		if err != nil {
			return err
		}
		defer writable.Close()
		// It is never emptied first, since a visitor may be reading it.
		if _, err := writable.WriteString(text); err != nil {
			return err
		}
		return errors.Join(writable.Truncate(int64(len(text))), writable.Sync())
	})
}

func (c *wpConfig) reopenToWrite(opened fs.FileInfo) (*os.File, error) {
	file, err := os.OpenFile(c.path, os.O_WRONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !os.SameFile(opened, info) {
		return nil, errors.Join(fmt.Errorf("%s was replaced while setup opened it", c.path), file.Close())
	}
	return file, nil
}

// use opens the file as root only if it is root's own, and is sure to be the one in this site's folder.
func (c *wpConfig) use(operations func(*os.File, fs.FileInfo) error) error {
	open := func(flags int, isRight func(fs.FileInfo) bool) error {
		file, err := os.OpenFile(c.path, os.O_RDONLY|syscall.O_NONBLOCK|flags, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil || !info.Mode().IsRegular() || info.Size() > maxWPConfigBytes || !isRight(info) {
			return fmt.Errorf("%s is not an ordinary file of at most %d bytes", c.path, maxWPConfigBytes)
		}
		return operations(file, info)
	}
	isAny := func(fs.FileInfo) bool { return true }
	isOwnedByRoot := func(info fs.FileInfo) bool {
		return info.Mode().IsRegular() && statOf(info).Uid == 0 && statOf(info).Nlink == 1
	}
	if onlyRootCanChange(c.path) {
		return open(0, isAny)
	}
	if info, err := os.Lstat(c.path); err == nil && isOwnedByRoot(info) && onlyRootCanReplace(filepath.Dir(c.path)) {
		return open(syscall.O_NOFOLLOW, isOwnedByRoot)
	}
	return c.owner.do(func() error { return open(0, isAny) })
}

func isOwnButReadOnly(info fs.FileInfo) bool {
	return !isRoot() && int(statOf(info).Uid) == os.Geteuid() && info.Mode()&0o200 == 0
}
