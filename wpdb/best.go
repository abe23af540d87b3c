package wpdb

import (
	"cmp"
	"context"
	"slices"
)

// Scored is a post or a member on a list of the best.
type Scored struct{ ID, Score int64 }

func byScore(a, b Scored) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) }

// Best returns the highest scores above 0, the lower id first among equals, without working out every score.
//
// candidates selects an id, a bound that its score does not exceed, and the score, by falling bound and rising id. Its
// last placeholder is for the limit, which Best raises until nothing further down can make the list.
func Best(ctx context.Context, q Querier, limit int, candidates string, args ...any) ([]Scored, error) {
	for depth := 4 * limit; ; depth *= 8 {
		var lastBound int64
		best, err := Select(ctx, q, func(s *Scored) []any { return []any{&s.ID, &lastBound, &s.Score} }, candidates, append(args, depth)...)
		if err != nil {
			return nil, err
		}
		var unseen Scored // The best that one further down could be.
		if len(best) == depth {
			unseen = Scored{best[depth-1].ID, lastBound}
		}
		best = slices.DeleteFunc(best, func(s Scored) bool { return s.Score <= 0 })
		slices.SortFunc(best, byScore)
		best = best[:min(len(best), limit)]
		if unseen.Score == 0 || len(best) == limit && byScore(best[limit-1], unseen) <= 0 {
			return best, nil
		}
	}
}
