package points

import (
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
)

// BalanceKey is the user meta that mirrors a balance. What it held at the first start has been adopted.
const BalanceKey = balanceKey

// ImportBalances adds members' balances in another plugin to their own. The first import from a source adds the whole
// balance, and a later one only a rise above the highest imported. source is also the entries' reason.
func (s *Store) ImportBalances(ctx context.Context, run *wpdb.Run, source string, balances map[int64]int64) error {
	plan, err := planImport(ctx, s.db, source, balances)
	if err == nil && len(plan.deltas) > 0 && !run.DryRun {
		err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			book, err := s.openBook(ctx, tx, slices.Collect(maps.Keys(balances)), Outside)
			if err != nil {
				return err
			}
			if plan, err = planImport(ctx, tx, source, balances); err != nil {
				return err
			}
			var imported wpdb.Rows
			for _, user := range slices.Sorted(maps.Keys(plan.deltas)) {
				imported.Add(user, []byte(source), balances[user])
				if delta := plan.deltas[user]; delta != 0 {
					book.add(Entry{UserID: user, Kind: Import, Delta: delta, Reason: source})
				}
			}
			book.save(tx)
			imported.Queue(tx,
				"INSERT INTO {tally_imported_balances} (user_id, source, balance) VALUES :rows ON DUPLICATE KEY UPDATE balance = VALUES(balance)")
			return nil
		})
	}
	if err != nil {
		return err
	}
	for what, n := range plan.report {
		run.Count(what, n)
	}
	return nil
}

type importPlan struct {
	// deltas has each member whose balance in the source is to be remembered. A first balance of 0 is, without an entry.
	deltas map[int64]int64
	report map[string]int64
}

func planImport(ctx context.Context, q wpdb.Querier, source string, balances map[int64]int64) (importPlan, error) {
	type member struct {
		user, balance, imported int64
		known                   bool
	}
	members, err := wpdb.Select(ctx, q, func(m *member) []any { return []any{&m.user, &m.balance, &m.imported, &m.known} }, `
		SELECT u.ID, COALESCE(a.balance, 0), COALESCE(i.balance, 0), i.user_id IS NOT NULL FROM {users} u
		LEFT JOIN {tally_accounts} a ON a.user_id = u.ID
		LEFT JOIN {tally_imported_balances} i ON i.user_id = u.ID AND i.source = ?
		WHERE u.ID IN `+wpdb.In(slices.Collect(maps.Keys(balances))), []byte(source))
	plan := importPlan{map[int64]int64{}, map[string]int64{"skipped, balances of deleted users": int64(len(balances) - len(members))}}
	for _, m := range members {
		switch delta := balances[m.user] - m.imported; {
		case m.known && delta == 0:
			plan.report["skipped, balances already imported"]++
		case m.known && delta < 0:
			plan.report["kept, balances that have since dropped in the source"]++
			plan.report["kept, points by which they have dropped"] -= delta
		case max(m.balance+delta, -m.balance-delta) > maxBalance:
			plan.report["skipped, balances that would pass 10^15"]++
		case delta == 0:
			plan.deltas[m.user] = 0
			plan.report["skipped, balances of 0"]++
		default:
			plan.deltas[m.user] = delta
			plan.report["balances imported"]++
			plan.report["points imported"] += delta
		}
	}
	return plan, err
}
