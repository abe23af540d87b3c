package wpdb

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync/atomic"
)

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

// session is a connection that leaves a server which can no longer serve, so that the next one may reach another
// through a proxy or a moved address.
type session struct{ driverConn }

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
	s := &session{conn.(driverConn)}
	// Asked first, because after the set-up a node that is cut off answers no SELECT.
	if isNode, err := s.isClusterNode(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	} else if isNode {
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
	result, err := s.driverConn.ExecContext(ctx, query, args)
	return result, s.leaveIfUnfit(err)
}

func (s *session) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := s.driverConn.QueryContext(ctx, query, args)
	if err != nil {
		return nil, s.leaveIfUnfit(err)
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

func (s *session) leaveIfUnfit(err error) error {
	if err != nil && IsServerError(err, errNodeNotReady, errReadOnly, errReadOnlyMode) {
		_ = s.Close() // err says more than a failure to say goodbye.
	}
	return err
}
