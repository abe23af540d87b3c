package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Whoever can change a folder can put a link in it that sends a write elsewhere, also between a check and the write. So
// root writes only along paths that root alone controls, and acts as the site's owner everywhere else.

const maxLinks = 40

// onlyRootCanChange is about what an absolute path leads to. The path need not exist.
func onlyRootCanChange(path string) bool {
	current, rest := "/", strings.Split(path, "/")
	isShared := false
	for links := 0; len(rest) > 0; {
		next := filepath.Join(current, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(next)
		switch {
		case os.IsNotExist(err):
			return !isShared
		case err != nil || statOf(info).Uid != 0:
			return false
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := os.Readlink(next)
			if links++; err != nil || links > maxLinks {
				return false
			}
			if filepath.IsAbs(target) {
				current = "/"
			}
			rest = append(strings.Split(target, "/"), rest...)
		default:
			// In a sticky folder such as /tmp, others can add names but cannot replace root's.
			isShared = info.Mode()&0o022 != 0 // An ACL that lets another user write shows as the group's bit.
			if isShared && info.Mode()&fs.ModeSticky == 0 {
				return false
			}
			current = next
		}
	}
	return !isShared
}

// onlyRootCanReplace says that no one else can put anything in the place of a folder, whoever owns the folder itself.
func onlyRootCanReplace(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && onlyRootCanChange(filepath.Dir(dir))
}

// writerIn returns who writes in a folder that the site's PHP has named, and which may so be any folder.
func (in *installer) writerIn(dir string) account {
	if onlyRootCanChange(dir) && isWithin(dir, in.Dir) {
		return self()
	}
	return in.owner
}

// isWithin says that path is dir or below it, once the links in both are followed.
func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(realPath(dir), realPath(path))
	return err == nil && filepath.IsLocal(relative)
}

// realPath follows the links in as much of an absolute path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func statOf(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }
