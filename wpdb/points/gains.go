package points

import (
	"context"
	"fmt"
	"strings"
	"time"

	"wptally/wpdb"
)

// A period's leaderboard is read from an index of bounds, so that it need not add up everyone's entries. A bound is what
// a member has gained in the period: it leaves out losses, because a score rises when a loss drops out of the period.
// Each gain raises the bounds, so they are never too low and nothing has to happen at midnight. The refresh job brings
// them down again.

// gainsBudget is how many members' bounds a scheduled run checks.
const gainsBudget = 10_000

// earned holds for the entries that count in a period.
const earned = "l.kind NOT IN ('opening', 'import')"

var (
	periods     = [...]wpdb.Period{wpdb.Today, wpdb.Week, wpdb.Month}
	accountRows = wpdb.Span{Table: "{tally_accounts}", ID: "user_id"}
)

// raiseGains must run under the locks on the entries' accounts.
func raiseGains(tx *wpdb.Tx, entries []Entry) {
	var rows wpdb.Rows
	for _, e := range entries {
		if e.Delta > 0 && e.Kind != Opening && e.Kind != Import {
			for _, period := range periods {
				rows.Add(e.UserID, int(period), e.Delta)
			}
		}
	}
	rows.Queue(tx, insertGains+"at_most + VALUES(at_most)")
}

const insertGains = "INSERT INTO {tally_gains} (user_id, period, at_most) VALUES :rows ON DUPLICATE KEY UPDATE at_most = "

// gain is a row of tally_gains.
type gain struct{ user, period, atMost int64 }

// looseGains returns the right value of each bound that is not exact. users completes "user_id …".
func (s *Store) looseGains(ctx context.Context, q wpdb.Querier, site *wpdb.Site, users string) ([]gain, error) {
	var parts []string
	for _, period := range periods {
		parts = append(parts, fmt.Sprintf(`
			SELECT l.user_id, %d AS period, l.delta AS exact, 0 AS kept FROM {tally_ledger} l FORCE INDEX (by_earner)
			WHERE l.user_id %s AND l.at >= '%s' AND l.delta > 0 AND `+earned, period, users, site.Start(period, s.db.Now()).UTC().Format(time.DateTime)))
	}
	return wpdb.Select(ctx, q, func(g *gain) []any { return []any{&g.user, &g.period, &g.atMost} },
		"SELECT user_id, period, SUM(exact) FROM ("+strings.Join(parts, " UNION ALL ")+`
			UNION ALL SELECT user_id, period, 0, at_most FROM {tally_gains} WHERE user_id `+users+` AND at_most <> 0
		) gains GROUP BY user_id, period HAVING SUM(exact) <> SUM(kept) ORDER BY user_id, period`)
}

// tightenGains makes the bounds exact.
func (s *Store) tightenGains(ctx context.Context, run *wpdb.Run) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	sweep := wpdb.Sweep{Name: "points.gains", Over: accountRows, Budget: gainsBudget, Epoch: site.Epoch(s.db.Now())}
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		loose, err := s.looseGains(ctx, s.db, site, chunk.SQL("BETWEEN :first AND :last"))
		users := make([]int64, len(loose))
		for i, g := range loose {
			users[i] = g.user
		}
		run.Mend(ctx, "user", "members ranked", wpdb.Sorted(users), func(tx *wpdb.Tx, users []int64) error { return s.tighten(ctx, tx, site, users) })
		return err
	})
}

func (s *Store) tighten(ctx context.Context, tx *wpdb.Tx, site *wpdb.Site, users []int64) error {
	if _, err := tx.Exec(ctx, "UPDATE {tally_accounts} SET version = version + 1 WHERE user_id IN "+wpdb.In(users)+" ORDER BY user_id"); err != nil {
		return err
	}
	loose, err := s.looseGains(ctx, tx, site, "IN "+wpdb.In(users))
	if err != nil {
		return err
	}
	var rows wpdb.Rows
	for _, g := range loose {
		rows.Add(g.user, g.period, g.atMost)
	}
	rows.Queue(tx, insertGains+"VALUES(at_most)")
	return nil
}
