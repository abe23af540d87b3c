package setup

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
)

// runDoctor tries the settings before anything is changed. It runs as the service will: a database may let root in on
// its socket with no password, whatever account the site names.
func (in *installer) runDoctor(ctx context.Context) error {
	variables := maps.Clone(in.settings.Variables)
	// Folders that setup is yet to make cannot be tried.
	if !exists(variables["WPTALLY_STATE_DIR"]) {
		variables["WPTALLY_STATE_DIR"] = "/tmp"
	}
	if dir := socketFolder(in.sidecar.listen); dir != "" && !exists(dir) {
		variables["WPTALLY_LISTEN"] = "127.0.0.1:0"
	}
	program, err := ownProgram()
	if err != nil {
		return err
	}
	cmd := in.service.user.applyTo(exec.CommandContext(ctx, program, "doctor"), environmentOf(variables))
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("nothing was changed, because wptally could not work here (doctor, run as %s: %w):\n%s",
			in.service.user.name, err, indent(printable(string(output))))
	}
	return nil
}

// environmentOf gives a run of wptally these settings and no others.
func environmentOf(variables map[string]string) []string {
	var environment []string
	for name, value := range variables {
		environment = append(environment, name+"="+value)
	}
	return append(environment, "WPTALLY_CONFIG="+os.DevNull)
}
