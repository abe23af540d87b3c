package wpdb

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"testing/fstest"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// The server commits each CREATE or ALTER on its own, so a migration that is cut short runs again from its first
// statement. Write every statement so that it can.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	// The lock of an instance that was killed while migrating lapses after this long.
	migrationLease = 10 * time.Second
	// An instance waits ten minutes for another's migration.
	migrationPoll  = 250 * time.Millisecond
	migrationPolls = 2400
)

// versionTable is goose's own. goose would make it and its first row in two commits, and refuses for good a table that
// a crash left between them.
var versionTable = []string{
	`CREATE TABLE IF NOT EXISTS {tally_migrations} (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
		version_id BIGINT NOT NULL, is_applied BOOLEAN NOT NULL, tstamp TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP)`,
	"INSERT INTO {tally_migrations} (id, version_id, is_applied) VALUES (1, 0, TRUE) ON DUPLICATE KEY UPDATE id = id",
}

// ErrNotMigrated means that serve has not yet brought our tables up to this binary's version.
var ErrNotMigrated = errors.New("wptally's tables are missing or older than this binary: start `wptally serve` once")

// Migrate brings our tables up to this binary's version. Any number of instances may call it at once.
func (db *DB) Migrate(ctx context.Context) error {
	if err := db.CheckSchema(ctx); !errors.Is(err, ErrNotMigrated) {
		return err
	}
	provider, err := db.migrator()
	if err != nil {
		return err
	}
	for _, statement := range versionTable {
		if _, err := db.writes.ExecContext(ctx, db.expand(statement)); err != nil {
			return fmt.Errorf("migrating: %w", err)
		}
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	db.Log.Info("migrated", "steps", len(applied))
	return nil
}

// CheckSchema returns nil if our tables are at this binary's version, and ErrNotMigrated if they are behind it.
func (db *DB) CheckSchema(ctx context.Context) error {
	provider, err := db.migrator()
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	known := sources[len(sources)-1].Version
	stored, err := Value[int64](ctx, db, "SELECT COALESCE(MAX(version_id), 0) FROM {tally_migrations}")
	switch {
	case err != nil && !IsServerError(err, errNoSuchTable):
		return err
	case stored < known:
		return ErrNotMigrated
	case stored > known:
		return &Fault{
			Problem: fmt.Sprintf("the database has schema version %d, and this binary knows only up to %d", stored, known),
			Fix:     "run the newer wptally that last started on this database, or restore the backup from before that upgrade",
		}
	}
	return nil
}

func (db *DB) migrator() (*goose.Provider, error) {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	prefixed := fstest.MapFS{}
	for _, name := range names {
		text, err := migrations.ReadFile(name)
		if err != nil {
			return nil, err
		}
		prefixed[name[len("migrations/"):]] = &fstest.MapFile{Data: []byte(db.tables.Replace(string(text)))}
	}
	locker, err := lock.NewMySQLTableLocker(
		lock.WithTableName(db.prefix+"tally_migration_lock"),
		lock.WithTableLeaseDuration(migrationLease),
		lock.WithTableHeartbeatInterval(migrationLease/5),
		lock.WithTableLockTimeout(migrationPoll, migrationPolls),
	)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectMySQL, db.writes, prefixed,
		goose.WithTableName(db.prefix+"tally_migrations"), goose.WithLocker(locker))
}
