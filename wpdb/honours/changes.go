package honours

import (
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

// The events.
const (
	RankChanged = "rank.changed"
	BadgeEarned = "badge.earned"
	BadgeLost   = "badge.lost"
)

// changes gathers rows to write, and their events. Each change is also made to its member, so the next one sees it.
type changes struct {
	now                    time.Time
	ranks, badges, dropped wpdb.Rows
	events                 []event
}

type event struct {
	user      int64
	eventType string
	data      map[string]any
}

// scope says which definitions to decide on.
type scope bool

const (
	inForce   scope = false
	importing scope = true
)

func (all *definitions) badgesIn(within scope) []storedBadge {
	isOutside := func(b storedBadge) bool { return scope(b.IsImporting) != within }
	return slices.DeleteFunc(slices.Clone(all.Badges), isOutside)
}

// decide brings a member's rows up to date with their numbers.
func (c *changes) decide(all *definitions, within scope, m *member) {
	for _, pointType := range all.rankedTypes() {
		if ranks := all.Ranks[pointType]; scope(ranks.IsImporting) == within {
			c.decideRank(m, pointType, &ranks.Ranks)
		}
	}
	c.dropDeletedBadges(all, m)
	for _, badge := range all.badgesIn(within) {
		isHeldBack := slices.Contains(all.HeldBack, badge.Metric) && m.hasFallen(badge)
		if m.followsMetric(badge) && !isHeldBack {
			c.decideBadge(m, badge)
		}
	}
}

func (c *changes) decideBadge(m *member, badge storedBadge) {
	row, number := m.badges[badge.ID], m.number(badge)
	isDeferred := row.state == stateDeferred
	switch {
	case isDeferred && !m.qualifies(badge):
		c.dropBadge(m, badge.ID)
	case m.qualifies(badge) == row.isHeld(), isDeferred && number == row.deferredAt:
		// The row is right as it is.
	case row.isHeld():
		c.setBadge(m, badge, stateLost, c.now)
	case badge.IsImporting, isDeferred && number < row.deferredAt:
		c.setBadge(m, badge, stateDeferred, c.now)
	default:
		c.setBadge(m, badge, stateEarned, c.now)
	}
}

func (c *changes) decideRank(m *member, pointType string, ranks *Ranks) {
	row, rank := m.ranks[pointType], ranks.at(m.rankIndex(pointType, ranks))
	if row.cappedAt != nil && ranks.score(m.totals[pointType]) > *row.cappedAt {
		row.cappedAt = nil
		c.setRank(m, pointType, row)
	}
	last := row.announced
	row.announced = Rank{}
	if rank != nil {
		row.announced = *rank
	}
	if row.announced.Key == last.Key {
		return
	}
	previous := ranks.at(ranks.index(last.Key))
	if previous == nil && last.Key != "" {
		previous = &last // It has been removed.
	}
	c.setRank(m, pointType, row)
	data := map[string]any{"type": pointType, "rank": rank, "previous": previous}
	c.events = append(c.events, event{m.id, RankChanged, data})
}

func (c *changes) setRank(m *member, pointType string, row rankRow) {
	m.ranks[pointType] = row
	c.ranks.Add(m.id, pointType, row.announced.Key, row.announced.Name, row.announced.Min,
		row.imported, row.floor, row.cappedAt)
}

// setBadge announces the change if it gives or takes the badge.
func (c *changes) setBadge(m *member, badge storedBadge, state badgeState, at time.Time) {
	before, row := m.badges[badge.ID], badgeRow{m.id, badge.ID, badge.Key, badge.Name, state, at, 0}
	if state == stateDeferred {
		row.deferredAt = m.number(badge)
	}
	m.badges[badge.ID] = row
	c.badges.Add(m.id, badge.ID, badge.Key, badge.Name, string(state), at, row.deferredAt)
	switch {
	case row.isHeld() && !before.isHeld():
		c.announceBadge(m, BadgeEarned, badge.Badge)
	case !row.isHeld() && before.isHeld():
		c.announceBadge(m, BadgeLost, badge.Badge)
	}
}

func (c *changes) dropDeletedBadges(all *definitions, m *member) {
	defined := all.badgeIDs()
	for _, id := range slices.Sorted(maps.Keys(m.badges)) {
		// A higher id is of a badge that was made after the definitions were read.
		if slices.Contains(defined, id) || id > all.LastBadgeID {
			continue
		}
		if row := m.badges[id]; row.isHeld() {
			c.announceBadge(m, BadgeLost, Badge{row.key, BadgeSettings{Name: row.name}})
		}
		c.dropBadge(m, id)
	}
}

func (c *changes) dropBadge(m *member, id int64) {
	delete(m.badges, id)
	c.dropped.Add(m.id, id)
}

func (c *changes) announceBadge(m *member, eventType string, badge Badge) {
	shown := map[string]any{
		"key": badge.Key, "name": badge.Name, "description": badge.Description, "image": badge.Image,
	}
	c.events = append(c.events, event{m.id, eventType, map[string]any{"badge": shown}})
}

func (c *changes) isEmpty() bool { return c.ranks.Len()+c.badges.Len()+c.dropped.Len() == 0 }

// save queues the rows. It announces nothing.
func (c *changes) save(tx *wpdb.Tx) {
	tx.Queue(`INSERT INTO {tally_member_ranks}
		(user_id, type, rank_key, rank_name, rank_min, imported_key, floor_key, capped_at) VALUES ?
		ON DUPLICATE KEY UPDATE rank_key = VALUES(rank_key), rank_name = VALUES(rank_name), rank_min = VALUES(rank_min),
		imported_key = VALUES(imported_key), floor_key = VALUES(floor_key), capped_at = VALUES(capped_at)`, c.ranks)
	tx.Queue("DELETE FROM {tally_member_badges} WHERE (user_id, badge_id) IN (?)", c.dropped)
	tx.Queue(`INSERT INTO {tally_member_badges} (user_id, badge_id, badge_key, badge_name, state, at, deferred_at)
		VALUES ? ON DUPLICATE KEY UPDATE badge_name = VALUES(badge_name), state = VALUES(state), at = VALUES(at),
		deferred_at = VALUES(deferred_at)`, c.badges)
}

func (c *changes) announce(accounts *ledger.Accounts) {
	for _, e := range c.events {
		accounts.Announce(e.user, e.eventType, e.data)
	}
}
