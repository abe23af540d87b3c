package points

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"wptally/wpdb"
)

// Counts returns how many of something each member has now, whether or not it paid: posts, comments, likes_received,
// votes, or the days of their longest check_in_streak. It may stop counting at atMost. Likes and votes are counted only
// after StartCounting, and from then on every change of a count is followed by a Save of the member's accounts.
func (s *Store) Counts(ctx context.Context, q wpdb.Querier, metric string, users []int64, atMost int64) (
	map[int64]int64, error,
) {
	rules, err := storedRules.Load(ctx, q)
	if err != nil || len(users) == 0 {
		return nil, err
	}
	query, args, err := rules.countQuery(metric, atMost)
	if err != nil {
		return nil, err
	}
	var selects []string
	var allArgs []any
	for _, user := range users {
		selects = append(selects, "SELECT ?, ("+query+")")
		allArgs = slices.Concat(allArgs, []any{user, user}, args)
	}
	rows, err := wpdb.Select(ctx, q, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
		strings.Join(selects, " UNION ALL "), allArgs...)
	counts := make(map[int64]int64, len(rows))
	for _, r := range rows {
		counts[r[0]] = r[1]
	}
	return counts, err
}

// CountMissing returns how many of the posts, or comments, that we have recorded have lost their row after a moment,
// and how many we have recorded. It leaves out guests' comments, which count for nobody. It reads all records.
func (s *Store) CountMissing(ctx context.Context, metric string, after time.Time) (missing, total int64, err error) {
	object, found := map[string]Object{"posts": Post, "comments": Comment}[metric]
	if !found {
		return 0, 0, fmt.Errorf("WordPress has no table of %q", metric)
	}
	err = object.records().Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		// What is reversed or kept has been dealt with. A row that nobody has missed yet has no date.
		counts, err := wpdb.Select(ctx, s.db, func(c *[2]int64) []any { return []any{&c[0], &c[1]} }, object.sql(`
			SELECT COALESCE(SUM($id IS NULL AND NOT EXISTS (SELECT 1 FROM {tally_identities} i
				WHERE i.kind = $object AND i.id = s.object_id AND i.missing_since <= ?)), 0), COUNT(*)
			FROM `+recordsWithRows+` AND s.object_id BETWEEN ? AND ? AND s.state NOT IN ('reversed', 'kept')
				AND (s.object = 'post' OR s.user_id <> 0)`),
			after, chunk.First, chunk.Last)
		if err == nil {
			missing, total = missing+counts[0][0], total+counts[0][1]
		}
		return err
	})
	return missing, total, err
}

// countQuery returns a query for one member's count, and its arguments after the member's id.
func (all allRules) countQuery(metric string, atMost int64) (query string, args []any, err error) {
	// Posts and comments count if they are ordinary ones, or of a type that earns.
	postTypes, commentTypes := []string{"post"}, []string{"", "comment"}
	for _, pointType := range all.types() {
		postTypes = slices.AppendSeq(postTypes, maps.Keys(all.of(pointType).Posts))
		commentTypes = append(commentTypes, all.of(pointType).CommentTypes...)
	}
	const causes = "{tally_causes} FORCE INDEX (by_earner) WHERE user_id = ? AND rule = ? AND state = 'paid'"
	var rows string
	switch metric {
	case "posts":
		rows = "{posts} WHERE post_author = ? AND post_type IN (?) AND post_status IN (?)"
		args = []any{postTypes, all.liveStatuses(Post)}
	case "comments":
		rows = `{tally_subjects} s FORCE INDEX (by_holder) STRAIGHT_JOIN {comments} c ON c.comment_ID = s.object_id
			WHERE s.user_id = ? AND s.object = 'comment' AND c.comment_approved = '1' AND c.comment_type IN (?)`
		args = []any{commentTypes}
	case "likes_received":
		rows, args = causes, []any{string(LikeReceived)}
	case "votes":
		rows, args = causes, []any{string(VoteRule)}
	case "check_in_streak":
		return "SELECT COALESCE(MAX(streak), 0) FROM {tally_check_ins} WHERE user_id = ?", nil, nil
	default:
		return "", nil, fmt.Errorf("there is no count of %q", metric)
	}
	return "SELECT COUNT(*) FROM (SELECT 1 FROM " + rows + " LIMIT ?) counted", append(args, atMost), nil
}
