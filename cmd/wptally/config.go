package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"wptally/cmd/wptally/envfile"
	"wptally/cmd/wptally/setup"
)

// defaultConfigFile is replaced by tests.
var defaultConfigFile = setup.DefaultSettingsFile()

// loadConfigFile adds a settings file's variables to the environment, except those that a flag or a variable gives.
// Without a path it reads the default file, which need not exist.
func loadConfigFile(path string, command *kong.Context) error {
	given := givenSettings(command)
	if path == "" && (given["WPTALLY_DSN"] || given["WORDPRESS_DB_NAME"]) {
		return nil // The command may be for another site, which must not get this site's prefix, ports or secrets.
	}
	file, err := envfile.Read(cmp.Or(path, defaultConfigFile))
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for name, value := range file.Variables {
		if !given[envfile.SettingName(name)] {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}

// givenSettings returns the settings that the environment or the command line has.
func givenSettings(command *kong.Context) map[string]bool {
	given := map[string]bool{}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		given[envfile.SettingName(name)] = true
	}
	for _, argument := range command.Path {
		if argument.Flag != nil && len(argument.Flag.Envs) > 0 {
			given[envfile.SettingName(argument.Flag.Envs[0])] = true
		}
	}
	return given
}

// givenValues returns those of wptally's own settings, with their values.
func givenValues(command *kong.Context) map[string]string {
	values := map[string]string{}
	for _, flag := range command.Model.Flags {
		if len(flag.Envs) == 0 || flag.Name == "config" || flag.Name == "site" {
			continue
		}
		isTyped := slices.ContainsFunc(command.Path, func(argument *kong.Path) bool { return argument.Flag == flag })
		if !isTyped && os.Getenv(flag.Envs[0]) == "" {
			continue
		}
		value := fmt.Sprint(flag.Target.Interface())
		if path := strings.TrimSpace(value); flag.PlaceHolder == "PATH" && path != "" {
			value = kong.ExpandPath(path) // The service runs in another folder.
		}
		values[flag.Envs[0]] = value
	}
	return values
}
