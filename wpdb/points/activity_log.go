package points

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/activity"
	"wptally/wpdb/feature"
)

// The log drops nothing, because a row may be somebody's points. The owner is told once it is this old or this long.
const (
	backlogAge  = 24 * time.Hour
	backlogRows = 100_000
)

var activityRows = wpdb.Span{Table: "{tally_activity}", ID: "id"}

// backlogNotices tells of a log that the award job does not empty.
func (s *Store) backlogNotices(ctx context.Context) ([]string, error) {
	type backlog struct {
		rows   int64
		oldest *time.Time
	}
	found, err := wpdb.Select(ctx, s.db, func(b *backlog) []any { return []any{&b.rows, &b.oldest} },
		"SELECT COUNT(*), MIN(at) FROM (SELECT at FROM {tally_activity} ORDER BY id LIMIT ?) waiting", backlogRows)
	if err != nil || found[0].oldest == nil {
		return nil, err
	}
	rows, oldest := fmt.Sprint(found[0].rows), *found[0].oldest
	if found[0].rows == backlogRows {
		rows += " or more"
	} else if s.db.Now().Sub(oldest) < backlogAge {
		return nil, nil
	}
	return []string{fmt.Sprintf("Likes and votes that wait for the award job: %s, since %s UTC. None is lost. "+
		"Check WPTALLY_SCHEDULE_AWARD. This pays them, or says what fails: wptally reconcile award",
		rows, oldest.UTC().Format(time.DateTime))}, nil
}

// settleActivity settles and removes the likes and votes that have been logged so far, oldest first. One that fails
// stays, and holds up only what its member did to that post later.
func (s *Store) settleActivity(ctx context.Context, run *feature.Run) error {
	last, err := activityRows.FromEnd(ctx, s.db, 0)
	if err != nil || last == 0 {
		return err
	}
	span := activityRows
	span.Where, span.Args = "id <= ?", []any{last}
	return span.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		ids, err := span.IDs(ctx, s.db, chunk)
		run.Apply(ctx, "like or vote", ids, func(ids []int64) error {
			if run.DryRun {
				return s.settleCauses(ctx, run, s.decideLogged(ctx, ids))
			}
			return s.commitCauses(ctx, run, s.decideLogged(ctx, ids)) // Even if no cause changes, the rows must go.
		})
		return err
	})
}

// decideLogged takes rows of the log. In a transaction it removes them, together with the earlier rows of the same
// members and posts: those may have failed, or have been committed late, and must come first.
func (s *Store) decideLogged(ctx context.Context, ids []int64) causeDecider {
	type row struct {
		id int64
		activity.Activity
	}
	fields := func(r *row) []any {
		return []any{&r.id, &r.Kind, &r.PostID, &r.Poll, &r.UserID, &r.AuthorID, &r.IsGiven, &r.At}
	}
	return func(q wpdb.Querier, rules allRules) ([]*cause, error) {
		tx, isTx := q.(*wpdb.Tx)
		from := slices.Min(ids)
		if isTx {
			from = 0
		}
		rows, err := wpdb.Select(ctx, q, fields, `
			SELECT id, kind, post_id, poll, user_id, author_id, is_given, at FROM {tally_activity} JOIN (
				SELECT post_id AS post, user_id AS actor, MAX(id) AS last_id FROM {tally_activity} WHERE id IN (?)
				GROUP BY post_id, user_id
			) asked ON post = post_id AND actor = user_id AND id <= last_id
			WHERE id BETWEEN ? AND ? ORDER BY id`, ids, from, slices.Max(ids))
		if err != nil {
			return nil, err
		}
		taken, logged := make([]int64, len(rows)), make([]activity.Activity, len(rows))
		for i, r := range rows {
			taken[i], logged[i] = r.id, r.Activity
		}
		if isTx {
			tx.Queue("DELETE FROM {tally_activity} WHERE id IN (?)", taken)
		}
		changes, err := s.changesOf(ctx, q, rules, logged)
		if err != nil {
			return nil, err
		}
		return decideChanges(ctx, q, rules, changes)
	}
}

func keyOf(a activity.Activity) (key causeKey, earner int64) {
	if a.Kind == activity.Vote {
		return causeKey{rule: VoteRule, objectID: a.PostID, poll: a.Poll, actor: a.UserID}, a.UserID
	}
	return causeKey{rule: LikeReceived, objectID: a.PostID, actor: a.UserID}, a.AuthorID
}

// changesOf leaves out likes of one's own posts, and of posts that have no author. It keeps their withdrawals, because
// the post may have had another author when it was liked.
func (s *Store) changesOf(
	ctx context.Context, q wpdb.Querier, rules allRules, activities []activity.Activity,
) (changes []causeChange, err error) {
	var users []int64
	for _, a := range activities {
		users = append(users, a.UserID, a.AuthorID)
	}
	earners, err := s.earners(ctx, q, rules, users)
	for i, a := range activities {
		key, user := keyOf(a)
		paysNobody := user == 0 || a.Kind == activity.Like && a.UserID == a.AuthorID
		if paysNobody && a.IsGiven {
			continue
		}
		first := rules.firstPayment(key.rule, earners[user], a.PostID, a.At)
		first.order = int64(i)
		changes = append(changes, causeChange{causeKey: key, isGiven: a.IsGiven, first: first})
	}
	return changes, err
}
