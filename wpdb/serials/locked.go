package serials

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// lockedBatch is one attempt at a batch of requests: what it read under the counters' locks, and what it will write. It
// takes the same few statements, however many requests and counters there are.
type lockedBatch struct {
	tx       *wpdb.Tx
	now      time.Time
	counters map[string]*lockedCounter
	issues   map[keyInCounter]Issue     // by issue id
	lastLive map[keyInCounter]time.Time // by visitor
	inserts  wpdb.Rows
}

// keyInCounter is an issue id or a visitor within one counter.
type keyInCounter struct{ counterKey, value string }

type lockedCounter struct {
	*counter
	changed bool
	// stateErr keeps this counter's live numbers from going out, and no other's.
	stateErr error
}

func (s *Store) lockBatch(
	ctx context.Context, tx *wpdb.Tx, folders []string, zone *time.Location, requests []Request,
) (*lockedBatch, error) {
	b := &lockedBatch{
		tx:       tx,
		counters: map[string]*lockedCounter{},
		issues:   make(map[keyInCounter]Issue, len(requests)),
		lastLive: make(map[keyInCounter]time.Time, len(requests)),
	}
	var keys []string
	for _, request := range requests {
		keys = append(keys, request.CounterKey)
	}
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	year := s.db.Now().In(zone).Year()
	counters := wpdb.QueueRead(tx, counterFields,
		countersWhere+"c.counter_key IN (?) ORDER BY c.counter_key FOR UPDATE", year, year, keys)
	repeats := b.queueRepeats(requests)
	recent := b.queueRecentIssues(requests, keys)
	requireRecognized := func() error { return nil }
	members := membersOf(requests)
	if len(members) > 0 {
		requireRecognized = s.identities.QueueRecognition(tx, wp.User, members)
	}
	if err := tx.Send(ctx); err != nil {
		return nil, err
	}
	if err := requireRecognized(); err != nil {
		return nil, err
	}
	for _, c := range counters.Rows() {
		b.counters[c.Key] = &lockedCounter{counter: &c}
	}

	b.now = s.db.Now().UTC().Truncate(time.Microsecond) // Read under the lock, so that times rise with the numbers.
	if b.now.In(zone).Year() != year {
		// The year changed during the wait for the lock, so the wrong series were read.
		return nil, wpdb.DoFirst(func(context.Context) error { return nil })
	}
	yearsOf := listYears(folders)
	for _, c := range b.counters {
		noted := c.active().highestIssued
		c.stateErr = c.checkFiles(folders, yearsOf)
		// Storing it stops the other instances. On a cluster node that merely lags, it is the write that conflicts.
		c.changed = c.active().highestIssued > noted
	}
	for _, earlier := range slices.Concat(repeats.Rows(), recent.Rows()) {
		b.remember(earlier)
	}
	return b, nil
}

func (c *lockedCounter) checkFiles(folders []string, yearsOf yearsWithFiles) error {
	if err := c.active().checkHighestIssued(folders); err != nil || c.Mode != Live {
		return err
	}
	isLost, err := c.hasLostItsReset(folders, yearsOf)
	if isLost {
		return ErrBehind
	}
	return err
}

// queueRepeats reads the requests' own earlier issues.
func (b *lockedBatch) queueRepeats(requests []Request) *wpdb.QueuedRead[record] {
	var ids wpdb.Rows
	for _, request := range requests {
		ids.Add(request.IssueID, request.CounterKey)
	}
	return wpdb.QueueRead(b.tx, recordFields,
		selectFromIssues+"FORCE INDEX (by_id) WHERE (issue_id, counter_key) IN (?)", ids)
}

// queueRecentIssues reads the issues that may hold the requests' visitors in a cooldown.
func (b *lockedBatch) queueRecentIssues(requests []Request, keys []string) *wpdb.QueuedRead[record] {
	var visitors [][]byte
	for _, request := range requests {
		if request.Visitor != nil {
			visitors = append(visitors, request.Visitor.Key())
		}
	}
	return wpdb.QueueRead(b.tx, recordFields, selectFromIssues+`FORCE INDEX (by_visitor)
		WHERE visitor IN (?) AND mode = 'live' AND issued_at > ? - INTERVAL (
			SELECT CEIL(MAX(cooldown_hours) * 3600) FROM {tally_counters} WHERE counter_key IN (?)
		) SECOND`, visitors, b.tx.Now(), keys)
}

func (b *lockedBatch) remember(taken record) {
	b.issues[keyInCounter{taken.CounterKey, taken.ID}] = taken.issue()
	if taken.Mode != Live || taken.visitor == nil {
		return
	}
	visitor := keyInCounter{taken.CounterKey, string(taken.visitor)}
	if taken.IssuedAt.After(b.lastLive[visitor]) {
		b.lastLive[visitor] = taken.IssuedAt
	}
}

func (b *lockedBatch) save() {
	b.tx.Queue(`INSERT INTO {tally_issues} (counter_key, mode, year, number, issue_id, formatted, issued_at, visitor)
		VALUES ?`, b.inserts)
	var changed []*series
	for _, c := range b.counters {
		if c.changed {
			changed = append(changed, c.active())
		}
	}
	queueSave(b.tx, changed...)
}
