// Command wptally does a WordPress site's counting.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"
	_ "time/tzdata" // The site's time zone must be known in an image that has no zone files.

	"github.com/alecthomas/kong"
)

type cli struct {
	Config   string `env:"WPTALLY_CONFIG" placeholder:"FILE" help:"${config_help}"`
	settings `embed:""`

	Setup       setupCommand       `cmd:"" help:"Install wptally beside a WordPress site, or upgrade it."`
	Start       startCommand       `cmd:"" help:"Run serve in the background unless it runs. For machines without systemd."`
	Stop        stopCommand        `cmd:"" help:"Stop the serve that runs in the background."`
	Serve       serveCommand       `cmd:"" help:"Update the tables, then serve HTTP and run the jobs."`
	Migrate     migrateCommand     `cmd:"" help:"Update the tables and exit. Use it when serve's database account lacks ALTER or DROP."`
	Doctor      doctorCommand      `cmd:"" help:"Check the set-up, and name the fix for each fault."`
	Verify      verifyCommand      `cmd:"" help:"Check that every total matches its records. Writes nothing."`
	Reconcile   reconcileCommand   `cmd:"" help:"Run the background jobs once, on all rows."`
	Backfill    backfillCommand    `cmd:"" help:"Give points for posts and comments from before the install."`
	Adjust      adjustCommand      `cmd:"" help:"Give or take points for many members, from a CSV file."`
	Import      importCommand      `cmd:"" help:"Import points, views, likes or votes from another plugin."`
	Export      exportCommand      `cmd:"" help:"Print the ledger or another kind of data as CSV."`
	Secret      secretCommand      `cmd:"" help:"Print a new secret."`
	Token       tokenCommand       `cmd:"" help:"Print a token for the API."`
	Plugin      pluginCommand      `cmd:"" help:"Write the WordPress plugin's zip."`
	Healthcheck healthcheckCommand `cmd:"" help:"Exit 0 if the wptally at --listen is ready."`
	Version     versionCommand     `cmd:"" help:"Print the version."`
}

// app is what each command's Run is given.
type app struct {
	settings
	// out takes results, and errOut takes warnings and progress.
	out, errOut io.Writer
	log         *slog.Logger
}

// readSettingsThemselves keep the file out of this process's environment, which a site's PHP would inherit.
var readSettingsThemselves = []string{"setup", "start", "stop"}

// errReported ends a command that has already said what is wrong.
var errReported = errors.New("see above")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (exitCode int) {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	// The first parse finds the settings file, and the second takes the file's variables.
	line, command, err := parse(ctx, args, stdout, stderr)
	var configErr error
	if err == nil && !slices.Contains(readSettingsThemselves, command.Selected().Name) {
		configErr = loadConfigFile(line.Config, command)
		line, command, err = parse(ctx, args, stdout, stderr)
	}
	if err != nil {
		fmt.Fprintf(stderr, "wptally: %s (see wptally --help)\n", err)
		return 2
	}
	if configErr != nil && line.Config != "" {
		fmt.Fprintln(stderr, "wptally:", configErr)
		return 1
	}

	err = command.Run(&app{settings: line.settings, out: stdout, errOut: stderr, log: line.logger(stderr)})
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(stderr, "wptally:", err)
	}
	if configErr != nil { // Most users may not read the default file, so that matters only when a command fails.
		fmt.Fprintln(stderr, "wptally:", configErr)
	}
	return 1
}

func parse(ctx context.Context, args []string, stdout, stderr io.Writer) (*cli, *kong.Context, error) {
	unsetEmptyVariables()
	line := &cli{}
	command, err := kong.Must(line,
		kong.Name("wptally"),
		kong.Description("Exact points, polls, views, likes and serial numbers for a WordPress site."),
		kong.Vars{"config_help": "The settings file. Flags and variables override it. Default: " + defaultConfigFile +
			", unless a flag or a variable names the database."},
		kong.Writers(stdout, stderr),
		kong.BindTo(ctx, (*context.Context)(nil)),
	).Parse(args)
	return line, command, err
}
