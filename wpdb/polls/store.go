// Package polls keeps one changeable ballot for each voter and poll, on each post or for the whole site.
//
// Every change to a vote goes through lockedPoll, under the lock on the poll's row. Group commit keeps that one lock
// from being a bottleneck. A vote seldom changes that row, so on a cluster votes on different posts do not conflict.
// An edit conflicts with them all (queueLockPolls), so no vote slips past a closing or the dropping of its option.
package polls

import (
	"wptally/wpdb"
	"wptally/wpdb/batch"
	"wptally/wpdb/cache"
	"wptally/wpdb/export"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

// Difficulty is the poll that exists from the start, and that inherits the site's old votes.
const Difficulty = "difficulty"

// A span begins above 0, so those of posts leave out the SiteWide rows.
var (
	pollRows  = wpdb.Span{Table: "{tally_polls}", ID: "id", Rows: 100}
	guestRows = wpdb.Span{Table: "{tally_poll_guests}", ID: "post_id"}
	tallyRows = wpdb.Span{Table: "{tally_poll_tallies}", ID: "post_id"}
	voteRows  = wpdb.Span{Table: "{tally_poll_votes}", ID: "post_id"}
)

// Store is the site's polls.
type Store struct {
	db         *wp.DB
	identities *identity.Store
	ballots    *batch.Batcher[ballot, voteResult]
	live       *cache.Recent[postPoll, liveAnswer]
}

// New returns the store. It does not touch the database.
func New(db *wp.DB, identities *identity.Store) *Store {
	s := &Store{db: db, identities: identities}
	s.ballots = batch.New("votes", s.flush)
	s.live = cache.NewRecent(s.loadLive)
	identities.RegisterMover(wp.Post, movePost)
	identities.RegisterMover(wp.User, moveUser)
	return s
}

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() feature.Feature {
	return feature.Feature{
		Name:         "polls",
		Adoption:     []feature.AdoptionStep{{Name: "votes", Over: wp.Posts, Adopt: s.adopt}},
		Tasks:        map[feature.Job]feature.Task{feature.Refresh: s.refresh, feature.Prune: s.prune},
		Invariants:   invariants,
		Exports:      []export.Table{s.votesTable(s.eachVoteWhere("TRUE"))},
		PersonalData: s.personalData,
		Erase:        s.erase,
	}
}
