package points

import (
	"context"
	"sort"

	"wptally/wpdb"
)

const (
	// MaxLeaders is the length of the longest leaderboard.
	MaxLeaders = 100
	// Positions up to this one are counted for each request. Lower ones come from a count that is at most a second old,
	// so that their cost does not grow with the site.
	countedPositions = 200
)

// Standing is a member's place among those who still exist. Equal scores share a position.
type Standing struct {
	Position int64  `json:"position"`
	UserID   int64  `json:"user_id"`
	Name     string `json:"name"`
	Points   int64  `json:"points"`
}

const (
	livingAccounts = "{tally_accounts} a STRAIGHT_JOIN {users} u ON u.ID = a.user_id"
	// A user who has no account has 0.
	everyUser = "{users} u LEFT JOIN {tally_accounts} a ON a.user_id = u.ID"
)

// Standing returns a member's balance and all-time position. It refuses a user who does not exist.
func (s *Store) Standing(ctx context.Context, userID int64) (standing Standing, err error) {
	names, err := wpdb.PublicNames(ctx, s.db, []int64{userID})
	if err != nil {
		return standing, err
	}
	if names[userID] == "" {
		return standing, wpdb.ErrUserNotFound
	}
	standing = Standing{UserID: userID, Name: names[userID]}
	if standing.Points, err = wpdb.Value[int64](ctx, s.db, "SELECT balance FROM {tally_accounts} WHERE user_id = ?", userID); err != nil {
		return standing, err
	}
	ahead, err := s.membersAhead(ctx, userID, standing.Points)
	standing.Position = ahead + 1
	return standing, err
}

func (s *Store) membersAhead(ctx context.Context, userID, balance int64) (int64, error) {
	richer := livingAccounts + " WHERE a.balance > ?"
	if balance < 0 {
		richer = everyUser + " WHERE COALESCE(a.balance, 0) > ?"
	}
	ahead, err := wpdb.Value[int64](ctx, s.db,
		"SELECT COUNT(*) FROM (SELECT 1 FROM "+richer+" AND u.ID <> ? LIMIT ?) ahead", balance, userID, countedPositions)
	if err != nil || ahead < countedPositions {
		return ahead, err
	}
	tiers, err := s.tiers.Get(ctx, struct{}{})
	if above := sort.Search(len(tiers), func(i int) bool { return tiers[i].balance <= balance }); above > 0 {
		ahead = max(ahead, tiers[above-1].members)
	}
	return ahead, err
}

// tier says how many members have at least a balance.
type tier struct{ balance, members int64 }

func (s *Store) loadTiers(ctx context.Context, _ struct{}) ([]tier, error) {
	tiers, err := wpdb.Select(ctx, s.db, func(t *tier) []any { return []any{&t.balance, &t.members} },
		"SELECT COALESCE(a.balance, 0) AS points, COUNT(*) FROM "+everyUser+" GROUP BY points ORDER BY points DESC")
	for i := 1; i < len(tiers); i++ {
		tiers[i].members += tiers[i-1].members
	}
	return tiers, err
}

// Leaderboard returns the members with the most points, leaving out those with none. A period other than AllTime
// counts what moved in it but for openings and imports, and may be a second old.
func (s *Store) Leaderboard(ctx context.Context, period wpdb.Period, limit int) ([]Standing, error) {
	if period == wpdb.AllTime {
		return s.rank(ctx, "SELECT a.user_id, a.balance FROM "+livingAccounts+" WHERE a.balance > 0 ORDER BY a.balance DESC, a.user_id LIMIT ?", limit)
	}
	leaders, err := s.leaders.Get(ctx, period)
	return leaders[:min(limit, len(leaders))], err
}

func (s *Store) loadLeaders(ctx context.Context, period wpdb.Period) ([]Standing, error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	return s.rank(ctx, `
		SELECT earned.user_id, earned.points FROM (
			SELECT user_id, SUM(delta) AS points FROM {tally_ledger}
			WHERE at >= ? AND kind NOT IN ('opening', 'import') GROUP BY user_id HAVING points > 0
		) earned STRAIGHT_JOIN {users} u ON u.ID = earned.user_id
		ORDER BY earned.points DESC, earned.user_id LIMIT ?`, site.Start(period, s.db.Now()), MaxLeaders)
}

// rank names and numbers the members that a query selects, best first.
func (s *Store) rank(ctx context.Context, query string, args ...any) ([]Standing, error) {
	standings, err := wpdb.Select(ctx, s.db, func(st *Standing) []any { return []any{&st.UserID, &st.Points} }, query, args...)
	if err != nil {
		return nil, err
	}
	users := make([]int64, len(standings))
	for i, standing := range standings {
		users[i] = standing.UserID
	}
	names, err := wpdb.PublicNames(ctx, s.db, users)
	for i := range standings {
		standings[i].Name, standings[i].Position = names[users[i]], int64(i+1)
		if i > 0 && standings[i].Points == standings[i-1].Points {
			standings[i].Position = standings[i-1].Position
		}
	}
	return standings, err
}
