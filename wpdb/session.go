package wpdb

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
)

// endTimeout bounds COMMIT and ROLLBACK, which the driver sends without a context.
const endTimeout = 10 * time.Second

// sessionSetup makes every server behave alike. The isolation level is set once here, and not with each transaction,
// which would cost a round trip; it cannot go in the DSN, because MySQL and MariaDB name the variable differently.
var sessionSetup = []string{
	"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
	// wait_timeout frees the locks of an instance that was cut off inside a transaction. The default is eight hours.
	"SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00', autocommit = 1, " +
		"default_storage_engine = InnoDB, innodb_lock_wait_timeout = 2, wait_timeout = 20",
	// A Galera node must catch up before each read and transaction. A write on stale rows would conflict, but a decision
	// to write nothing ("there is no like to clear") would stand. MySQL has neither variable.
	"SET SESSION wsrep_sync_wait = 1, wsrep_dirty_reads = 0",
	// MariaDB would turn a list of 1,000 ids into a join, and may then scan the whole table for one chunk.
	"SET SESSION in_predicate_conversion_threshold = 0",
}

// driverConn is all that database/sql uses of the driver's connection.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

// session is a connection that never waits long for the end of a transaction, and that leaves a server which can no
// longer serve, so that the next one may reach another through a proxy or a moved address.
type session struct {
	driverConn
	// beginning says that a transaction starts with the next statement, which saves it a round trip.
	beginning bool
	// onCluster says that statements must not share a round trip (queue.go).
	onCluster bool
}

type connector struct {
	driver.Connector
	// onCluster is set once any connection has reached a Galera node, and before that connection is used.
	onCluster *atomic.Bool
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{driverConn: conn.(driverConn)}
	// Asked first, because after the set-up a node that is cut off answers no SELECT.
	if s.onCluster, err = s.isClusterNode(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	} else if s.onCluster {
		c.onCluster.Store(true)
	}
	for _, statement := range sessionSetup {
		if _, err := s.ExecContext(ctx, statement, nil); err != nil && !IsServerError(err, errUnknownVariable) {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *session) isClusterNode(ctx context.Context) (bool, error) {
	rows, err := s.QueryContext(ctx, "SELECT 1 FROM DUAL WHERE @@global.wsrep_on", nil)
	if IsServerError(err, errUnknownVariable) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer rows.Close()
	if err = rows.Next(make([]driver.Value, 1)); errors.Is(err, io.EOF) {
		return false, nil
	}
	return err == nil, err
}

func (s *session) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := s.driverConn.ExecContext(ctx, s.withBegin(query), args)
	return result, s.sent(err)
}

func (s *session) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := s.driverConn.QueryContext(ctx, s.withBegin(query), args)
	if err := s.sent(err); err != nil {
		return nil, err
	}
	return results{rows.(driver.RowsNextResultSet), s}, nil
}

// results are those of one round trip, in which any statement may be the one to find the server unfit.
type results struct {
	driver.RowsNextResultSet
	session *session
}

func (r results) NextResultSet() error {
	return r.session.leaveIfUnfit(r.RowsNextResultSet.NextResultSet())
}

// PrepareContext is what database/sql falls back on when the driver skips a statement.
func (s *session) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if s.beginning {
		if _, err := s.ExecContext(ctx, "DO 0", nil); err != nil {
			return nil, err
		}
	}
	return s.driverConn.PrepareContext(ctx, query)
}

func (s *session) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if options != (driver.TxOptions{}) {
		return nil, errors.New("a transaction takes no options")
	}
	if s.beginning = !s.onCluster; s.onCluster {
		if _, err := s.ExecContext(ctx, "START TRANSACTION", nil); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *session) withBegin(query string) string {
	if s.beginning {
		return "START TRANSACTION;" + query
	}
	return query
}

// sent notes what became of a statement.
func (s *session) sent(err error) error {
	s.beginning = s.beginning && errors.Is(err, driver.ErrSkip)
	return s.leaveIfUnfit(err)
}

func (s *session) Commit() error   { return s.end("COMMIT") }
func (s *session) Rollback() error { return s.end("ROLLBACK") }

func (s *session) end(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), endTimeout)
	defer cancel()
	_, err := s.ExecContext(ctx, statement, nil)
	if _, answered := errors.AsType[*mysql.MySQLError](err); err != nil && !answered {
		_ = s.Close() // The transaction may still be open, so the connection must not be used again.
	}
	return err
}

func (s *session) leaveIfUnfit(err error) error {
	if err != nil && IsServerError(err, errNodeNotReady, errReadOnly, errReadOnlyMode) {
		_ = s.Close() // err says more than a failure to say goodbye.
	}
	return err
}
