package honours_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/honours"
	"wptally/wpdb/ledger"
)

// modelMember is what a member should have, and what a listener has heard.
type modelMember struct {
	id    int64
	posts []int64
	// badges has "earned", "given" or "withheld", by key.
	badges map[string]string

	heardRank   string
	heardBadges map[string]bool
}

type model struct {
	*fixture
	random  *rand.Rand
	members []*modelMember
	ranks   honours.Ranks
	badges  map[string]honours.BadgeSettings
}

var modelKeys = []string{"a", "b", "c"}

func TestRanksAndBadgesAgreeWithAModelAndWithTheirEvents(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := model{fixture: newFixture(t), random: rand.New(rand.NewPCG(seed, 15))}
			m.badges = map[string]honours.BadgeSettings{}
			for _, id := range []int64{1, m.AddUser("Ann"), m.AddUser("Bob")} {
				m.members = append(m.members, &modelMember{id, nil, map[string]string{}, "-", map[string]bool{}})
			}
			for range 120 {
				m.step()
				m.listen()
				for _, member := range m.members {
					m.check(member)
				}
			}
			m.reconcile()
			m.wantEvents()
			m.requireVerified()
		})
	}
}

// step runs refresh only after a change of the definitions. Anything else must be settled by its own transaction.
func (m *model) step() {
	member, key := m.members[m.random.IntN(len(m.members))], modelKeys[m.random.IntN(len(modelKeys))]
	badge, isDefined := m.badges[key]
	switch choice := m.random.IntN(12); {
	case choice < 2:
		m.add(member.id, 1+m.random.Int64N(20))
	case choice < 4 && m.totals(member).Balance > 0:
		delta := -1 - m.random.Int64N(m.totals(member).Balance)
		m.adjust(ledger.AdjustRequest{UserID: member.id, Delta: delta, IsCorrection: choice == 2})
	case choice == 4:
		member.posts = append(member.posts, m.publish(member.id))
	case choice == 5 && len(member.posts) > 0:
		m.setPost(member.posts[0], "trash")
		member.posts = member.posts[1:]
	case choice == 6 && isDefined:
		m.give(member.id, key)
		member.badges[key] = "given"
	case choice == 7 && isDefined:
		m.take(member.id, key)
		delete(member.badges, key)
		if m.qualifies(member, badge) {
			member.badges[key] = "withheld"
		}
	case choice >= 8:
		m.redefine(choice, key)
		m.refresh()
	}
}

func (m *model) redefine(choice int, key string) {
	switch choice {
	case 8:
		mins := slices.DeleteFunc([]int64{0, 10, 30, 60}, func(int64) bool { return m.random.IntN(3) == 0 })
		m.ranks = ranksAt([]honours.Basis{honours.ByEarned, honours.ByBalance}[m.random.IntN(2)], mins...)
		m.setRanks("", m.ranks)
	case 9:
		var want error
		if _, exists := m.badges[key]; !exists {
			want = honours.ErrBadgeNotFound
		}
		require.ErrorIs(m.t, m.store.DeleteBadge(m.t.Context(), key), want)
		delete(m.badges, key)
		for _, member := range m.members {
			delete(member.badges, key)
		}
	default:
		m.badges[key] = []honours.BadgeSettings{
			{}, forOnePost, {Metric: honours.Posts, AtLeast: 2}, {Metric: honours.Earned, AtLeast: 40},
		}[m.random.IntN(4)]
		m.setBadge(key, m.badges[key])
	}
}

func (m *model) totals(member *modelMember) ledger.Totals {
	totals, err := ledger.ReadTotals(m.t.Context(), m.DB, ledger.BuiltInType, []int64{member.id})
	require.NoError(m.t, err)
	return totals[member.id]
}

func (m *model) qualifies(member *modelMember, badge honours.BadgeSettings) bool {
	return badge.Metric == honours.Posts && int64(len(member.posts)) >= badge.AtLeast ||
		badge.Metric == honours.Earned && m.totals(member).Earned >= badge.AtLeast
}

// listen requires each event to be news.
func (m *model) listen() {
	for _, e := range m.takeEvents() {
		member := m.members[e.user-1]
		if e.kind == honours.RankChanged {
			require.Equal(m.t, member.heardRank, keyOf(e.Previous))
			require.NotEqual(m.t, member.heardRank, keyOf(e.Rank))
			member.heardRank = keyOf(e.Rank)
			continue
		}
		require.Equal(m.t, e.kind == honours.BadgeLost, member.heardBadges[e.Badge.Key], e.encoded)
		member.heardBadges[e.Badge.Key] = e.kind == honours.BadgeEarned
	}
}

func (m *model) check(member *modelMember) {
	totals, rank := m.totals(member), "-"
	score := map[honours.Basis]int64{honours.ByEarned: totals.Earned, honours.ByBalance: totals.Balance}[m.ranks.Basis]
	for _, r := range m.ranks.List {
		if r.Min <= score {
			rank = r.Key
		}
	}
	want, heard := []string{rank}, []string{member.heardRank}
	for _, key := range modelKeys {
		switch state, qualifies := member.badges[key], m.qualifies(member, m.badges[key]); {
		case state == "" && qualifies:
			member.badges[key] = "earned"
		case state == "earned" && !qualifies && m.badges[key].Metric == honours.Posts:
			delete(member.badges, key)
		}
		if state := member.badges[key]; state == "earned" || state == "given" {
			want = append(want, key)
		}
		if member.heardBadges[key] {
			heard = append(heard, key)
		}
	}
	require.Equal(m.t, want, heard)
	require.ElementsMatch(m.t, want, strings.Fields(m.shown(member.id)))
}
