package ledger

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/toplist"
	"wptally/wpdb/wp"
)

// leaderboard is the key of one in the cache.
type leaderboard struct {
	pointType string
	period    wp.Period
	limit     int
}

// Leaderboard returns the members with the most points of a type, leaving out those with none and those with an
// unlisted role. A period other than AllTime counts the entries in it (kinds.go), and may be a second old.
func (s *Store) Leaderboard(ctx context.Context, pointType string, period wp.Period, limit int) ([]Position, error) {
	board := leaderboard{pointType, period, limit}
	if period == wp.AllTime {
		return s.loadLeaderboard(ctx, board)
	}
	return s.leaders.Get(ctx, board)
}

func (s *Store) loadLeaderboard(ctx context.Context, board leaderboard) ([]Position, error) {
	best, err := s.bestScores(ctx, board)
	if err != nil {
		return nil, err
	}
	users := make([]int64, len(best))
	for i, member := range best {
		users[i] = member.ID
	}
	moved, err := s.identities.Recognize(ctx, wp.User, users)
	if err != nil {
		return nil, err
	}
	if moved {
		return s.loadLeaderboard(ctx, board)
	}

	names, err := s.db.PublicNames(ctx, users)
	positions := make([]Position, len(best))
	for i, member := range best {
		positions[i] = Position{Position: int64(i + 1), UserID: member.ID, Name: names[member.ID], Points: member.Score}
		if i > 0 && member.Score == best[i-1].Score {
			positions[i].Position = positions[i-1].Position
		}
	}
	return positions, err
}

// bestScores adds up, for a period, only the entries of the members with the highest bounds (bounds.go).
func (s *Store) bestScores(ctx context.Context, board leaderboard) ([]toplist.Scored, error) {
	listed, err := s.listing(ctx, board.pointType)
	if err != nil {
		return nil, err
	}
	if board.period == wp.AllTime {
		return toplist.SelectScored(ctx, s.db, "SELECT a.user_id, a.balance FROM "+accountsOfUsers+
			" WHERE "+listed.forFew+" AND a.balance > 0 ORDER BY a.balance DESC, a.user_id LIMIT ?",
			slices.Concat([]any{board.pointType}, listed.args, []any{board.limit})...)
	}
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	start := site.Start(board.period, s.db.Now())
	scores := func(users []int64) ([]toplist.Scored, error) {
		return toplist.SelectScored(ctx, s.db, `
			SELECT user_id, SUM(delta) FROM {tally_ledger} FORCE INDEX (by_earner)
			WHERE user_id IN (?) AND type = ? AND at >= ? AND kind IN (?) GROUP BY user_id`,
			users, board.pointType, start, periodKinds)
	}
	query := toplist.Query{
		List: listOf(board.pointType), Period: board.period, Limit: board.limit,
		Join: "STRAIGHT_JOIN {users} u ON u.ID = b.id AND " + listed.forFew, JoinArgs: listed.args, Scores: scores,
	}
	if board.period == wp.Today {
		query.Subset = func(maxSize int) (*toplist.Subset, error) {
			return s.membersSince(ctx, board.pointType, start, maxSize)
		}
	}
	return query.Best(ctx, s.db)
}

// membersSince returns the members who have entries since a time, or nil if those entries are more than maxSize. Just
// after midnight they are few, while the bounds are still yesterday's.
func (s *Store) membersSince(
	ctx context.Context, pointType string, since time.Time, maxSize int,
) (*toplist.Subset, error) {
	const entries = " FROM {tally_ledger} FORCE INDEX (by_time) WHERE type = ? AND at >= ?"
	areMany, err := wpdb.Value[bool](ctx, s.db, "SELECT TRUE"+entries+" LIMIT 1 OFFSET ?", pointType, since, maxSize)
	if err != nil || areMany {
		return nil, err
	}
	return &toplist.Subset{Select: "SELECT DISTINCT user_id AS id" + entries, Args: []any{pointType, since}}, nil
}
