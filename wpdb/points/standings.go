package points

import (
	"context"

	"wptally/wpdb"
)

const (
	// MaxLeaders is the length of the longest leaderboard.
	MaxLeaders = 100
	// Positions up to this one are counted for each request. Lower ones come from a census (census.go), so that their
	// cost does not grow with the site.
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
	field, err := s.field.Get(ctx, struct{}{})
	return max(ahead, field.above(balance)), err
}

// board names a leaderboard.
type board struct {
	period wpdb.Period
	limit  int
}

// Leaderboard returns the members with the most points, leaving out those with none. A period other than AllTime
// counts what moved in it but for openings and imports, and may be a second old.
func (s *Store) Leaderboard(ctx context.Context, period wpdb.Period, limit int) ([]Standing, error) {
	if period != wpdb.AllTime {
		return s.leaders.Get(ctx, board{period, limit})
	}
	best, err := wpdb.SelectScored(ctx, s.db,
		"SELECT a.user_id, a.balance FROM "+livingAccounts+" WHERE a.balance > 0 ORDER BY a.balance DESC, a.user_id LIMIT ?", limit)
	if err != nil {
		return nil, err
	}
	return s.rank(ctx, best)
}

// loadLeaders adds up the entries of the members with the highest bounds (gains.go).
func (s *Store) loadLeaders(ctx context.Context, b board) ([]Standing, error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	best, err := wpdb.Best(b.limit, func(depth int) ([]wpdb.Scored, error) {
		return wpdb.SelectScored(ctx, s.db, `
			SELECT g.user_id, g.at_most FROM {tally_gains} g FORCE INDEX (by_board) STRAIGHT_JOIN {users} u ON u.ID = g.user_id
			WHERE g.period = ? AND g.at_most > 0 ORDER BY g.at_most DESC, g.user_id LIMIT ?`, int(b.period), depth)
	}, func(users []int64) ([]wpdb.Scored, error) {
		return wpdb.SelectScored(ctx, s.db, `
			SELECT l.user_id, SUM(l.delta) FROM {tally_ledger} l FORCE INDEX (by_earner)
			WHERE l.user_id IN `+wpdb.In(users)+" AND l.at >= ? AND "+earned+" GROUP BY l.user_id", site.Start(b.period, s.db.Now()))
	})
	if err != nil {
		return nil, err
	}
	return s.rank(ctx, best)
}

// rank names and numbers members, who come best first.
func (s *Store) rank(ctx context.Context, best []wpdb.Scored) ([]Standing, error) {
	users := make([]int64, len(best))
	for i, member := range best {
		users[i] = member.ID
	}
	names, err := wpdb.PublicNames(ctx, s.db, users)
	standings := make([]Standing, len(best))
	for i, member := range best {
		standings[i] = Standing{Position: int64(i + 1), UserID: member.ID, Name: names[member.ID], Points: member.Score}
		if i > 0 && member.Score == best[i-1].Score {
			standings[i].Position = standings[i-1].Position
		}
	}
	return standings, err
}
