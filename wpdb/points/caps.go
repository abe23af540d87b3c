package points

import (
	"context"
	"time"

	"wptally/wpdb"
)

// applyCaps lowers first credits to what is left of each member's cap for the day. A reversal frees none of a cap,
// and backfill neither obeys nor uses one.
func applyCaps(ctx context.Context, tx *wpdb.Tx, rules Rules, dayStart time.Time, users []int64, rulings []ruling) error {
	if rules.DailyPostCap == 0 && rules.DailyCommentCap == 0 {
		return nil
	}
	type earner struct {
		user   int64
		object Object
	}
	type earning struct {
		earner
		sum int64
	}
	earnings, err := wpdb.Select(ctx, tx, func(e *earning) []any { return []any{&e.user, &e.object, &e.sum} },
		`SELECT user_id, object, SUM(delta) FROM {tally_ledger}
		 WHERE user_id IN `+wpdb.In(users)+` AND kind = 'credit' AND at >= ? AND reason <> ? GROUP BY user_id, object`,
		dayStart, backfillNote)
	if err != nil {
		return err
	}
	earned := map[earner]int64{}
	for _, e := range earnings {
		earned[e.earner] = e.sum
	}

	for i := range rulings {
		v, object := &rulings[i].verdict, rulings[i].Object
		limit, who := rules.dailyCap(object), earner{v.record.user, object}
		if limit == 0 || v.Result != Credited || v.note == backfillNote {
			continue
		}
		if left := limit - earned[who]; left > 0 {
			v.record.amount = min(v.record.amount, left)
			earned[who] += v.record.amount
		} else {
			*v = unchanged(record{state: unpaid, post: v.record.post}, "daily_cap")
		}
	}
	return nil
}
