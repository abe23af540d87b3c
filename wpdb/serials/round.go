package serials

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"wptally/wpdb"
)

// round is one attempt at a batch of requests: what it read under the counters' locks, and what it will write. It takes
// the same few statements, however many requests and counters there are.
type round struct {
	tx       *wpdb.Tx
	now      time.Time
	counters map[string]*lockedCounter
	issues   map[scoped]Issue     // by issue id
	lastLive map[scoped]time.Time // by visitor
	inserts  wpdb.Rows
}

// scoped is an issue id or a visitor within one counter.
type scoped struct{ counterKey, value string }

type lockedCounter struct {
	*counter
	changed bool
	// markErr keeps this counter's live numbers from going out, and no other's.
	markErr error
}

func (s *Store) startRound(ctx context.Context, tx *wpdb.Tx, requests []Request) (*round, error) {
	r := &round{
		tx:       tx,
		counters: map[string]*lockedCounter{},
		issues:   make(map[scoped]Issue, len(requests)),
		lastLive: make(map[scoped]time.Time, len(requests)),
	}
	keys := map[string]bool{}
	for _, request := range requests {
		keys[request.CounterKey] = true
	}
	list, args := wpdb.Placeholders(slices.Sorted(maps.Keys(keys)))
	wpdb.QueueSelect(tx, counterFields, func(c counter) { r.counters[c.Key] = &lockedCounter{counter: &c} },
		countersWhere+"counter_key IN "+list+" ORDER BY counter_key FOR UPDATE", args...)
	r.queueRepeats(requests)
	// How far back to look is known only once the counters have been read. Guessing saves a round trip.
	lastCooldown := time.Duration(s.lastCooldown.Load())
	guess := s.db.Now().UTC().Truncate(time.Microsecond).Add(-lastCooldown)
	if lastCooldown > 0 {
		r.queueCooldowns(requests, guess)
	}
	if err := tx.Send(ctx); err != nil {
		return nil, err
	}

	r.now = s.db.Now().UTC().Truncate(time.Microsecond) // Read under the lock, so that times rise with the numbers.
	var longest time.Duration
	for _, c := range r.counters {
		noted := c.mark
		c.markErr = s.consultMark(ctx, c.counter)
		// Writing the mark stops the other instances. On a cluster node that merely lags, it is the write that conflicts.
		c.changed = c.mark > noted
		if c.Mode == Live {
			longest = max(longest, c.cooldown())
		}
	}
	if since := r.now.Add(-longest); longest > 0 && (lastCooldown == 0 || since.Before(guess)) {
		r.queueCooldowns(requests, since)
	}
	s.lastCooldown.Store(int64(longest))
	return r, tx.Send(ctx)
}

// queueRepeats reads the requests' own earlier issues.
func (r *round) queueRepeats(requests []Request) {
	args := make([]any, 0, 2*len(requests))
	for _, request := range requests {
		args = append(args, request.IssueID, request.CounterKey)
	}
	wpdb.QueueSelect(r.tx, recordFields, r.remember,
		selectFromIssues+"FORCE INDEX (by_id) WHERE (issue_id, counter_key) IN ("+strings.Repeat(",(?,?)", len(requests))[1:]+")", args...)
}

// queueCooldowns reads the issues that may hold the requests' visitors in a cooldown.
func (r *round) queueCooldowns(requests []Request, since time.Time) {
	var visitors [][]byte
	for _, request := range requests {
		if request.Visitor != nil {
			visitors = append(visitors, request.Visitor.Key())
		}
	}
	if list, args := wpdb.Placeholders(visitors); len(args) > 0 {
		wpdb.QueueSelect(r.tx, recordFields, r.remember,
			selectFromIssues+"FORCE INDEX (by_visitor) WHERE visitor IN "+list+" AND mode = 'live' AND issued_at > ?", append(args, since)...)
	}
}

func (r *round) remember(taken record) {
	r.issues[scoped{taken.CounterKey, taken.ID}] = taken.issue()
	if taken.Mode != Live || taken.visitor == nil {
		return
	}
	if visitor := (scoped{taken.CounterKey, string(taken.visitor)}); taken.IssuedAt.After(r.lastLive[visitor]) {
		r.lastLive[visitor] = taken.IssuedAt
	}
}

func (r *round) save() {
	r.inserts.Queue(r.tx, "INSERT INTO {tally_issues} (counter_key, mode, number, issue_id, formatted, issued_at, visitor) VALUES :rows")
	var counters wpdb.Rows
	for _, c := range r.counters {
		if c.changed {
			counters.Add(c.Key, c.live.current, c.test.current, c.mark)
		}
	}
	counters.Queue(r.tx, `INSERT INTO {tally_counters} (counter_key, live_current, test_current, mark) VALUES :rows
		ON DUPLICATE KEY UPDATE live_current = VALUES(live_current), test_current = VALUES(test_current), mark = VALUES(mark)`)
}
