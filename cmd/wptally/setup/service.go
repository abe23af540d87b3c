package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"wptally/wpdb/migrations"
)

const (
	// toolTimeout is longer than wptally takes to stop.
	toolTimeout    = time.Minute
	quotedLogLines = 10
)

// runner starts and stops `wptally serve`.
type runner interface {
	fmt.Stringer
	isRunning(context.Context) bool
	start(context.Context) error
	// stop returns once wptally has ended, and does nothing if it does not run.
	stop(context.Context) error
	logTail(ctx context.Context, lines int) string
}

// service is how wptally is to be kept running.
type service struct {
	// runner is nil if that is left to the user.
	runner runner
	user   account
	// wasRunning is from before this run, and wasStarted is by it.
	wasRunning, wasStarted bool
	// isOutdated says that a step changes what it runs.
	isOutdated bool
	// migrates says that its start will change an installed version's tables, after which that version cannot start.
	migrates bool
}

func (in *installer) chooseService(ctx context.Context) error {
	inBackground, err := newBackground(in.settings.path, in.settings.Variables, in.owner)
	if err != nil {
		return err
	}
	unit := newUnit(in.settings.path)
	var runner runner = inBackground
	in.service.user = inBackground.user
	if !inBackground.isRunning(ctx) && unit.hasManager(ctx) && (exists(unit.path) || !in.hasCronLine(ctx)) {
		runner = unit
		if in.service.user, err = unit.user(in.owner); err != nil {
			return err
		}
	}
	in.service.wasRunning = runner.isRunning(ctx)
	hasOlderTables := in.site.Schema > 0 && in.site.Schema < migrations.All.Newest()
	in.service.migrates = hasOlderTables && exists(ownPlaces().program())

	_, err = in.sidecar.version(ctx)
	in.wasReady = err == nil
	isOurAddress := in.service.wasRunning && listenOf(in.settings.before.Variables) == in.sidecar.listen
	switch {
	case !in.wasReady && !isOurAddress && !isFree(ctx, in.sidecar.listen):
		return fmt.Errorf("something other than this site's wptally listens on %s: name another address with --listen",
			in.sidecar.listen)
	case in.NoService:
	case in.wasReady && !in.service.wasRunning:
		in.note("Something other than setup's service runs this site's wptally, so setup leaves it to that.")
	default:
		in.service.runner = runner
	}
	return nil
}

func (in *installer) planService(ctx context.Context) error {
	in.planFolder("the state folder", in.settings.Variables["WPTALLY_STATE_DIR"], 0o700)
	if dir := socketFolder(in.sidecar.listen); dir != "" {
		in.planFolder("the socket's folder", dir, 0o755)
	}
	switch runner := in.service.runner.(type) {
	case nil:
		return nil
	case unit:
		if err := in.planUnit(ctx, runner); err != nil {
			return err
		}
	default:
		defer in.planCronLine(ctx) // After the start, or cron could come first.
	}

	if in.service.wasRunning && !in.service.isOutdated && !in.settings.isChanged() {
		if version, err := in.sidecar.version(ctx); err == nil && version == in.Version {
			return nil
		}
	}
	verb, then := "start", ""
	if in.service.wasRunning {
		verb = "restart"
	}
	if in.service.migrates {
		then = ", which upgrades its tables for good"
	}
	if _, isChosen := in.site.Constants["WPTALLY_PUBLIC_URL"]; !isChosen {
		then += ", and use " + defaultPublicPath + " if the web server proxies it"
	}
	in.addStep(fmt.Sprintf("%s %s as %s%s", verb, in.service.runner, in.service.user.name, then), in.restartService)
	return nil
}

func (in *installer) planFolder(purpose, dir string, mode fs.FileMode) {
	if !exists(dir) {
		in.addStep(fmt.Sprintf("make %s %s", purpose, dir), func(context.Context) error {
			return in.journal.makeFolderFor(in.service.user, dir, mode)
		})
	}
}

func (in *installer) restartService(ctx context.Context) error {
	runner := in.service.runner
	if in.service.migrates {
		in.keepChanges()
	} else {
		in.journal.onUndo(runner.stop)
		if in.service.wasRunning {
			in.journal.afterUndo(in.startAsBefore)
		}
	}
	// An interrupt waits for these two, so that it never leaves the service between them.
	if err := runner.stop(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	in.service.wasStarted = true
	if err := runner.start(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("%w\n%s", err, indent(runner.logTail(ctx, quotedLogLines)))
	}
	return in.sidecar.awaitReady(ctx, runner, func(text string) { in.printLine("wait", text) })
}

func (in *installer) startAsBefore(ctx context.Context) error {
	if inBackground, ok := in.service.runner.(background); ok {
		inBackground.variables = in.settings.before.Variables
		return inBackground.start(ctx)
	}
	return in.service.runner.start(ctx)
}

// runTool runs one of the system's programs. Its error quotes what the program said.
func runTool(ctx context.Context, input, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := self().applyTo(exec.CommandContext(ctx, name, args...), append(os.Environ(), "LC_ALL=C"))
	cmd.Stdin, cmd.WaitDelay = strings.NewReader(input), time.Second
	output, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, strings.TrimSpace(string(failure.Stderr)))
	}
	return string(output), err
}
