// Package points pays members by the site's rules, exactly once, and takes an award back with its cause.
//
// A post or comment is a subject. A policy (policy.go) compares it with our record of it: first as it was at each
// status change that the plugin recorded (transitions.go), then as it is now. settle.go carries the decisions out under
// that record's lock. Webhooks, jobs, adoption and backfill differ only in which subjects they look at and which policy
// they use.
//
// Likes, votes, comments received and joining are causes (cause.go). Both become payments (payment.go). A check-in
// (check_in.go) is never taken back, so it is neither.
package points

import (
	"context"
	"errors"

	"wptally/wpdb/activity"
	"wptally/wpdb/batch"
	"wptally/wpdb/cache"
	"wptally/wpdb/export"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// The jobs that settle what no webhook has.
const (
	// CreditJob pays for what was published or approved.
	CreditJob feature.Job = "credit"
	// ReverseJob takes back what was paid for spam, and for what was trashed or deleted.
	ReverseJob feature.Job = "reverse"
	// AwardJob pays for likes, votes and joining, and makes the awards that PHP has queued.
	AwardJob feature.Job = "award"
)

// Store is the site's earning rules, and what they have paid.
type Store struct {
	db         *wp.DB
	identities *identity.Store
	ledger     *ledger.Store
	deliveries *batch.Batcher[[]Subject, []Outcome]
	sources    []activity.Source

	checkIns        *batch.Batcher[int64, CheckIn]
	checksInOnVisit *cache.Recent[struct{}, bool]
}

// New returns the store. It does not touch the database.
func New(db *wp.DB, identities *identity.Store, ledger *ledger.Store, sources ...activity.Source) *Store {
	s := &Store{db: db, identities: identities, ledger: ledger, sources: sources}
	s.deliveries = batch.New("points", s.settleTogether)
	s.checkIns = batch.New("check_ins", s.flushCheckIns)
	s.checksInOnVisit = cache.NewRecent(s.loadChecksInOnVisit)
	ledger.SetUnlistedRoles(s.excludedRoles)
	ledger.RegisterTypeRemover(removeRulesOfType)
	identities.RegisterMover(wp.User, moveUser)
	for _, object := range objects {
		identities.RegisterMover(object.kind(), object.move)
	}
	return s
}

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() feature.Feature {
	return feature.Feature{
		Name:     "points",
		Adoption: s.adoption(),
		OwnJobs:  []feature.Job{CreditJob, ReverseJob, AwardJob},
		Tasks: map[feature.Job]feature.Task{
			CreditJob:       s.credit,
			ReverseJob:      s.reverse,
			AwardJob:        s.award,
			feature.Refresh: s.refresh,
			feature.Prune:   s.pruneUnfinishedDeletions,
		},
		Invariants:   invariants,
		Notices:      s.backlogNotices,
		Exports:      []export.Table{s.checkInsTable(0)},
		PersonalData: s.personalData,
		Erase:        s.erase,
	}
}

// award pays what no webhook tells of. The queued awards come last, because a great many may be waiting.
func (s *Store) award(ctx context.Context, run *feature.Run) error {
	return errors.Join(s.settleNewMembers(ctx, run), s.settleActivity(ctx, run), s.ledger.MakeQueuedAwards(ctx, run))
}

func (s *Store) refresh(ctx context.Context, run *feature.Run) error {
	return errors.Join(s.repairMeta(ctx, run), s.recordPastActivity(ctx, run, nil))
}

// newRun is for work that a request does, and that a job would otherwise do.
func (s *Store) newRun() *feature.Run { return feature.NewRun(s.db, feature.RunOptions{}) }
