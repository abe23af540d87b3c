package wpdb

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// A flush spends more time on round trips than on its rows, so a transaction can queue statements and send them with
// its next one, or before its commit. The server runs them in order, each seeing what it would have seen alone, and
// stops at the first error, which the call that sent them returns.

// queue is a transaction's statements that have not been sent.
type queue struct {
	statements []string
	args       []any
	// readers take the results of those statements that are reads.
	readers []func(*sql.Rows) error
}

// Queue holds a write back, to share a round trip.
func (tx *Tx) Queue(statement string, args ...any) {
	tx.queued.statements = append(tx.queued.statements, statement)
	tx.queued.args = append(tx.queued.args, args...)
}

// QueueSelect holds a read back, to share a round trip. receive gets each row when the read is sent.
func QueueSelect[T any](tx *Tx, fields func(*T) []any, receive func(T), query string, args ...any) {
	tx.Queue(query, args...)
	tx.queued.readers = append(tx.queued.readers, func(rows *sql.Rows) error { return scan(rows, fields, receive) })
}

// Send sends what is queued.
func (tx *Tx) Send(ctx context.Context) error {
	switch {
	case len(tx.queued.statements) == 0:
		return nil
	case len(tx.queued.readers) == 0:
		q := tx.takeQueue()
		_, err := tx.tx.ExecContext(ctx, q.text(tx.db), q.args...)
		return err
	}
	rows, err := tx.sendReads(ctx)
	if err != nil {
		return err
	}
	return errors.Join(rows.Err(), rows.Close())
}

// sendReads sends the queue, and returns its results from just after those that had a reader.
func (tx *Tx) sendReads(ctx context.Context) (*sql.Rows, error) {
	q := tx.takeQueue()
	rows, err := tx.tx.QueryContext(ctx, q.text(tx.db), q.args...)
	if err != nil {
		return nil, err
	}
	for _, read := range q.readers {
		err := read(rows)
		if err == nil && !rows.NextResultSet() { // The driver passes over the results of writes.
			err = rows.Err()
		}
		if err != nil {
			return nil, errors.Join(err, rows.Close())
		}
	}
	return rows, nil
}

func (tx *Tx) takeQueue() (q queue) {
	q, tx.queued = tx.queued, queue{}
	return q
}

func (q queue) text(db *DB) string {
	expanded := make([]string, len(q.statements))
	for i, statement := range q.statements {
		expanded[i] = db.expand(statement)
	}
	return strings.Join(expanded, ";")
}
