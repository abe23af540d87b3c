package stats

import (
	"context"
	"maps"
	"slices"
	"strings"

	"wptally/wpdb"
)

// queueSiteDays adds the posts' changes to the site's days. All transactions on a node share those rows, so they take
// them last, and in the same order.
func queueSiteDays(tx *wpdb.Tx, changes map[postDay]Counts) {
	byDay := map[string]Counts{}
	for key, delta := range changes {
		byDay[key.day] = byDay[key.day].plus(delta)
	}
	if len(byDay) == 0 {
		return
	}
	var args []any
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		args = append(args, day, byDay[day].Views, byDay[day].Likes, byDay[day].Dislikes)
	}
	rows := strings.Repeat(",(?, "+wpdb.ThisNode+", ?, ?, ?)", len(byDay))[1:]
	tx.Queue("INSERT INTO {tally_site_days} (day, node, views, likes, dislikes) VALUES "+rows+addToDay, args...)
}

func selectSiteDays(ctx context.Context, q wpdb.Querier, from, to string) ([]Day, error) {
	return wpdb.Select(ctx, q, dayFields, `SELECT CAST(day AS CHAR), SUM(views), SUM(likes), SUM(dislikes)
		FROM {tally_site_days} WHERE day BETWEEN ? AND ? GROUP BY day ORDER BY day`, from, to)
}
