// Package envfile reads and changes the settings file, whose lines mean what they mean in systemd's EnvironmentFile.
package envfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// assignment matches NAME='value', NAME="value" and NAME=value. A $ is an ordinary character.
	assignment = regexp.MustCompile(`^(\w+)\s*=\s*(?:'([^']*)'|"((?:[^"\\]|\\.)*)"|([^'"\\]*))$`)
	// unescape removes the backslashes that systemd, or a shell, removes between double quotes.
	unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")
	escape   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`")
)

// File is the text of a settings file, and the variables in it.
type File struct {
	Text      string
	Variables map[string]string
}

// SettingName is the same for NAME and NAME_FILE, which are two forms of one setting.
func SettingName(variable string) string { return strings.TrimSuffix(variable, "_FILE") }

// Read returns an empty File with any error.
func Read(path string) (File, error) {
	empty := File{Variables: map[string]string{}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return empty, fmt.Errorf("this user may not read the settings file %s: run the command with sudo", path)
	}
	if err != nil {
		return empty, fmt.Errorf("the settings file was not read: %w", err)
	}
	variables := map[string]string{}
	for index, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line[0] == ';' {
			continue
		}
		match := assignment.FindStringSubmatch(line)
		if match == nil { // The line is not quoted, because it may hold a secret.
			return empty, fmt.Errorf("line %d of the settings file %s must be NAME='value' or a # comment",
				index+1, path)
		}
		variables[match[1]] = match[2] + unescape.Replace(match[3]) + match[4]
	}
	return File{Text: string(text), Variables: variables}, nil
}

// Set changes a variable's line, or adds one. All other lines stay as they are.
func (f *File) Set(name, value string) error {
	if f.Variables[name] == value {
		return nil
	}
	if strings.ContainsFunc(value, unicode.IsControl) || !utf8.ValidString(value) {
		return fmt.Errorf("the settings file cannot hold %s: it has a control character, or is not UTF-8", name)
	}
	line := name + "='" + value + "'"
	if strings.Contains(value, "'") {
		line = name + `="` + escape.Replace(value) + `"`
	}
	lines := strings.Split(f.Text, "\n")
	for i, old := range lines {
		if match := assignment.FindStringSubmatch(strings.TrimSpace(old)); match != nil && match[1] == name {
			lines[i] = line + old[len(strings.TrimSuffix(old, "\r")):]
		}
	}
	switch _, isSet := f.Variables[name]; {
	case isSet:
		f.Text = strings.Join(lines, "\n")
	case f.Text == "" || strings.HasSuffix(f.Text, "\n"):
		f.Text += line + "\n"
	default:
		f.Text += "\n" + line + "\n"
	}
	f.Variables[name] = value
	return nil
}
