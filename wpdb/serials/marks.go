package serials

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"wptally/wpdb"
)

// installID is made by the migration. It keeps apart the sites, and the fresh installs, that share a state folder.
var installID = wpdb.Setting[string]{Name: "install_id"}

// A mark has a fixed width, so that one write in place replaces it.
const markFormat = "%020d\n"

// marks is the highest live number of each counter, kept where restoring the database does not reach: one small file
// each, in stateDir/<install id>/<counter key>. Processes may share the folder, because each access locks the file and
// a mark only rises. Files are opened afresh each time, so that one which was removed or replaced is noticed.
type marks struct {
	db       *wpdb.DB
	stateDir string
	known    atomic.Pointer[string] // what folder returned
}

func (m *marks) folder(ctx context.Context) (string, error) {
	if known := m.known.Load(); known != nil {
		return *known, nil
	}
	id, err := installID.Load(ctx, m.db)
	if err != nil {
		return "", err
	}
	if !validKey.MatchString(id) {
		return "", &wpdb.Fault{
			Problem: "the row install_id of " + m.db.Prefix() + "tally_settings is missing or damaged",
			Fix:     "restore that table, or set the row's value to the name of this site's folder in " + m.stateDir + ", in double quotes",
		}
	}
	folder := filepath.Join(m.stateDir, id)
	m.known.Store(&folder)
	return folder, nil
}

// read returns a counter's mark, or 0 if it has none. It creates nothing, so any user may run a command that calls it.
func (m *marks) read(ctx context.Context, key string) (int64, error) {
	folder, err := m.folder(ctx)
	if err != nil {
		return 0, err
	}
	file, err := os.Open(filepath.Join(folder, key))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, m.unusable(err)
	}
	defer file.Close()
	mark, _, err := m.lockAndRead(file, syscall.LOCK_SH)
	return mark, err
}

// advance raises a counter's mark to a committed number, and returns the mark, which may be higher. It does not wait
// for the disk: the write outlives the process, and after a power cut Start renews the marks from the database.
func (m *marks) advance(ctx context.Context, key string, number int64) (int64, error) {
	folder, err := m.folder(ctx)
	if err != nil {
		return 0, err
	}
	open := func() (*os.File, error) { return os.OpenFile(filepath.Join(folder, key), os.O_RDWR|os.O_CREATE, 0o600) }
	file, err := open()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(folder, 0o700); err == nil {
			file, err = open()
		}
	}
	if err != nil {
		return 0, m.unusable(err)
	}
	defer file.Close()
	mark, isEmpty, err := m.lockAndRead(file, syscall.LOCK_EX)
	// Even 0 is written, so that a full disk shows before the first number is taken.
	if err != nil || mark >= number && !isEmpty {
		return mark, err
	}
	if _, err := file.WriteAt(fmt.Appendf(nil, markFormat, number), 0); err != nil {
		return 0, m.unusable(err)
	}
	return number, nil
}

// lockAndRead holds its lock until the file is closed.
func (m *marks) lockAndRead(file *os.File, lock int) (mark int64, isEmpty bool, err error) {
	if err := syscall.Flock(int(file.Fd()), lock); err != nil {
		return 0, false, m.unusable(err)
	}
	var content [22]byte // One more than a mark, to notice a longer file.
	length, err := file.ReadAt(content[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, false, m.unusable(err)
	} else if length == 0 {
		return 0, true, nil
	}
	mark, err = strconv.ParseInt(strings.TrimSpace(string(content[:length])), 10, 64)
	if err != nil || length == len(content) {
		return 0, false, &wpdb.Fault{
			Problem: file.Name() + " should hold the highest serial issued, and holds something else",
			Fix:     "write that number into it, or delete it if the database has not been restored from a backup",
		}
	}
	return mark, false, nil
}

// probe checks that marks could be written, and leaves nothing behind: its caller may not be the user that serves.
func (m *marks) probe() error {
	dir := m.stateDir
	if known := m.known.Load(); known != nil {
		dir = *known
	}
	for {
		file, err := os.CreateTemp(dir, ".probe-")
		if err == nil {
			return errors.Join(file.Close(), os.Remove(file.Name()))
		}
		// A folder that is missing can be made if its parent can be written to.
		if _, statErr := os.Lstat(dir); !errors.Is(statErr, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			return m.unusable(err)
		}
		dir = filepath.Dir(dir)
	}
}

func (m *marks) unusable(cause error) error {
	return &wpdb.Fault{
		Problem: fmt.Sprintf("the state folder %s cannot hold the highest serials issued: %v", m.stateDir, cause),
		Fix:     "set WPTALLY_STATE_DIR to a folder that wptally's user may write to and that outlives a restart",
	}
}
