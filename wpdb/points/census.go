package points

import (
	"context"
	"fmt"
	"sort"
	"time"

	"wptally/wpdb"
)

// A position far down the list needs to know how many members have each balance, and counting them all takes longer as
// the site grows. So the refresh job counts them, and a request adds only what the ledger has recorded since. Nothing
// records that a user was deleted, so that alone waits for the next count.

const (
	// censusLife bounds that wait where the job is seldom run. After it, a request has them counted.
	censusLife = 5 * time.Minute
	// Entries need not commit in the order of their ids, but all before one that is this old have ended.
	settledAfter = time.Minute
)

// tier says how many members have at least a balance.
type tier struct{ balance, members int64 }

// tiers are in falling order of balance.
type tiers []tier

func (t tiers) above(balance int64) int64 {
	if n := sort.Search(len(t), func(i int) bool { return t[i].balance <= balance }); n > 0 {
		return t[n-1].members
	}
	return 0
}

// sumTiers adds up a query's rows of points and members.
func (s *Store) sumTiers(ctx context.Context, query string) (tiers, error) {
	sums, err := wpdb.Select(ctx, s.db, func(t *tier) []any { return []any{&t.balance, &t.members} },
		"SELECT points, SUM(members) FROM ("+query+") counted GROUP BY points ORDER BY points DESC")
	for i := 1; i < len(sums); i++ {
		sums[i].members += sums[i-1].members
	}
	return sums, err
}

// census is the tiers as they stood after one entry, among the users up to one id.
type census struct {
	tiers
	lastEntry, lastUser int64
	taken               time.Time
}

// changes is a query for how the tiers have changed since: each entry moves a member, and each new user starts at 0.
func (c *census) changes() string {
	return fmt.Sprintf(`
		SELECT balance AS points, 1 AS members FROM {tally_ledger} WHERE id > %d
		UNION ALL SELECT balance - delta, -1 FROM {tally_ledger} WHERE id > %[1]d
		UNION ALL SELECT 0, COUNT(*) FROM {users} WHERE ID > %d`, c.lastEntry, c.lastUser)
}

func (s *Store) takeCensus(ctx context.Context) (_ *census, err error) {
	c := &census{taken: s.db.Now()}
	c.lastEntry, err = wpdb.Value[int64](ctx, s.db,
		"SELECT id FROM {tally_ledger} FORCE INDEX (by_time) WHERE at < ? ORDER BY at DESC, id DESC LIMIT 1", c.taken.Add(-settledAfter))
	if err != nil {
		return nil, err
	}
	if c.lastUser, err = wpdb.Value[int64](ctx, s.db, "SELECT COALESCE(MAX(ID), 0) FROM {users}"); err != nil {
		return nil, err
	}
	// One statement, so that the changes that it takes off are those that it has counted.
	c.tiers, err = s.sumTiers(ctx, "SELECT COALESCE(a.balance, 0) AS points, COUNT(*) AS members FROM "+everyUser+
		" GROUP BY points UNION ALL SELECT points, -members FROM ("+c.changes()+") changes")
	if err != nil {
		return nil, err
	}
	s.census.Store(c)
	return c, nil
}

// renewCensus spares an instance that has never been asked for such a position.
func (s *Store) renewCensus(ctx context.Context) (err error) {
	if s.census.Load() != nil {
		_, err = s.takeCensus(ctx)
	}
	return err
}

// field is every member's balance: a census, and the changes since.
type field struct{ census, changes tiers }

func (f field) above(balance int64) int64 { return f.census.above(balance) + f.changes.above(balance) }

func (s *Store) loadField(ctx context.Context, _ struct{}) (_ field, err error) {
	c := s.census.Load()
	if c == nil || s.db.Now().Sub(c.taken) > censusLife {
		if c, err = s.takeCensus(ctx); err != nil {
			return field{}, err
		}
	}
	changes, err := s.sumTiers(ctx, c.changes())
	return field{c.tiers, changes}, err
}
