package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// unit is a service of systemd: the system's for root, and otherwise the user's own.
type unit struct{ name, path, settingsFile string }

var userLine = regexp.MustCompile(`(?m)^\s*User\s*=\s*(\S+)`)

func newUnit(settingsFile string) unit {
	name := serviceName(settingsFile) + ".service"
	return unit{name: name, path: filepath.Join(ownPlaces().units, name), settingsFile: settingsFile}
}

func (u unit) String() string { return u.name }

func (u unit) systemctl(ctx context.Context, args ...string) error {
	if !isRoot() {
		args = append([]string{"--user"}, args...)
	}
	_, err := runTool(ctx, "", "systemctl", args...)
	return err
}

func (u unit) hasManager(ctx context.Context) bool {
	return u.systemctl(ctx, "show-environment") == nil
}
func (u unit) isRunning(ctx context.Context) bool {
	return exists(u.path) && u.systemctl(ctx, "is-active", u.name) == nil
}
func (u unit) start(ctx context.Context) error { return u.systemctl(ctx, "start", u.name) }
func (u unit) stop(ctx context.Context) error  { return u.systemctl(ctx, "stop", u.name) }

func (u unit) logTail(ctx context.Context, lines int) string {
	which := "--user-unit="
	if isRoot() {
		which = "--unit="
	}
	log, err := runTool(ctx, "", "journalctl", which+u.name, "--lines="+strconv.Itoa(lines), "--output=cat")
	if err != nil {
		return err.Error()
	}
	return printable(log)
}

// user returns whom the service runs as. A unit that exists keeps its own, who owns its state folder.
func (u unit) user(siteOwner account) (account, error) {
	text, err := os.ReadFile(u.path)
	switch {
	case os.IsNotExist(err):
		return siteOwner, nil
	case err != nil:
		return account{}, err
	case !strings.Contains(string(text), escapeSpecifiers(u.settingsFile)):
		return account{}, fmt.Errorf("%s does not read %s: name its settings file with --config, "+
			"or for a second site a file of another name", u.path, u.settingsFile)
	case !isRoot():
		return siteOwner, nil
	}
	named := userLine.FindSubmatch(text)
	if named == nil {
		return account{}, fmt.Errorf("%s runs wptally as root: give it a User= line, or remove it", u.path)
	}
	return lookUpAccount(string(named[1]), 0)
}

func (in *installer) planUnit(ctx context.Context, u unit) error {
	text, err := unitText(unitValues{
		Program: ownPlaces().program(), SettingsFile: u.settingsFile, User: in.service.user,
		StateDir: in.settings.Variables["WPTALLY_STATE_DIR"], SocketDir: socketFolder(in.sidecar.listen),
	})
	if err != nil {
		return err
	}
	current, err := os.ReadFile(u.path)
	isMissing, isFromSetup := err != nil, strings.HasPrefix(string(current), unitHeading)
	if isMissing || isFromSetup && string(current) != text {
		in.service.isOutdated = true
		in.addStep("write "+u.path, func(ctx context.Context) error {
			in.journal.onUndo(func(ctx context.Context) error { return u.systemctl(ctx, "daemon-reload") })
			if err := in.journal.makeFolder(filepath.Dir(u.path), 0o755); err != nil {
				return err
			}
			if err := in.journal.writeFile(self(), u.path, []byte(text), 0o644); err != nil {
				return err
			}
			return u.systemctl(ctx, "daemon-reload")
		})
	}
	if isMissing || u.systemctl(ctx, "is-enabled", u.name) != nil {
		in.addStep("have systemd start "+u.name+" at boot", func(ctx context.Context) error {
			in.journal.onUndo(func(ctx context.Context) error { return u.systemctl(ctx, "disable", u.name) })
			return u.systemctl(ctx, "enable", u.name)
		})
	}
	if !isRoot() {
		in.planLinger(ctx)
	}
	return nil
}

// planLinger keeps a user's services running while the user is logged out.
func (in *installer) planLinger(ctx context.Context) {
	name := in.owner.name
	state, _ := runTool(ctx, "", "loginctl", "show-user", name, "--property=Linger")
	if strings.Contains(state, "=yes") {
		return
	}
	in.addStep("ask systemd to keep "+name+"'s services running after logout", func(ctx context.Context) error {
		if _, err := runTool(ctx, "", "loginctl", "--no-ask-password", "enable-linger", name); err != nil {
			in.askByHand("wptally will stop when you log out: %s.\nHave an administrator run:\n%s",
				err, indent("loginctl enable-linger "+shellQuote(name)))
			return ctx.Err()
		}
		in.journal.onUndo(func(ctx context.Context) error {
			_, err := runTool(ctx, "", "loginctl", "--no-ask-password", "disable-linger", name)
			return err
		})
		return nil
	})
}
