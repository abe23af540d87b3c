package setup

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"

	"wptally/cmd/wptally/envfile"
)

// Start is `wptally start`: it runs wptally in the background unless it does, and waits until it is ready.
// The flags are for serve.
func Start(ctx context.Context, settingsFile string, given map[string]string, out io.Writer, flags ...string) error {
	b, err := backgroundOf(settingsFile, given)
	if err != nil {
		return err
	}
	b.serveFlags = flags
	listen := listenOf(b.variables)
	if b.isRunning(ctx) {
		fmt.Fprintln(out, "wptally already runs, and logs to", b.logFile)
		return nil
	}
	if !isFree(ctx, listen) {
		return fmt.Errorf("something already listens on %s: if it is wptally, systemd or you started it", listen)
	}
	if dir := socketFolder(listen); dir != "" { // A folder in /run is gone after a reboot.
		if err := new(journal).makeFolderFor(b.user, dir, 0o755); err != nil {
			return err
		}
	}
	if err := b.start(ctx); err != nil {
		return err
	}
	remind := func(text string) { fmt.Fprintln(out, text) }
	if err := (sidecar{listen: listen}).awaitReady(ctx, b, remind); err != nil {
		return err
	}
	fmt.Fprintln(out, "wptally is ready, and logs to", b.logFile)
	return nil
}

// Stop is `wptally stop`.
func Stop(ctx context.Context, settingsFile string, given map[string]string, out io.Writer) error {
	b, err := backgroundOf(settingsFile, given)
	if err != nil {
		return err
	}
	if !b.isRunning(ctx) {
		fmt.Fprintln(out, "No wptally runs in the background. One that systemd runs is stopped with systemctl.")
	}
	return b.stop(ctx)
}

func backgroundOf(settingsFile string, given map[string]string) (background, error) {
	path, err := filepath.Abs(settingsFile)
	if err != nil {
		return background{}, err
	}
	settings, err := envfile.Read(path)
	if err != nil {
		return background{}, err
	}
	for name := range given { // serve refuses to have both forms of a setting.
		maps.DeleteFunc(settings.Variables, func(stored, _ string) bool {
			return envfile.SettingName(stored) == envfile.SettingName(name)
		})
	}
	maps.Copy(settings.Variables, given)
	program, err := ownProgram()
	if err != nil {
		return background{}, err
	}
	b, err := newBackground(path, settings.Variables, self())
	b.program = program
	if err == nil && isRoot() && b.user.credential == nil {
		err = fmt.Errorf("wptally runs as the owner of its state folder, and %s is missing: run `wptally setup`",
			settings.Variables["WPTALLY_STATE_DIR"])
	}
	return b, err
}
