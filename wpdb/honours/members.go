package honours

import (
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// members is by id.
type members map[int64]*member

func newMembers(users []int64) members {
	all := make(members, len(users))
	for _, user := range users {
		all[user] = &member{
			user, map[string]ledger.Totals{}, map[string]rankRow{}, map[int64]badgeRow{}, map[Optional]int64{},
		}
	}
	return all
}

func (ms members) ids() []int64 { return slices.Sorted(maps.Keys(ms)) }

// existing returns those of ids that are WordPress users, in the same order.
func (s *Store) existing(ctx context.Context, ids []int64) ([]int64, error) {
	exists, err := wp.ExistingUsers(ctx, s.db, ids)
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return !exists[id] }), err
}

// readMembers reads all but the counts, without a lock.
func (s *Store) readMembers(ctx context.Context, all *definitions, users []int64) (members, error) {
	types, err := ledger.LoadTypes(ctx, s.db)
	if err != nil {
		return nil, err
	}
	ms := newMembers(users)
	for _, pointType := range types.Keys() {
		if err := ms.readTotals(ctx, s.db, pointType); err != nil {
			return nil, err
		}
	}
	return ms, ms.readRows(ctx, s.db, all)
}

func (ms members) readTotals(ctx context.Context, q wpdb.Querier, pointType string) error {
	totals, err := ledger.ReadTotals(ctx, q, pointType, ms.ids())
	for user, found := range totals {
		ms[user].totals[pointType] = found
	}
	return err
}

// readRows reads only the tables that the site has used.
func (ms members) readRows(ctx context.Context, q wpdb.Querier, all *definitions) error {
	if len(all.Ranks) > 0 {
		if err := ms.readRanks(ctx, q); err != nil {
			return err
		}
	}
	if all.LastBadgeID == 0 {
		return nil
	}
	return ms.readBadges(ctx, q)
}

func (ms members) readRanks(ctx context.Context, q wpdb.Querier) error {
	fields := func(r *rankRow) []any {
		return []any{
			&r.user, &r.pointType, &r.announced.Key, &r.announced.Name, &r.announced.Min,
			&r.imported, &r.floor, &r.cappedAt,
		}
	}
	rows, err := wpdb.Select(ctx, q, fields, `
		SELECT user_id, type, rank_key, rank_name, rank_min, imported_key, floor_key, capped_at
		FROM {tally_member_ranks} WHERE user_id IN (?)`, ms.ids())
	for _, row := range rows {
		ms[row.user].ranks[row.pointType] = row
	}
	return err
}

func (ms members) readBadges(ctx context.Context, q wpdb.Querier) error {
	fields := func(r *badgeRow) []any {
		return []any{&r.user, &r.badgeID, &r.key, &r.name, &r.state, &r.at, &r.deferredAt}
	}
	rows, err := wpdb.Select(ctx, q, fields, `
		SELECT user_id, badge_id, badge_key, badge_name, state, at, deferred_at FROM {tally_member_badges}
		WHERE user_id IN (?)`, ms.ids())
	for _, row := range rows {
		ms[row.user].badges[row.badgeID] = row
	}
	return err
}

// readCounts asks only for the counts that can give or take one of the badges.
func (s *Store) readCounts(ctx context.Context, q wpdb.Querier, ms members, badges []storedBadge) error {
	for _, metric := range countedMetrics {
		var users []int64
		var atMost int64
		for _, badge := range badges {
			for _, m := range ms {
				if badge.Metric == metric && m.followsMetric(badge) {
					users, atMost = append(users, m.id), max(atMost, m.countNeeded(badge))
				}
			}
		}
		if len(users) == 0 {
			continue
		}
		counts, err := s.counter.Counts(ctx, q, string(metric), wpdb.SortedUnique(users), atMost)
		if err != nil {
			return err
		}
		for user, count := range counts {
			ms[user].counts[metric] = count
		}
	}
	return nil
}
