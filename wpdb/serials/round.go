package serials

import (
	"context"
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
)

// round is one attempt at a batch of requests: what it read under the counters' locks, and what it will write. It takes
// four statements, however many requests and counters there are.
type round struct {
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
		counters: map[string]*lockedCounter{},
		issues:   make(map[scoped]Issue, len(requests)),
		lastLive: make(map[scoped]time.Time, len(requests)),
	}
	keys := map[string]bool{}
	for _, request := range requests {
		keys[request.CounterKey] = true
	}
	list, args := wpdb.Placeholders(slices.Sorted(maps.Keys(keys)))
	found, err := selectCounters(ctx, tx, "counter_key IN "+list+" ORDER BY counter_key FOR UPDATE", args...)
	if err != nil {
		return nil, err
	}
	r.now = s.db.Now().UTC().Truncate(time.Microsecond) // Read under the lock, so that times rise with the numbers.
	for i := range found {
		c := &lockedCounter{counter: &found[i]}
		noted := c.mark
		c.markErr = s.consultMark(ctx, c.counter)
		// Writing the mark stops the other instances. On a cluster node that merely lags, it is the write that conflicts.
		c.changed = c.mark > noted
		r.counters[c.Key] = c
	}
	return r, r.recall(ctx, tx, requests)
}

// recall reads the requests' own earlier issues, and those that may hold their visitors in a cooldown.
func (r *round) recall(ctx context.Context, tx *wpdb.Tx, requests []Request) error {
	ids := make([]string, len(requests))
	var visitors [][]byte
	var longest time.Duration
	for i, request := range requests {
		ids[i] = request.IssueID
		if c := r.counters[request.CounterKey]; c != nil && c.Mode == Live && c.cooldown() > 0 && request.Visitor != nil {
			visitors = append(visitors, request.Visitor.Key())
			longest = max(longest, c.cooldown())
		}
	}
	idList, args := wpdb.Placeholders(ids)
	query := "FORCE INDEX (by_id) WHERE issue_id IN " + idList
	if len(visitors) > 0 {
		visitorList, visitorArgs := wpdb.Placeholders(visitors)
		query += " UNION ALL " + selectFromIssues + "FORCE INDEX (by_visitor) WHERE visitor IN " + visitorList + " AND mode = 'live' AND issued_at > ?"
		args = append(append(args, visitorArgs...), r.now.Add(-longest))
	}
	records, err := selectRecords(ctx, tx, query, args...)
	for _, earlier := range records {
		r.remember(earlier)
	}
	return err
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

func (r *round) save(ctx context.Context, tx *wpdb.Tx) error {
	r.inserts.Queue(tx, "INSERT INTO {tally_issues} (counter_key, mode, number, issue_id, formatted, issued_at, visitor) VALUES :rows")
	var counters wpdb.Rows
	for _, c := range r.counters {
		if c.changed {
			counters.Add(c.Key, c.live.current, c.test.current, c.mark)
		}
	}
	return counters.Exec(ctx, tx, `INSERT INTO {tally_counters} (counter_key, live_current, test_current, mark) VALUES :rows
		ON DUPLICATE KEY UPDATE live_current = VALUES(live_current), test_current = VALUES(test_current), mark = VALUES(mark)`)
}
