// Package honours keeps members' ranks and badges.
//
// A rank follows from the account, so a read computes it. Our tables hold the rank that was last announced, and who
// holds which badge. Both are written under the lock on the member's account, by settle (settle.go).
package honours

import (
	"context"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/export"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// Counter knows the numbers that badges are given for.
type Counter interface {
	// Counts returns how many of something each member has. It may stop counting at atMost.
	Counts(ctx context.Context, q wpdb.Querier, metric string, users []int64, atMost int64) (map[int64]int64, error)
	// CountMissing returns how many posts or comments have gone from WordPress's table after a moment, of how many.
	CountMissing(ctx context.Context, metric string, after time.Time) (missing, total int64, err error)
	// StartCounting has every later change of a count followed by a Save of the member's accounts.
	StartCounting(ctx context.Context, tx *wpdb.Tx) error
}

// Store is the site's ranks and badges.
type Store struct {
	db         *wp.DB
	identities *identity.Store
	ledger     *ledger.Store
	counter    Counter
}

// New returns the store. It does not touch the database.
func New(db *wp.DB, identities *identity.Store, accounts *ledger.Store, counter Counter) *Store {
	s := &Store{db: db, identities: identities, ledger: accounts, counter: counter}
	accounts.RegisterObserver(s.observe)
	accounts.RegisterTypeRemover(removeType)
	identities.RegisterMover(wp.User, identity.MoveColumn("{tally_member_ranks}", "user_id"))
	identities.RegisterMover(wp.User, identity.MoveColumn("{tally_member_badges}", "user_id"))
	return s
}

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() feature.Feature {
	return feature.Feature{
		Name:         "honours",
		Tasks:        map[feature.Job]feature.Task{feature.Refresh: s.refresh, feature.Prune: s.prune},
		Invariants:   invariants,
		Notices:      s.notices,
		Exports:      []export.Table{s.ranksTable(0), s.badgesTable(0)},
		PersonalData: s.personalData,
		Erase:        s.erase,
	}
}
