package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"wptally/api/auth"
	"wptally/cmd/wptally/envfile"
)

const settingsHeading = "# The settings of the service and of every command. docs/commands.md lists them all.\n" +
	"# `wptally setup` wrote this file, and keeps your changes to it.\n"

// settingsFile holds the settings as they are to be.
type settingsFile struct {
	envfile.File
	path string
	// before is the file as it was found, with no text if there was none.
	before envfile.File
}

// value returns a setting that may also be given as name_FILE.
func (s *settingsFile) value(name string) (string, error) {
	if path := s.Variables[name+"_FILE"]; path != "" {
		content, err := os.ReadFile(path)
		return strings.TrimRight(string(content), "\r\n"), err
	}
	return s.Variables[name], nil
}

// setGiven also empties the other form of each setting, NAME or NAME_FILE, because serve refuses to have both.
func (s *settingsFile) setGiven(given map[string]string) error {
	values := map[string]string{}
	for name := range given {
		setting := envfile.SettingName(name)
		values[setting], values[setting+"_FILE"] = "", ""
	}
	maps.Copy(values, given)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := s.Set(name, strings.TrimSpace(values[name])); err != nil {
			return err
		}
	}
	return nil
}

// prefix is the site's if the file has none.
func (s *settingsFile) prefix(of site) string {
	return cmp.Or(s.Variables["WPTALLY_TABLE_PREFIX"], s.Variables["WORDPRESS_TABLE_PREFIX"], of.Prefix)
}

func (s *settingsFile) namesTablesOf(of site) bool {
	named, err := s.database()
	return err == nil && named.DBName == of.Database.Name && s.prefix(of) == of.Prefix
}

func (s *settingsFile) isNew() bool     { return s.before.Text == "" }
func (s *settingsFile) isChanged() bool { return s.Text != s.before.Text }

func (in *installer) chooseSettings(ctx context.Context) error {
	if err := in.readSettings(); err != nil {
		return err
	}
	s := &in.settings
	if err := s.setGiven(in.Given); err != nil {
		return err
	}
	if err := errors.Join(in.checkSettingsBelongToSite(), s.setDatabase(in.site.Database)); err != nil {
		return err
	}
	err := errors.Join(
		s.Set("WPTALLY_TABLE_PREFIX", in.site.Prefix),
		s.Set("WPTALLY_USER_TABLE", in.site.Constants["CUSTOM_USER_TABLE"]),
		s.Set("WPTALLY_USER_META_TABLE", in.site.Constants["CUSTOM_USER_META_TABLE"]),
		in.chooseSecret(),
	)
	if in.site.MainSite > 1 {
		err = errors.Join(err, s.Set("WPTALLY_MAIN_SITE", strconv.Itoa(in.site.MainSite)))
	}
	if s.Variables["WPTALLY_STATE_DIR"] == "" {
		err = errors.Join(err, s.Set("WPTALLY_STATE_DIR", filepath.Join(ownPlaces().state, serviceName(s.path))))
	}
	if err != nil {
		return err
	}
	if dir := s.Variables["WPTALLY_STATE_DIR"]; s.isNew() && isWithin(dir, in.Dir) {
		return fmt.Errorf("the web server could serve %s, which may hold the log: "+
			"name a folder outside %s with --state-dir", dir, in.Dir)
	}
	return in.chooseListen(ctx)
}

func (in *installer) readSettings() error {
	if !isRoot() && !filepath.IsAbs(os.Getenv("HOME")) {
		return errors.New("HOME is not set, and setup installs below it")
	}
	earlier := in.findSettings()
	path, err := filepath.Abs(cmp.Or(in.SettingsFile, earlier, ownPlaces().settingsFile()))
	switch {
	case err != nil:
		return err
	case isWithin(path, in.servedFolder()):
		return fmt.Errorf("the web server could serve %s, which will hold the secret: "+
			"name a file outside %s with --config", path, in.servedFolder())
	case isRoot() && !onlyRootCanChange(filepath.Dir(path)):
		return fmt.Errorf("others than root can change the folder of %s: name another file with --config, "+
			"or run setup as the site's owner", path)
	case earlier != "" && !exists(path):
		return fmt.Errorf("this site already has its settings in %s: leave out --config", earlier)
	}
	before, err := envfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	now := envfile.File{Text: cmp.Or(before.Text, settingsHeading), Variables: maps.Clone(before.Variables)}
	in.settings = settingsFile{File: now, path: path, before: before}
	return nil
}

// checkSettingsBelongToSite keeps one site from being given another's secret. A name proves nothing, so the site must
// already know the file's secret or its password.
func (in *installer) checkSettingsBelongToSite() error {
	s := &in.settings
	named, err := s.database()
	if err != nil || named.DBName == "" {
		return err
	}
	secret, err := s.value("WPTALLY_SECRET")
	if err != nil {
		return err
	}
	// Anyone knows an empty password, as of an account that the database knows by its Unix user.
	knowsPassword := named.Passwd == in.site.Database.Password &&
		(named.Passwd != "" || in.owner.mayWriteIn(s.Variables["WPTALLY_STATE_DIR"]))
	isKnown := s.isNew() || secret == "" || knowsPassword || shareSecret(secret, in.site.Constants["WPTALLY_SECRET"])
	if s.namesTablesOf(in.site) && isKnown {
		return nil
	}
	return fmt.Errorf("%s seems to be another site's: its database is %s, with the prefix %s. Give this site a file "+
		"of its own, as in --config %s. If it is this site's, correct its database and password", s.path,
		named.DBName, s.prefix(in.site), filepath.Join(filepath.Dir(s.path), "second.env"))
}

// chooseSecret keeps the settings' secret, or else the site's.
func (in *installer) chooseSecret() error {
	secret, err := in.settings.value("WPTALLY_SECRET")
	if err == nil && secret == "" {
		secret = in.site.Constants["WPTALLY_SECRET"]
		if _, invalid := auth.ParseSecrets(secret); invalid != nil {
			secret = auth.NewSecret()
		}
		err = in.settings.Set("WPTALLY_SECRET", secret)
	}
	return err
}

// shareSecret says that two lists have a secret in common, as they do at each stage of changing it.
func shareSecret(list, other string) bool {
	secrets, _ := auth.ParseSecrets(list) // An invalid list has none.
	others, _ := auth.ParseSecrets(other)
	return slices.ContainsFunc(secrets, func(secret []byte) bool {
		return slices.ContainsFunc(others, func(each []byte) bool { return bytes.Equal(each, secret) })
	})
}

// keepsSettings says that new settings outlive a failure. Once wptally has run, its tables need the same secret.
func (in *installer) keepsSettings() bool { return in.settings.isNew() && in.service.wasStarted }

func (in *installer) planSettings(context.Context) error {
	s := &in.settings
	if !s.isChanged() {
		return nil
	}
	text := "write the settings and the secret to " + s.path
	if !s.isNew() {
		changed := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Variables)), func(name string) bool {
			return s.Variables[name] == s.before.Variables[name]
		})
		text = fmt.Sprintf("set %s in %s", strings.Join(changed, ", "), s.path)
	}
	in.addStep(text, func(context.Context) error {
		var own journal
		in.journal.onUndo(func(ctx context.Context) error {
			if in.keepsSettings() {
				return nil
			}
			return own.rollBack(ctx)
		})
		if err := own.makeFolder(filepath.Dir(s.path), 0o755); err != nil {
			return err
		}
		return own.writeFile(self(), s.path, []byte(s.Text), 0o600)
	})
	return nil
}
