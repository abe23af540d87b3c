package wpdb

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	maxAttempts = 10
	// An attempt that timed out has already waited two seconds for a lock, so those get fewer.
	maxLockTimeouts = 3
	firstBackoff    = 2 * time.Millisecond
)

var retries = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wptally_transaction_retries_total",
	Help: "Transactions run again after a deadlock, a lock timeout or a write conflict.",
})

// Tx is a READ COMMITTED transaction.
type Tx struct {
	db     *DB
	tx     *sql.Tx
	queued []statement
}

// Tx runs work in a transaction and commits it. After a deadlock, a lock timeout or a write conflict it rolls back and
// runs work again, so work must start from scratch each time and keep no effect outside the transaction.
//
// Any other error is returned. If it came from COMMIT the transaction may have been committed all the same, which is
// why every write is safe to repeat.
func (db *DB) Tx(ctx context.Context, work func(tx *Tx) error) error {
	lockTimeouts := 0
	for attempt := 1; ; attempt++ {
		err := db.attempt(ctx, work)
		if IsServerError(err, errLockTimeout) {
			lockTimeouts++
		}
		if !IsServerError(err, errDeadlock, errLockTimeout, errRowChanged) || attempt == maxAttempts || lockTimeouts == maxLockTimeouts {
			return err
		}
		retries.Inc()
		select {
		case <-time.After(rand.N(firstBackoff << attempt)):
		case <-ctx.Done():
			return err
		}
	}
}

func (db *DB) attempt(ctx context.Context, work func(tx *Tx) error) error {
	tx, err := db.writes.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer tx.Rollback() //nolint:errcheck // Harmless after a commit, and otherwise the first error is the one to report.
	own := &Tx{db: db, tx: tx}
	if err := work(own); err != nil {
		return err
	}
	if err := own.Send(ctx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// Query runs a read in the transaction, in one round trip with what is queued.
func (tx *Tx) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if tx.db.onCluster.Load() {
		if err := tx.Send(ctx); err != nil {
			return nil, err
		}
	}
	return tx.sendReads(ctx, append(tx.takeQueue(), statement{text: query, args: args}))
}

// Exec runs a write in the transaction, after what is queued.
func (tx *Tx) Exec(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if err := tx.Send(ctx); err != nil {
		return nil, err
	}
	return tx.tx.ExecContext(ctx, tx.db.expand(query), args...)
}
