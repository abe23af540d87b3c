package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"wptally/cmd/wptally/envfile"
)

// settingsIn reads a folder's settings files, one for each site. One that cannot be read is left out.
func settingsIn(dir string) []settingsFile {
	names, _ := fs.Glob(os.DirFS(dir), "*.env") // The pattern is valid.
	var files []settingsFile
	for _, name := range names {
		path := filepath.Join(dir, name)
		if file, err := envfile.Read(path); err == nil {
			files = append(files, settingsFile{File: file, path: path, before: file})
		}
	}
	return files
}

// findSettings returns the file that an earlier run gave this site, or "". The default file comes first.
func (in *installer) findSettings() (path string) {
	for _, file := range settingsIn(ownPlaces().settings) {
		secret, _ := file.value("WPTALLY_SECRET") // A secret that cannot be read proves nothing.
		isOwn := file.namesTablesOf(in.site) && shareSecret(secret, in.site.Constants["WPTALLY_SECRET"])
		if isOwn && (path == "" || file.path == ownPlaces().settingsFile()) {
			path = file.path
		}
	}
	return path
}

// neighbours are the settings of this user's other sites.
func (in *installer) neighbours() []settingsFile {
	return slices.DeleteFunc(settingsIn(ownPlaces().settings), func(file settingsFile) bool {
		return realPath(file.path) == realPath(in.settings.path)
	})
}

// isTakenByNeighbour says that another site has the address, even if its wptally is stopped just now.
func (in *installer) isTakenByNeighbour(listen string) bool {
	return slices.ContainsFunc(in.neighbours(), func(file settingsFile) bool {
		return urlOfListen(listenOf(file.Variables), false) == urlOfListen(listen, false)
	})
}
