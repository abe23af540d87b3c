package wpdb

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	readConnections  = 8
	writeConnections = 16
	// Shorter than the idle limits of servers and of what stands between us and them.
	connectionLifetime = 3 * time.Minute
	// The pool closes an idle connection within twice this, and so before the session's wait_timeout does.
	connectionIdleTime = 8 * time.Second
	dialTimeout        = 5 * time.Second
	// Ends a statement on a stalled link even where no caller has set a deadline.
	ioTimeout = time.Minute
	// Some invariants must read a whole table in one statement.
	verifyTimeout = time.Hour
)

func newConnector(dsn string, readTimeout time.Duration, log *slog.Logger, onCluster *atomic.Bool) (driver.Connector, error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil {
		return nil, fmt.Errorf("the DSN is not of the form user:password@tcp(host:3306)/database: %w", err)
	}
	if config.DBName == "" {
		return nil, errors.New("the DSN names no database: end it with /name, as in DB_NAME of wp-config.php")
	}
	config.InterpolateParams = true
	config.ParseTime = true
	config.Loc = time.UTC
	config.ClientFoundRows = false
	config.MultiStatements = true // See queue.go. Values reach a statement only through placeholders.
	config.ColumnsWithAlias = false
	config.Timeout = cmp.Or(config.Timeout, dialTimeout)
	config.ReadTimeout = cmp.Or(config.ReadTimeout, readTimeout)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, ioTimeout)
	config.Logger = slog.NewLogLogger(log.Handler(), slog.LevelDebug)
	if err := config.Apply(mysql.Charset("utf8mb4", "utf8mb4_general_ci"), mysql.TimeTruncate(time.Microsecond)); err != nil {
		return nil, err
	}
	base, err := mysql.NewConnector(config)
	return connector{base, onCluster}, err
}

func newPool(connector driver.Connector, size int) *sql.DB {
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxLifetime(connectionLifetime)
	pool.SetConnMaxIdleTime(connectionIdleTime)
	return pool
}
