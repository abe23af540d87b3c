package setup

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"
)

func (in *installer) planConstants(ctx context.Context) error {
	secret, err := in.settings.value("WPTALLY_SECRET")
	if err != nil {
		return err
	}
	wanted := in.routeConstants(ctx)
	if !shareSecret(secret, in.site.Constants["WPTALLY_SECRET"]) {
		wanted["WPTALLY_SECRET"] = secret
	}
	wanted["WPTALLY_URL"] = in.sidecarURL()
	if change, isNeeded := in.changeConstants(wanted); isNeeded {
		in.steps = append(in.steps, change)
	}
	return nil
}

// sidecarURL keeps the way that the owner has PHP take, unless wptally is to listen elsewhere.
func (in *installer) sidecarURL() string {
	current := in.site.Constants["WPTALLY_URL"]
	if current != "" && !in.settings.isNew() && listenOf(in.settings.before.Variables) == in.sidecar.listen {
		return current
	}
	return urlOfListen(in.sidecar.listen, in.site.BlocksRequests)
}

// changeConstants returns the step that gives the site these constants, or asks the user to.
func (in *installer) changeConstants(wanted map[string]string) (change step, isNeeded bool) {
	var constants []constant
	var names, statements []string
	for _, name := range []string{"WPTALLY_SECRET", "WPTALLY_URL", "WPTALLY_RELAY", "WPTALLY_PUBLIC_URL"} {
		if current, isDefined := in.site.Constants[name]; wanted[name] != "" && wanted[name] != current {
			c := constant{name: name, value: wanted[name], isDefined: isDefined}
			constants = append(constants, c)
			names, statements = append(names, name), append(statements, c.statement())
		}
	}
	if len(constants) == 0 {
		return step{}, false
	}
	if _, _, err := in.editWPConfig(constants); err != nil {
		in.askByHand("Setup cannot change %s: %s.\n"+
			"Put these lines at its top, in place of any with the same names:\n%s",
			in.wpConfig.path, err, indent(strings.Join(statements, "\n")))
		in.lacksConstants = true
		return step{}, false
	}
	text := fmt.Sprintf("define %s in %s, keeping a copy in %s",
		strings.Join(names, ", "), in.wpConfig.path, filepath.Dir(in.settings.path))
	return step{text, func(ctx context.Context) error { return in.writeConstants(ctx, constants) }}, true
}

func (in *installer) editWPConfig(constants []constant) (before, after string, err error) {
	before, err = in.wpConfig.readForChange()
	after = before
	for _, c := range constants {
		if err == nil {
			after, err = c.define(after)
		}
	}
	return before, after, err
}

func (in *installer) writeConstants(ctx context.Context, constants []constant) error {
	before, after, err := in.editWPConfig(constants)
	if err != nil {
		return err
	}
	if in.wpConfig.changedAt.IsZero() { // One copy for each run.
		name := fmt.Sprintf("%s.wp-config.%s.bak", serviceName(in.settings.path), time.Now().Format("20060102-150405"))
		path := filepath.Join(filepath.Dir(in.settings.path), name)
		if err := in.journal.writeFile(self(), path, []byte(before), 0o600); err != nil {
			return err
		}
	}
	in.journal.onUndo(func(context.Context) error {
		err := in.wpConfig.write(before)
		if err != nil {
			return errors.Join(errKeepRest, fmt.Errorf("restore %s from its copy in %s: %w",
				in.wpConfig.path, filepath.Dir(in.settings.path), err))
		}
		return nil
	})
	if err := in.wpConfig.write(after); err != nil {
		return err
	}

	var now site
	if err := in.runPHP(ctx, "inspect.php", &now); err != nil {
		return err
	}
	for _, c := range constants {
		if now.Constants[c.name] != c.value {
			return fmt.Errorf("something else still sets %s: remove that", c.name)
		}
	}
	maps.Copy(in.site.Constants, now.Constants)
	return nil
}
