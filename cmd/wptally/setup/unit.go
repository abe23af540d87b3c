package setup

import (
	_ "embed" // for the template
	"fmt"
	"strings"
	"text/template"
	"unicode"
)

// unitHeading marks a unit that setup may rewrite. Any other is its owner's, and stays as it is.
const unitHeading = "# Written by `wptally setup`, which may replace it. Make your changes with `systemctl edit`.\n"

//go:embed unit.tmpl
var unitSource string

var unitTemplate = template.Must(template.New("unit").Parse(unitSource))

type unitValues struct {
	Program, SettingsFile, StateDir, SocketDir string
	// User has no credential in a user's own unit.
	User account
}

func unitText(v unitValues) (string, error) {
	isSpecial := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`\"'$*?[`, r) }
	for _, text := range []string{v.Program, v.SettingsFile, v.StateDir, v.SocketDir, v.User.name} {
		if strings.ContainsFunc(text, isSpecial) {
			return "", fmt.Errorf("a systemd unit cannot name %q: choose a plainer path, or give --no-service", text)
		}
	}
	quote := func(path string) string {
		if strings.Contains(path, " ") {
			path = `"` + path + `"`
		}
		return escapeSpecifiers(path)
	}
	fields := map[string]any{
		"Program": quote(v.Program), "SettingsFile": escapeSpecifiers(v.SettingsFile), "Writable": quote(v.StateDir),
	}
	if credential := v.User.credential; credential != nil {
		fields["System"], fields["User"], fields["Group"] = true, escapeSpecifiers(v.User.name), credential.Gid
	}
	// /run is emptied at each boot. systemd gets only our own folders there, because it deletes them at each stop.
	if dir := strings.TrimPrefix(v.SocketDir, "/var"); strings.HasPrefix(dir, "/run/wptally") {
		fields["RuntimeDirectory"] = quote(strings.TrimPrefix(dir, "/run/"))
	} else if v.SocketDir != "" {
		fields["Writable"] = quote(v.StateDir) + " " + quote(v.SocketDir)
	}
	text := new(strings.Builder)
	err := unitTemplate.Execute(text, fields)
	return unitHeading + text.String(), err
}

func escapeSpecifiers(text string) string { return strings.ReplaceAll(text, "%", "%%") }
