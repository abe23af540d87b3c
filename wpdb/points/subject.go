package points

import (
	"context"
	"strconv"

	"wptally/wpdb"
)

// state is what has been decided about a subject.
type state string

const (
	open     state = "open"     // nothing yet; such a record never outlives the transaction that locks it
	history  state = "history"  // predates the first start, and only backfill may pay it
	unpaid   state = "unpaid"   // earned nothing when its moment came, and never will
	paid     state = "paid"     // its holder has the amount
	kept     state = "kept"     // paid, and removed at a time when only spam took points back
	reversed state = "reversed" // the amount has been taken back
)

// record is a row of tally_subjects.
type record struct {
	state     state
	user      int64
	amount    int64
	inherited bool
	markedAt  int64
	post      int64
}

// row is what WordPress has now.
type row struct {
	found      bool
	standing   standing
	typeName   string
	user       int64
	userExists bool
	post       int64
}

// subject is all that a judge may go by.
type subject struct {
	Subject
	record record
	row    row
	// roles is read only while some role is excluded.
	roles []string
	// meta is shared by the subjects that were loaded together.
	meta *wpdb.Meta
}

// load reads subjects of one object. ids is sorted. It fails on any read error: that never means a row is gone.
func (s *Store) load(ctx context.Context, q wpdb.Querier, object Object, ids []int64, rules Rules) ([]*subject, error) {
	subjects, byID := make([]*subject, len(ids)), make(map[int64]*subject, len(ids))
	for i, id := range ids {
		subjects[i] = &subject{Subject: Subject{object, id}, record: record{state: open}}
		byID[id] = subjects[i]
	}
	if err := loadRecords(ctx, q, object, ids, byID); err != nil {
		return nil, err
	}
	if err := loadRows(ctx, q, object, ids, byID); err != nil {
		return nil, err
	}
	meta, err := storageOf[object].meta.Read(ctx, q, ids, markerKey, markerForKey, pendingKey)
	if err != nil {
		return nil, err
	}
	var users []int64
	for _, subject := range subjects {
		subject.meta, users = meta, append(users, subject.row.user)
	}
	if len(rules.ExcludedRoles) > 0 {
		roles, err := s.db.Roles(ctx, q, users)
		if err != nil {
			return nil, err
		}
		for _, subject := range subjects {
			subject.roles = roles[subject.row.user]
		}
	}
	return subjects, nil
}

// loadRecords also notes what it means if the WordPress row turns out to be gone.
func loadRecords(ctx context.Context, q wpdb.Querier, object Object, ids []int64, byID map[int64]*subject) error {
	type stored struct {
		id int64
		record
		postStands bool
	}
	records, err := wpdb.Select(ctx, q, func(r *stored) []any {
		return []any{&r.id, &r.state, &r.user, &r.amount, &r.inherited, &r.markedAt, &r.post, &r.postStands}
	}, object.sql(`SELECT s.object_id, s.state, s.user_id, s.amount, s.inherited, s.marked_at, s.post_id, `+postStands+`
		FROM {tally_subjects} s WHERE s.object = $object AND s.object_id IN `)+wpdb.In(ids))
	for _, r := range records {
		byID[r.id].record = r.record
		if r.postStands {
			byID[r.id].row.standing = removed
		}
	}
	return err
}

// postStands is false for the record s of a comment whose post is deleted or in the trash.
const postStands = "(s.post_id = 0 OR EXISTS (SELECT 1 FROM {posts} p WHERE p.ID = s.post_id AND p.post_status <> 'trash'))"

func loadRows(ctx context.Context, q wpdb.Querier, object Object, ids []int64, byID map[int64]*subject) error {
	type stored struct {
		id     int64
		status string
		row
	}
	rows, err := wpdb.Select(ctx, q, func(r *stored) []any { return []any{&r.id, &r.status, &r.typeName, &r.user, &r.userExists, &r.post} },
		object.sql(`SELECT $id, $status, $type, $user, u.ID IS NOT NULL, $post
			FROM $table LEFT JOIN {users} u ON u.ID = $user WHERE $id IN `)+wpdb.In(ids))
	for _, r := range rows {
		r.found, r.standing = true, storageOf[object].standings[r.status]
		byID[r.id].row = r.row
	}
	return err
}

// marker returns the time in the subject's own _points_credited. One that was copied from another subject is not its
// own. A marker that holds no time counts as written now.
func (s *subject) marker(now int64) (at int64, marked bool) {
	text, marked := s.meta.Get(s.ID, markerKey)
	if _, tagged := s.meta.Get(s.ID, markerForKey); !marked || tagged && !s.meta.Contains(s.ID, markerForKey, decimal(s.ID)) {
		return 0, false
	}
	if at, err := strconv.ParseInt(text, 10, 64); err == nil && at > 0 {
		return at, true
	}
	return now, true
}

// mirror notes the meta changes that a verdict calls for, and reports whether there are any.
func (s *subject) mirror(v verdict) (changed bool) {
	if !s.row.found {
		return false
	}
	if v.Result == Pending {
		return s.meta.Set(s.ID, pendingKey, "1")
	}
	if v.record.markedAt != 0 {
		_, marked := s.marker(0)
		// First, so that a duplicator which copies row by row never shows a marker without its tag.
		changed = s.meta.Set(s.ID, markerForKey, decimal(s.ID))
		if !marked || !v.record.inherited { // The old code's own marker stays as it wrote it.
			changed = s.meta.Set(s.ID, markerKey, decimal(v.record.markedAt)) || changed
		}
	}
	if v.record.state != open {
		changed = s.meta.Delete(s.ID, pendingKey) || changed
	}
	return changed
}

func decimal(number int64) string { return strconv.FormatInt(number, 10) }
