package points

import (
	"context"
	"slices"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
)

// The plugin adds a row to tally_transitions in the request that publishes, approves, marks as spam, trashes or
// deletes. Settling goes through them in order and removes them, so a balance does not depend on when we look.

// deletionTimeout is how long a post may take to delete. After that, its missing comments count as deleted on their
// own.
const deletionTimeout = 24 * time.Hour

var transitionRows = wpdb.Span{Table: "{tally_transitions}", ID: "id", Where: "status <> 'deleting'"}

// transition is a row of tally_transitions.
type transition struct {
	id int64
	snapshot
	// heldUntil is set while the plugin may still set the amount.
	heldUntil *time.Time
}

func (t transition) isHeldAt(now time.Time) bool { return t.heldUntil != nil && t.heldUntil.After(now) }

var statusOfTransition = map[string]status{"live": live, "spam": spam, "trash": removed, "deleted": removed}

func (all allRules) loadTransitions(
	ctx context.Context, q wpdb.Querier, object Object, ids []int64, byID map[int64]*subject,
) error {
	type row struct {
		transition
		objectID                 int64
		statusName, otherStatus  string
		at                       time.Time
		roleList, authorRoleList *string
	}
	fields := func(r *row) []any {
		return []any{
			&r.id, &r.objectID, &r.statusName, &r.otherStatus, &r.at, &r.typeName, &r.user, &r.roleList, &r.post,
			&r.postAuthor.user, &r.authorRoleList, &r.filteredPoints, &r.heldUntil,
		}
	}
	rows, err := wpdb.Select(ctx, q, fields, `
		SELECT id, object_id, status, other_status, at, type, user_id, roles, post_id, author_id, author_roles, points,
			held_until
		FROM {tally_transitions} WHERE object_id IN (?) AND object = ? AND status <> 'deleting' ORDER BY id`,
		ids, string(object))
	for _, r := range rows {
		r.exists = r.statusName != "deleted"
		r.status = statusOfTransition[r.statusName]
		if r.statusName == "other" {
			r.status = all.statusOf(object, r.otherStatus)
		}
		r.typeName, r.since = typeName(r.typeName), r.at.Unix()
		r.earner, r.postAuthor = recordedEarner(r.user, r.roleList), recordedEarner(r.postAuthor.user, r.authorRoleList)
		r.onOwnPost = r.user != 0 && r.user == r.postAuthor.user
		byID[r.objectID].transitions = append(byID[r.objectID].transitions, r.transition)
	}
	return err
}

func recordedEarner(user int64, roleList *string) earner {
	if roleList == nil {
		return earner{user: user}
	}
	return earner{user, true, strings.Split(*roleList, "\n")}
}

// snapshots returns the subject at each of its transitions, and then as it is now.
func (s *subject) snapshots() []snapshot {
	var snapshots []snapshot
	for _, t := range s.transitions {
		snapshots = append(snapshots, t.snapshot)
	}
	snapshots = append(snapshots, s.current)
	if s.record.state != undecided {
		return snapshots
	}
	// Skip the transitions of an earlier row with this id. It was never recorded, so it is not paid.
	for i, snapshot := range slices.Backward(snapshots[:len(snapshots)-1]) {
		if !snapshot.exists && snapshots[i+1].exists {
			return snapshots[i+1:]
		}
	}
	return snapshots
}

func removeTransitions(tx *wpdb.Tx, settlements []*settlement) {
	var ids []int64
	for _, s := range settlements {
		for _, t := range s.transitions {
			ids = append(ids, t.id)
		}
	}
	if len(ids) > 0 {
		tx.Queue("DELETE FROM {tally_transitions} WHERE id IN (?)", ids)
	}
}

// withoutTransitions is the condition by which a sweep leaves a subject to settleTransitions, so that a dry run counts
// it once. id is the subject's column.
func withoutTransitions(id string) string {
	return "(SELECT 1 FROM {tally_transitions} t WHERE t.object_id = " + id +
		" AND t.object = $object AND t.status <> 'deleting' LIMIT 1) IS NULL"
}

func subjectFields(s *Subject) []any { return []any{&s.Object, &s.ID} }

// settleTransitions settles everything that has a transition. Where a limit makes the order matter, settleAlone
// keeps it.
func (s *Store) settleTransitions(ctx context.Context, run *feature.Run) error {
	return transitionRows.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		subjects, err := wpdb.Select(ctx, s.db, subjectFields,
			"SELECT object, object_id FROM {tally_transitions} WHERE id BETWEEN ? AND ? AND status <> 'deleting'",
			chunk.First, chunk.Last)
		for _, object := range objects {
			s.settleInRun(ctx, run, object, object.ids(subjects), normalPolicy)
		}
		return err
	})
}

// pruneUnfinishedDeletions forgets the deletions that PHP began and did not end.
func (s *Store) pruneUnfinishedDeletions(ctx context.Context, run *feature.Run) error {
	ids, err := wpdb.Column[int64](ctx, s.db,
		"SELECT id FROM {tally_transitions} WHERE status = 'deleting' AND at < ? LIMIT ?",
		s.db.Now().Add(-deletionTimeout), wpdb.ChunkRows)
	run.Repair(ctx, "transition", "unfinished deletions forgotten", ids, func(tx *wpdb.Tx, ids []int64) error {
		tx.Queue("DELETE FROM {tally_transitions} WHERE id IN (?)", ids)
		return nil
	})
	return err
}
