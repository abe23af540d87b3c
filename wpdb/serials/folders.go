package serials

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// Sites may share a state folder, and a staging copy has the live site's install id. So each site writes only to two
// folders of its own:
//
//	<install id>/database.<hash of the database's name and table prefix>/home.<hash of the home option>/
//	<install id>/database.<the same>/server.<hash of the server's host name, port and data folder>/
//
// A restored site still finds one of them, even if its home or its server has changed. A copy finds neither.
//
// A site that has moved looks just like a copy. So both start from the numbers of the site that they came from, and
// neither ever writes to its folders.

// databaseHistory names the "database." folders that the site was served with. It travels with a backup or a copy.
// An empty name is the install's folder itself, where schema version 7 kept its numbers.
type databaseHistory struct {
	Current  string `json:"current"`
	Previous string `json:"previous"`
}

var history = wpdb.Setting[databaseHistory]{Name: "serials.database_folders"}

// siteFolders are one site's folders in the state folder.
type siteFolders struct {
	stateDir                        string
	install, database, home, server string
}

func findFolders(ctx context.Context, db *wp.DB, stateDir string) (siteFolders, error) {
	install, err := wpdb.InstallID.Load(ctx, db)
	if err != nil {
		return siteFolders{}, err
	}
	if !validKey.MatchString(install) {
		return siteFolders{}, &wpdb.Fault{
			Problem: "the row install_id of " + db.Prefix() + "tally_settings is missing or damaged",
			Fix: "restore that table, or set the row's value to the name of this site's folder in " + stateDir +
				", in double quotes",
		}
	}
	type names struct{ database, home, host, port, dataDir string }
	fields := func(n *names) []any { return []any{&n.database, &n.home, &n.host, &n.port, &n.dataDir} }
	found, err := wpdb.Select(ctx, db, fields, `SELECT DATABASE(),
		COALESCE((SELECT option_value FROM {options} WHERE option_name = 'home' LIMIT 1), ''),
		@@hostname, @@port, @@datadir`)
	if err != nil {
		return siteFolders{}, err
	}
	n := found[0]
	return siteFolders{
		stateDir: stateDir,
		install:  install,
		database: folderName("database", n.database, db.Prefix()),
		home:     folderName("home", n.home),
		server:   folderName("server", n.host, n.port, n.dataDir),
	}, nil
}

// validFileName matches what fileName returns. A key has no dot.
var validFileName = regexp.MustCompile(`^` + keyPattern + `(\.[0-9]{4})?$`)

// fileName is the counter's key, and for a year's series a dot and the year.
func fileName(key string, year int) string {
	if year == 0 {
		return key
	}
	return key + "." + strconv.Itoa(year)
}

// yearsWithFiles returns the years of a counter that have a file, once for each of the folders.
type yearsWithFiles func(key string) ([]int, error)

// listYears lists the folders once, when it is first asked. They have a file for each counter, so one listing for each
// counter would be quadratic.
func listYears(folders []string) yearsWithFiles {
	list := sync.OnceValues(func() (map[string][]int, error) {
		byKey := map[string][]int{}
		for _, folder := range folders {
			names, err := fs.Glob(os.DirFS(folder), "*.[1-9][0-9][0-9][0-9]")
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				key, digits, _ := strings.Cut(name, ".")
				if year, err := strconv.Atoi(digits); err == nil {
					byKey[key] = append(byKey[key], year)
				}
			}
		}
		return byKey, nil
	})
	return func(key string) ([]int, error) {
		byKey, err := list()
		return slices.Clone(byKey[key]), err
	}
}

// folderName has a dot, which no counter's key has.
func folderName(kind string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return kind + "." + hex.EncodeToString(sum[:8])
}

// own returns the folders that the site writes to.
func (f siteFolders) own() []string {
	parent := filepath.Join(f.stateDir, f.install, f.database)
	return []string{filepath.Join(parent, f.home), filepath.Join(parent, f.server)}
}

// inherited returns the folders of the site that this one came from, until Start has copied their numbers.
func (f siteFolders) inherited(past databaseHistory) ([]string, error) {
	ofDatabase := func(name string) string {
		if name == "" {
			return f.install
		}
		return path.Join(f.install, name, "*")
	}
	var patterns []string
	if past.Current != f.database {
		patterns = append(patterns, ofDatabase(past.Current))
	}
	if !slices.ContainsFunc(f.own(), exists) {
		// A backup from before wptally's first start gets a new install id.
		patterns = append(patterns, path.Join("*", f.database, f.home))
		if past.Current == f.database {
			// Both home and server are new, or another instance was the first to notice a move.
			patterns = append(patterns, ofDatabase(past.Current), ofDatabase(past.Previous))
		}
	}
	var folders []string
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(cmp.Or(f.stateDir, ".")), pattern)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			folders = append(folders, filepath.Join(f.stateDir, match))
		}
	}
	return folders, nil
}

func exists(folder string) bool {
	_, err := os.Stat(folder)
	return err == nil
}

// inherit copies the numbers of the site that this one came from, also those of counters that its database lacks.
func (s *Store) inherit(ctx context.Context, f siteFolders) error {
	past, err := history.Load(ctx, s.db)
	if err != nil {
		return err
	}
	sources, err := f.inherited(past)
	if err != nil {
		return err
	}
	// All are read before any is written, because a site that has a folder of its own does not look for them again.
	numbers, err := readAllHighest(sources)
	if err != nil {
		return err
	}
	for _, folder := range f.own() {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return unusable(folder, err)
		}
		if err := checkWritable(folder); err != nil {
			return err
		}
	}
	for name, number := range numbers {
		if _, err := raiseHighest(f.own(), name, number); err != nil {
			return err
		}
	}
	if past.Current == f.database {
		return nil
	}
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		return history.Save(ctx, tx, databaseHistory{Current: f.database, Previous: past.Current})
	})
}
