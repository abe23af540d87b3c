package points

import (
	"context"
	"errors"

	"wptally/wpdb"
)

// The job runs every minute by default. A member costs the server a look at each of their meta rows.
const (
	balanceBudget = 5_000
	markerBudget  = 2_000
)

// refresh books what other code did to community_points, mends that mirror and the markers, tightens the leaderboards'
// bounds, and renews the census.
func (s *Store) refresh(ctx context.Context, run *wpdb.Run) error {
	changes := guard{
		holdsBack: func() (bool, error) { return s.massChange(ctx, run) },
		act:       func(users []int64) { s.rebook(ctx, run, "outside changes booked", users) },
	}
	err := run.Sweep(ctx, wpdb.Sweep{Name: "points.balances", Over: wpdb.Users, Budget: balanceBudget}, func(chunk wpdb.Chunk) error {
		changed, damaged, err := s.compareBalances(ctx, chunk)
		if err != nil {
			return err
		}
		s.rebook(ctx, run, "community_points repaired", damaged)
		return changes.add(changed)
	})
	if err != nil {
		return err
	}
	changes.flush()
	for _, object := range objects {
		sweep := wpdb.Sweep{Name: "points.markers", Over: object.records(), Budget: markerBudget}
		err := s.sweep(ctx, run, object, sweep, judgeMirrors,
			"SELECT object_id FROM {tally_subjects} WHERE object = $object AND object_id BETWEEN :first AND :last AND marked_at <> 0")
		if err != nil {
			return err
		}
	}
	return errors.Join(s.tightenGains(ctx, run), s.renewCensus(ctx))
}

// compareBalances returns the users of a chunk whose community_points is another number than their balance, and those
// whose row is missing, doubled or not a plain number.
func (s *Store) compareBalances(ctx context.Context, chunk wpdb.Chunk) (changed, damaged []int64, err error) {
	type pair struct {
		user    int64
		balance *int64
		shown   string
		rows    int
	}
	// One statement, so that a credit which commits meanwhile does not look like a difference.
	pairs, err := wpdb.Select(ctx, s.db, func(p *pair) []any { return []any{&p.user, &p.balance, &p.shown, &p.rows} }, chunk.SQL(`
		SELECT mirrored.user_id, a.balance, COALESCE(oldest.meta_value, ''), mirrored.copies FROM (
			SELECT u.ID AS user_id, MIN(m.umeta_id) AS oldest_id, COUNT(m.umeta_id) AS copies
			FROM {users} u LEFT JOIN {usermeta} m ON m.user_id = u.ID AND CAST(m.meta_key AS BINARY) = ?
			WHERE u.ID BETWEEN :first AND :last GROUP BY u.ID
		) mirrored
		LEFT JOIN {usermeta} oldest ON oldest.umeta_id = mirrored.oldest_id
		LEFT JOIN {tally_accounts} a ON a.user_id = mirrored.user_id
		WHERE a.user_id IS NOT NULL OR mirrored.copies > 0`), balanceKey)
	for _, p := range pairs {
		var balance int64
		if p.balance != nil {
			balance = *p.balance
		}
		if shown, numeric := ParseBalance(p.shown); numeric && shown != balance {
			changed = append(changed, p.user)
		} else if p.rows != 1 || p.shown != decimal(balance) {
			damaged = append(damaged, p.user)
		}
	}
	return changed, damaged, err
}

// rebook opens and saves the members' book, which is all it takes.
func (s *Store) rebook(ctx context.Context, run *wpdb.Run, what string, users []int64) {
	run.Mend(ctx, "user", what, users, func(tx *wpdb.Tx, users []int64) error { return s.bookDifferences(ctx, tx, users, Outside) })
}

func (s *Store) bookDifferences(ctx context.Context, tx *wpdb.Tx, users []int64, kind Kind) error {
	book, err := s.openBook(ctx, tx, users, kind)
	if err != nil {
		return err
	}
	book.save(tx)
	return nil
}

// massChange reports whether so many balances were changed from outside that the run must leave them.
func (s *Store) massChange(ctx context.Context, run *wpdb.Run) (bool, error) {
	changed, err := wpdb.Value[int64](ctx, s.db, `
		SELECT COUNT(DISTINCT m.user_id) FROM {usermeta} m JOIN {users} u ON u.ID = m.user_id LEFT JOIN {tally_accounts} a ON a.user_id = m.user_id
		WHERE m.meta_key = ? AND m.meta_value REGEXP '^ *[-+]?[0-9]' AND m.meta_value + 0 <> COALESCE(a.balance, 0)`, balanceKey)
	if err != nil {
		return false, err
	}
	total, err := wpdb.Span{Table: "{tally_accounts}"}.Count(ctx, s.db)
	if err != nil {
		return false, err
	}
	return run.HoldsBack("members' community_points were changed from outside, and the differences were not booked", changed, max(total, changed)), nil
}
