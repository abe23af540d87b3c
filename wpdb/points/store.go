// Package points pays members for posts and comments, exactly once, and keeps the ledger.
//
// Nothing here acts on an event. A judge (judge.go) compares a post or comment as it is now with our record of it, and
// settle.go carries the verdict out under that record's lock, through the book (book.go). Webhooks, jobs, adoption and
// backfill differ only in which subjects they look at and which judge they ask.
package points

import (
	"sync"
	"sync/atomic"

	"wptally/wpdb"
	"wptally/wpdb/batch"
)

// The meta keys that mirror our tables.
const (
	balanceKey   = "community_points"
	markerKey    = "_points_credited"
	markerForKey = "_points_credited_for"
	pendingKey   = "_points_pending"
)

// Store is the site's points.
type Store struct {
	db         *wpdb.DB
	deliveries *batch.Batcher[[]Subject, []Outcome]
	leaders    *wpdb.Recent[board, []Standing]
	field      *wpdb.Recent[struct{}, field]
	census     atomic.Pointer[census]

	// vanished is the comments that the last scheduled run of reverse found deleted.
	vanished   []int64
	vanishedMu sync.Mutex
}

// New returns the store. It does not touch the database.
func New(db *wpdb.DB) *Store {
	s := &Store{db: db}
	s.deliveries = batch.New(db, "points", s.settleTogether)
	s.leaders = wpdb.NewRecent(len(periods)*MaxLeaders, s.loadLeaders)
	s.field = wpdb.NewRecent(1, s.loadField)
	return s
}

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() wpdb.Feature {
	return wpdb.Feature{
		Name:         "points",
		Adoption:     s.adoption(),
		Tasks:        map[wpdb.Job]wpdb.Task{wpdb.Credit: s.credit, wpdb.Reverse: s.reverse, wpdb.Refresh: s.refresh},
		Invariants:   invariants,
		Exports:      []wpdb.Table{s.ledgerTable(0)},
		PersonalData: func(userID int64) []wpdb.Table { return []wpdb.Table{s.ledgerTable(userID)} },
		Erase:        s.erase,
	}
}
