package wpdb

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Fault is something wrong with the set-up, and what the operator can do about it.
type Fault struct {
	Problem, Fix string
	// Passing marks what is expected while a site is starting up, and worth waiting out.
	Passing bool
}

func (f *Fault) Error() string { return f.Problem + ". Fix: " + f.Fix }

// Checkup is what Examine found.
type Checkup struct {
	Faults []*Fault
	// Notices are no faults, but the operator should know.
	Notices []string
}

// Err returns the faults as one error, or nil.
func (c Checkup) Err() error {
	errs := make([]error, len(c.Faults))
	for i, fault := range c.Faults {
		errs[i] = fault
	}
	return errors.Join(errs...)
}

// Examine checks that the server, the account and WordPress's tables are fit for exact counting. It writes nothing.
func (db *DB) Examine(ctx context.Context) Checkup {
	var checkup Checkup
	var engines map[string]string
	var err error
	if checkup.Notices, err = db.checkTopology(ctx); err == nil {
		engines, err = db.tableEngines(ctx)
	}
	if err == nil {
		err = db.checkTablesExist(engines)
	}
	errs := []error{err}
	if err == nil {
		errs = []error{db.checkEngines(engines), db.checkBinlog(ctx), db.checkGrants(ctx)}
		if errors.Join(errs...) == nil {
			errs = []error{db.checkInstalled(ctx), db.checkNotNewer(ctx)}
		}
	}
	for _, err := range errs {
		if err != nil {
			checkup.Faults = append(checkup.Faults, explain(err))
		}
	}
	if _, multisite := engines[db.prefix+"blogs"]; multisite {
		checkup.Notices = append(checkup.Notices, "this is a multisite network: only its main site is served")
	}
	return checkup
}

func explain(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	fault := &Fault{Problem: "the database said: " + err.Error(), Fix: "see the database server's log"}
	switch {
	case IsServerError(err, errLoginDenied, errSocketLoginDenied, errHostDenied):
		fault.Problem = "the database refused the user name or password: " + err.Error()
		fault.Fix = "put DB_USER and DB_PASSWORD of wp-config.php in WPTALLY_DSN, and check that the account may connect from this host"
	case IsServerError(err, errDatabaseDenied):
		fault.Fix = "check the name against DB_NAME in wp-config.php, and GRANT the account SELECT, INSERT, UPDATE, DELETE and CREATE on that database"
	case IsServerError(err, errUnknownDatabase):
		fault.Fix, fault.Passing = "check the name against DB_NAME in wp-config.php", true
	case IsUnavailable(err):
		fault.Problem = "the database cannot be reached: " + err.Error()
		fault.Fix, fault.Passing = "start it, or check the address against DB_HOST in wp-config.php", true
	}
	return fault
}

// tableEngines returns the storage engine of each table that the account can see.
func (db *DB) tableEngines(ctx context.Context) (map[string]string, error) {
	rows, err := Select(ctx, db, func(row *[2]string) []any { return []any{&row[0], &row[1]} },
		"SELECT table_name, COALESCE(engine, '') FROM information_schema.tables WHERE table_schema = DATABASE()")
	engines := map[string]string{}
	for _, row := range rows {
		engines[row[0]] = row[1]
	}
	return engines, err
}

func (db *DB) checkTablesExist(engines map[string]string) error {
	var prefixes []string
	for _, table := range slices.Sorted(maps.Keys(engines)) {
		if prefix, ok := strings.CutSuffix(table, "postmeta"); ok && engines[prefix+"posts"] != "" && engines[prefix+"users"] != "" {
			prefixes = append(prefixes, prefix)
		}
	}
	seesOurs := slices.ContainsFunc(wordPressTables, func(table string) bool { return engines[db.prefix+table] != "" })
	switch {
	case seesOurs:
		return nil
	case len(prefixes) == 0:
		return notInstalled
	}
	return &Fault{
		Problem: fmt.Sprintf("no WordPress tables have the prefix %q; prefixes found: %s", db.prefix, strings.Join(prefixes, ", ")),
		Fix:     "set WPTALLY_TABLE_PREFIX to $table_prefix of wp-config.php",
	}
}

var notInstalled = &Fault{
	Problem: "WordPress is not installed in this database yet",
	Fix:     "finish WordPress's installation, or check the name against DB_NAME in wp-config.php",
	Passing: true,
}

// checkInstalled waits for the first user, whom WordPress adds after its tables and options.
func (db *DB) checkInstalled(ctx context.Context) error {
	installed, err := Value[bool](ctx, db,
		"SELECT EXISTS (SELECT 1 FROM {options} WHERE option_name = 'home') AND EXISTS (SELECT 1 FROM {users})")
	if err == nil && !installed {
		return notInstalled
	}
	return err
}

func (db *DB) checkEngines(engines map[string]string) error {
	var tables, fixes []string
	for _, table := range slices.Sorted(maps.Keys(engines)) {
		name, ours := strings.CutPrefix(table, db.prefix)
		matters := slices.Contains(transactionalTables, name) || strings.HasPrefix(name, "tally_")
		if engine := engines[table]; ours && matters && engine != "" && engine != "InnoDB" {
			tables = append(tables, table+" is "+engine)
			fixes = append(fixes, "ALTER TABLE `"+table+"` ENGINE=InnoDB;")
		}
	}
	if tables == nil {
		return nil
	}
	return &Fault{
		Problem: strings.Join(tables, ", ") + ", which cannot roll a transaction back",
		Fix:     "take a backup, then run: SET SESSION sql_mode = ''; " + strings.Join(fixes, " "),
	}
}

func (db *DB) checkBinlog(ctx context.Context) error {
	byStatement, err := Value[bool](ctx, db, "SELECT @@log_bin AND @@binlog_format = 'STATEMENT'")
	if err != nil || !byStatement {
		return err
	}
	return &Fault{
		Problem: "the server has binlog_format=STATEMENT, under which it refuses READ COMMITTED writes",
		Fix:     "run SET GLOBAL binlog_format = 'ROW', and put binlog_format=ROW in the server's configuration",
	}
}

func (db *DB) checkNotNewer(ctx context.Context) error {
	if err := db.CheckSchema(ctx); !errors.Is(err, ErrNotMigrated) {
		return err
	}
	return nil
}
