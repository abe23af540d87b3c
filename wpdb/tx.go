package wpdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"wptally/wpdb/errno"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	maxAttempts = 10
	// An attempt that timed out has already waited two seconds for a lock, so those get fewer.
	maxLockTimeouts = 3
	firstBackoff    = 2 * time.Millisecond
	// endTimeout bounds the round trip that commits or rolls back, which a caller who gives up does not interrupt.
	endTimeout = 10 * time.Second
)

var retries = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wptally_transaction_retries_total",
	Help: "Transactions run again after a deadlock, a lock timeout or a write conflict.",
})

// Tx is a READ COMMITTED transaction. It begins and commits by statements of its own, and not through sql.Tx, so that
// neither costs a round trip (queue.go).
type Tx struct {
	db     *DB
	conn   *sql.Conn
	queued []statement
	// rows are the last Query's, whose error may come late.
	rows *sql.Rows
	// failed is the first error in sending. Statements after the one that failed did not run, so nothing more may.
	failed error
	// awaitsDisk is set by AwaitDisk.
	awaitsDisk bool
}

// Transactor is a DB, or a type that wraps one.
type Transactor interface {
	Tx(ctx context.Context, work func(tx *Tx) error) error
}

// Now reads the database's clock, DB.Now.
func (tx *Tx) Now() time.Time { return tx.db.Now() }

// DoFirst is an error by which work asks DB.Tx to roll back, call the function, and run work again.
type DoFirst func(ctx context.Context) error

func (DoFirst) Error() string {
	return "a transaction was given up, because WordPress kept changing its rows"
}

// Tx runs work in a transaction and commits it. After a deadlock, a lock timeout or a write conflict it rolls back and
// runs work again, so work must start from scratch each time and keep no effect outside the transaction.
//
// What work leaves queued is sent with the commit, where ctx no longer applies. Work that must not wait that long for a
// lock sends its queue itself.
//
// It returns ErrNewerSchema, and writes nothing, once a newer binary has begun to migrate.
//
// Any other error is returned. If it came from that last round trip the transaction may have been committed all the
// same, which is why every write is safe to repeat.
func (db *DB) Tx(ctx context.Context, work func(tx *Tx) error) error {
	lockTimeouts := 0
	for attempt := 1; ; attempt++ {
		err := db.attempt(ctx, work)
		if first, ok := errors.AsType[DoFirst](err); ok && attempt < maxAttempts {
			if err := first(ctx); err != nil {
				return err
			}
			continue
		}
		if errno.Is(err, errno.OutOfRange) && errors.Is(db.CheckMayWrite(ctx), ErrNewerSchema) {
			return ErrNewerSchema
		}
		if errno.Is(err, errno.LockTimeout) {
			lockTimeouts++
		}
		mayRetry := errno.Is(err, errno.Deadlock, errno.LockTimeout, errno.RowChanged)
		if !mayRetry || attempt == maxAttempts || lockTimeouts == maxLockTimeouts {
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
	share := db.share.Load().writes
	if err := share.take(ctx); err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer share.release()
	conn, err := db.writes.Conn(ctx)
	if err != nil {
		return fmt.Errorf("begin: %w", err)
	}
	defer conn.Close()
	tx, committed := &Tx{db: db, conn: conn}, false
	defer func() {
		if !committed {
			tx.rollBack(ctx)
		}
	}()
	tx.Queue(beginGuarded)
	if err := work(tx); err != nil {
		return err
	}
	err = tx.commit(ctx)
	committed = err == nil
	return err
}

// DiskLag is how long a commit may take to reach the disk. It is for code in which AwaitDisk on every repeat would cost
// too much.
const DiskLag = time.Minute

// AwaitDisk makes the commit wait until all that the transaction has read is on disk. A repeat that changes nothing
// needs it before it is acknowledged: InnoDB shows a commit to others before writing it, and only a commit that has
// itself changed a row waits for that write.
func (tx *Tx) AwaitDisk() { tx.awaitsDisk = true }

func (tx *Tx) commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
	defer cancel()
	if tx.awaitsDisk {
		// A row that comes and goes changes no table, but the log must record it, after all that came before.
		// Connection ids repeat across a cluster's nodes.
		const scratchName = "CONCAT('await_disk.', " + ThisNode + ", '.', CONNECTION_ID())"
		tx.Queue("INSERT INTO {tally_settings} (name, value) VALUES (" + scratchName + ", '')")
		tx.Queue("DELETE FROM {tally_settings} WHERE name = CAST(" + scratchName + " AS BINARY)")
	}
	tx.Queue("COMMIT")
	return tx.Send(ctx)
}

// rollBack closes a connection on which the transaction may still be open, so that it never returns to the pool.
func (tx *Tx) rollBack(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
	defer cancel()
	if _, err := tx.conn.ExecContext(ctx, tx.db.expand("ROLLBACK")); err != nil {
		_ = tx.conn.Raw(func(any) error { return driver.ErrBadConn }) // It returns that same error.
	}
}
