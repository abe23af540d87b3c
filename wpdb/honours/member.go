package honours

import (
	"slices"
	"time"

	"wptally/wpdb/ledger"
)

// rankRow is a row of tally_member_ranks.
type rankRow struct {
	user      int64
	pointType string
	// announced has no key for a member who has no rank.
	announced Rank
	// imported is the key of the rank that they had in another plugin. floor is the same if they keep it, or "".
	imported, floor string
	// cappedAt is the points of a member whose imported rank is lower than those give. It lasts until they rise.
	cappedAt *int64
}

// badgeState says how a member got a badge, or why they no longer have it.
type badgeState string

const (
	stateEarned   badgeState = "earned"
	stateGiven    badgeState = "given"
	stateImported badgeState = "imported"
	stateLost     badgeState = "lost"
	// stateWithheld is a badge that was taken by hand from a member who has its number. They cannot earn it again.
	stateWithheld badgeState = "withheld"
	// stateDeferred is a badge whose number a member had at an import, though the other plugin had not given it.
	stateDeferred badgeState = "deferred"
)

var heldStates = []string{string(stateEarned), string(stateGiven), string(stateImported)}

// badgeRow is a row of tally_member_badges. Its zero value is a badge that the member never had.
type badgeRow struct {
	user, badgeID int64
	// key and name are for the event, if the badge is deleted.
	key, name string
	state     badgeState
	at        time.Time
	// deferredAt is the number that the member must exceed to earn a deferred badge.
	deferredAt int64
}

func (r badgeRow) isHeld() bool { return slices.Contains(heldStates, string(r.state)) }

// member is all that a member's ranks and badges depend on.
type member struct {
	id int64
	// totals and ranks are by point type, badges by id, and counts by metric.
	totals map[string]ledger.Totals
	ranks  map[string]rankRow
	badges map[int64]badgeRow
	counts map[Optional]int64
}

// countNeeded is how far the badge's metric must be counted to decide.
func (m *member) countNeeded(badge storedBadge) int64 {
	if badge.IsImporting {
		return maxNumber
	}
	return max(badge.AtLeast, m.badges[badge.ID].deferredAt+1)
}

// followsMetric reports whether the member's number can give them the badge, or take it.
func (m *member) followsMetric(badge storedBadge) bool {
	switch m.badges[badge.ID].state {
	case "", stateLost, stateDeferred:
		return badge.Metric != ByHand
	case stateEarned:
		return slices.Contains(losableMetrics, badge.Metric)
	default:
		return false
	}
}

func (m *member) number(badge storedBadge) int64 {
	if badge.Metric == Earned {
		return m.totals[string(badge.Type)].Earned
	}
	return m.counts[badge.Metric]
}

func (m *member) qualifies(badge storedBadge) bool {
	return badge.Metric != ByHand && m.number(badge) >= badge.AtLeast
}

// hasFallen reports whether the member's number is below the one that their row of the badge rests on.
func (m *member) hasFallen(badge storedBadge) bool {
	row := m.badges[badge.ID]
	return row.state == stateEarned && !m.qualifies(badge) ||
		row.state == stateDeferred && m.number(badge) < row.deferredAt
}

// rankIndex returns the place of the member's rank in the list, or -1.
func (m *member) rankIndex(pointType string, ranks *Ranks) int {
	row, index := m.ranks[pointType], ranks.reached(m.totals[pointType])
	if m.isCapped(pointType, ranks) {
		index = min(index, ranks.index(row.imported))
	}
	if ranks.KeepsImported {
		index = max(index, ranks.index(row.floor))
	}
	return index
}

func (m *member) isCapped(pointType string, ranks *Ranks) bool {
	row := m.ranks[pointType]
	return row.cappedAt != nil && ranks.score(m.totals[pointType]) <= *row.cappedAt &&
		ranks.KeepsImported && ranks.index(row.imported) >= 0
}
