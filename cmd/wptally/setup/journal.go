package setup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// errKeepRest is from an undo without which the earlier changes are still needed.
var errKeepRest = errors.New("the earlier changes stay")

// journal knows how to undo each change that has been made.
type journal struct {
	undos []func(context.Context) error
	// cleanups remove what was kept only for undoing.
	cleanups    []func() error
	isCommitted bool
}

func (j *journal) onUndo(undo func(context.Context) error) { j.undos = append(j.undos, undo) }

// afterUndo runs last, when every file is back.
func (j *journal) afterUndo(undo func(context.Context) error) {
	j.undos = slices.Insert(j.undos, 0, undo)
}

func (j *journal) rollBack(ctx context.Context) (err error) {
	for _, undo := range slices.Backward(j.undos) {
		if err = errors.Join(err, undo(ctx)); errors.Is(err, errKeepRest) {
			break
		}
	}
	return err
}

// commit keeps the changes made so far.
func (j *journal) commit() (err error) {
	for _, cleanup := range j.cleanups {
		err = errors.Join(err, cleanup())
	}
	*j = journal{isCommitted: true}
	return err
}

// writeFile makes or replaces a file in one move. One that exists keeps its owner and mode.
func (j *journal) writeFile(writer account, path string, content []byte, mode fs.FileMode) error {
	return writer.do(func() error {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		undo := func() error { return os.Remove(path) }
		old, err := os.ReadFile(path)
		if err == nil {
			undo = func() error { return replaceFile(path, old, mode) }
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := replaceFile(path, content, mode); err != nil {
			return err
		}
		j.onUndo(func(context.Context) error { return writer.do(undo) })
		return nil
	})
}

// makeFolder also makes the missing folders above path.
func (j *journal) makeFolder(path string, mode fs.FileMode) error {
	if exists(path) {
		return nil
	}
	if err := j.makeFolder(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(path, mode); err != nil {
		return err
	}
	j.onUndo(func(context.Context) error {
		if err := os.Remove(path); !errors.Is(err, syscall.ENOTEMPTY) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil // What the service put there may tell why it failed, or which serials it issued.
	})
	return nil
}

// makeFolderFor makes a folder that user owns. Root makes it only where no one else could swap it for a link.
func (j *journal) makeFolderFor(user account, dir string, mode fs.FileMode) error {
	switch {
	case user.credential == nil || exists(dir):
		return j.makeFolder(dir, mode)
	case onlyRootCanChange(dir):
		if err := j.makeFolder(dir, mode); err != nil {
			return err
		}
		return os.Lchown(dir, int(user.credential.Uid), int(user.credential.Gid))
	}
	j.onUndo(func(context.Context) error {
		_ = user.do(func() error { return os.Remove(dir) }) // It stays if the service has put files in it.
		return nil
	})
	return user.do(func() error { return os.MkdirAll(dir, mode) })
}

func replaceFile(path string, content []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".wptally-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if old, statErr := os.Stat(path); statErr == nil {
		mode = old.Mode().Perm()
		if isRoot() {
			err = file.Chown(int(statOf(old).Uid), int(statOf(old).Gid))
		}
	}
	_, writeErr := file.Write(content)
	if err := errors.Join(err, writeErr, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
