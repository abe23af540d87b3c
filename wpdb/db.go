// Package wpdb is wptally's access to the database: connections, transactions, stored settings and migrations. It knows
// no feature, and of WordPress only the names of its tables.
//
// Statements name tables in braces and without the prefix: {posts}, {tally_ledger}.
package wpdb

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"
)

// DB is one site's tables, and the connections to their database. It is safe for concurrent use.
type DB struct {
	// Now is the clock that every feature reads. Tests replace it before use.
	Now func() time.Time
	Log *slog.Logger

	*pools
	options Options
	siteID  int64
	tables  tableNames
	share   atomic.Pointer[connectionShare]
}

// Options say where a site is. Only DSN is required.
type Options struct {
	// DSN is in the form of go-sql-driver.
	DSN string
	// Prefix is $table_prefix of wp-config.php.
	Prefix string
	// MainSite is the id of a network's main site. It is 1 by default.
	MainSite int64
	// UserTable and UserMetaTable are WordPress's CUSTOM_USER_TABLE and CUSTOM_USER_META_TABLE.
	UserTable, UserMetaTable string
	// MaxConnections is by default DefaultMaxConnections, or a third of what the server allows the account.
	MaxConnections int
	// ReadTimeout is how long the server may be silent. It is a minute by default, and the DSN can override it.
	ReadTimeout time.Duration
}

// Open prepares connections. It does not contact the server.
func Open(options Options, log *slog.Logger) (*DB, error) {
	if err := checkTableOptions(options); err != nil {
		return nil, err
	}
	config, err := driverConfig(options.DSN, options.ReadTimeout, log)
	if err != nil {
		return nil, err
	}
	shared := &pools{config: config, wanted: options.MaxConnections, untimed: make(slots, 1)}
	connector, err := newConnector(shared, config)
	if err != nil {
		return nil, err
	}
	shared.open(connector)
	return newDB(shared, options, options.mainSite(), log), nil
}

// Wrap builds a DB on pools that are already open, such as sqlmock's.
func Wrap(reads, writes *sql.DB, prefix string, log *slog.Logger) *DB {
	return newDB(&pools{reads: reads, writes: writes}, Options{Prefix: prefix}, 1, log)
}

func newDB(shared *pools, options Options, siteID int64, log *slog.Logger) *DB {
	options.DSN = ""
	db := &DB{
		Now: time.Now, Log: log, pools: shared, options: options, siteID: siteID,
		tables: newTableNames(options, siteID),
	}
	db.share.Store(&noShare)
	return db
}

// Options returns those that the database was opened with, without the DSN.
func (db *DB) Options() Options { return db.options }

// Close waits for running statements and closes every connection.
func (db *DB) Close() error { return errors.Join(db.reads.Close(), db.writes.Close()) }

// Ping reports whether the server answers.
func (db *DB) Ping(ctx context.Context) error { return db.forReads().PingContext(ctx) }

// OnCluster reports whether any connection so far has reached a Galera node.
func (db *DB) OnCluster() bool { return db.onCluster.Load() }

// Query runs a read outside any transaction. There may be only one connection, so inside a transaction use the Tx, and
// close the rows before running another statement.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	share := db.share.Load().reads
	if err := share.take(ctx); err != nil {
		return nil, err
	}
	defer share.release() // A statement waits for its locks before it gives its first row.
	query, args = expandLists(query, args)
	return db.forReads().QueryContext(ctx, db.expand(query), args...)
}

// expand fills in table names, and tags the statement so that it can be told apart in the server's process list.
func (db *DB) expand(query string) string { return "/* wptally */ " + db.tables.Replace(query) }
