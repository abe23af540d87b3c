package points

import (
	"context"
	"fmt"

	"wptally/wpdb"
	"wptally/wpdb/phpvalue"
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
	if err != nil {
		return err
	}
	var trashedPosts []int64
	for _, r := range rows {
		r.found, r.standing = true, storageOf[object].standings[r.status]
		if byID[r.id].row = r.row; r.status == "post-trashed" {
			trashedPosts = append(trashedPosts, r.post)
		}
	}
	return loadFormerStandings(ctx, q, wpdb.Sorted(trashedPosts), byID)
}

// loadFormerStandings finds the comments of trashed posts that were held, spam or trash before. WordPress gives them
// all the status post-trashed, and keeps what they were in the post's meta.
func loadFormerStandings(ctx context.Context, q wpdb.Querier, posts []int64, comments map[int64]*subject) error {
	if len(posts) == 0 {
		return nil
	}
	const key = "_wp_trash_meta_comments_status"
	meta, err := wpdb.PostMeta.Read(ctx, q, posts, key)
	if err != nil {
		return err
	}
	for _, post := range posts {
		text, _ := meta.Get(post, key)
		value, _ := phpvalue.DecodeStored(text) // Without it the comments stay dormant.
		statuses, _ := value.(phpvalue.Array)
		for _, entry := range statuses {
			id, _ := entry.Key.(int64)
			former := storageOf[Comment].standings[fmt.Sprint(entry.Value)]
			if comment := comments[id]; comment != nil && comment.row.found && comment.row.standing == dormant && former != live {
				comment.row.standing = former
			}
		}
	}
	return nil
}
