package wpdb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	readConnections  = 8
	writeConnections = 16
	// Shorter than the idle limits of servers and of what stands between us and them.
	connectionLifetime = 3 * time.Minute
	dialTimeout        = 5 * time.Second
	// Ends a statement on a stalled link even where no caller has set a deadline.
	ioTimeout = time.Minute
)

// sessionSetup makes every server behave alike. The isolation level is set once here, and not with each transaction,
// which would cost a round trip; it cannot go in the DSN, because MySQL and MariaDB name the variable differently.
var sessionSetup = []string{
	"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
	"SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00', autocommit = 1, " +
		"innodb_lock_wait_timeout = 2",
}

type connector struct{ driver.Connector }

func newConnector(dsn string, log *slog.Logger) (driver.Connector, error) {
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
	config.MultiStatements = false
	config.ColumnsWithAlias = false
	config.Timeout = cmp.Or(config.Timeout, dialTimeout)
	config.ReadTimeout = cmp.Or(config.ReadTimeout, ioTimeout)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, ioTimeout)
	config.Logger = slog.NewLogLogger(log.Handler(), slog.LevelDebug)
	if err := config.Apply(mysql.Charset("utf8mb4", "utf8mb4_general_ci"), mysql.TimeTruncate(time.Microsecond)); err != nil {
		return nil, err
	}
	base, err := mysql.NewConnector(config)
	return connector{base}, err
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	for _, statement := range sessionSetup {
		if _, err := conn.(driver.ExecerContext).ExecContext(ctx, statement, nil); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return conn, nil
}

func newPool(connector driver.Connector, size int) *sql.DB {
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxLifetime(connectionLifetime)
	return pool
}
