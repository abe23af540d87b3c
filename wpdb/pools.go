package wpdb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	// DefaultMaxConnections applies where the server allows the account three times as many.
	DefaultMaxConnections = 24
	// Shorter than the idle limits of servers and of what stands between us and them.
	connectionLifetime = 3 * time.Minute
	// The pool closes an idle connection within twice this, and so before the session's wait_timeout does.
	connectionIdleTime = 8 * time.Second
	// The server notices that we have dropped a connection only when its statement stops waiting for a lock.
	abandonedTime = lockWaitSeconds*time.Second + 500*time.Millisecond
	abandonedPoll = 50 * time.Millisecond
)

// pools holds the connections, and keeps their number low enough that WordPress always gets one. A network's
// sites share them.
type pools struct {
	config *mysql.Config
	// onCluster is set once any connection has reached a Galera node, and before that connection is used.
	onCluster atomic.Bool
	// untimed lets one site at a time have a connection outside the pools.
	untimed slots

	// Plain statements and transactions have a pool each, so that a burst of reads cannot keep a write waiting.
	reads, writes *sql.DB
	// shared is set while only one connection is allowed. Reads then use the pool of the writes.
	shared atomic.Bool

	mu sync.Mutex
	// wanted is Options.MaxConnections.
	wanted int
	// allowed is what the server allows the account. It is 0 until the first connection has asked.
	allowed int
	// unpooled counts the connections that are in neither pool, and abandoned those that the server may still hold.
	unpooled, abandoned int
}

func (p *pools) open(connector driver.Connector) {
	p.reads, p.writes = sql.OpenDB(connector), sql.OpenDB(connector)
	for _, pool := range []*sql.DB{p.reads, p.writes} {
		pool.SetConnMaxLifetime(connectionLifetime)
		pool.SetConnMaxIdleTime(connectionIdleTime)
	}
	p.setAllowed(0)
}

func (p *pools) forReads() *sql.DB {
	if p.shared.Load() {
		return p.writes
	}
	return p.reads
}

// connectionLimit is the most connections that one process holds. By default a third of the account's are for serve,
// a third for commands and abandoned connections, and a third for WordPress.
func connectionLimit(wanted, allowed int) int {
	byDefault := min(DefaultMaxConnections, allowed/3)
	return max(1, min(cmp.Or(wanted, byDefault), allowed-1))
}

func (p *pools) setAllowed(allowed int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowed = allowed
	p.resize()
}

func (p *pools) addUnpooled(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unpooled += change
	p.resize()
}

func (p *pools) resize() {
	total := max(1, connectionLimit(p.wanted, p.allowed)-p.unpooled)
	reads := (total + 1) / 3
	p.reads.SetMaxOpenConns(max(1, reads)) // 0 would mean no limit.
	p.reads.SetMaxIdleConns(reads)
	p.writes.SetMaxOpenConns(total - reads)
	p.writes.SetMaxIdleConns(total - reads)
	p.shared.Store(reads == 0)
}

// noteAbandoned counts a connection that was dropped in the middle of a statement, because its caller gave up.
func (p *pools) noteAbandoned() {
	p.addAbandoned(1)
	time.AfterFunc(abandonedTime, func() { p.addAbandoned(-1) })
}

func (p *pools) addAbandoned(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.abandoned += change
}

// waitForFreeSlot delays a new connection while many abandoned ones still count against the account.
func (p *pools) waitForFreeSlot(ctx context.Context) error {
	for !p.hasFreeSlot() {
		select {
		case <-time.After(abandonedPoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (p *pools) hasFreeSlot() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	spare := min(p.allowed/3, p.allowed-connectionLimit(p.wanted, p.allowed))
	return p.abandoned < max(1, spare)
}

// ConnectionLimits returns the owner's setting and what the server allows the account.
func (p *pools) ConnectionLimits() (wanted, allowed int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.wanted, p.allowed
}
