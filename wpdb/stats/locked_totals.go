package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/toplist"
	"wptally/wpdb/wp"
)

// undated is the day of what was not counted on any: a correction, or a total from elsewhere.
// Its views may be negative.
const undated = "1000-01-01"

const addToDay = ` ON DUPLICATE KEY UPDATE
	views = views + VALUES(views), likes = likes + VALUES(likes), dislikes = dislikes + VALUES(dislikes)`

var totalsSpan = wpdb.Span{Table: "{tally_stats}", ID: "post_id"}

// totalsRow is a row of tally_stats.
type totalsRow struct {
	Totals
	anonymous Counts
	// sinceBounds is what was added since the post's bounds were exact.
	sinceBounds Counts
	// unmirrored says that the totals have changed since they were copied to the post's meta.
	unmirrored bool
	version    int64
}

const totalsColumns = "post_id, views, likes, dislikes, anonymous_likes, anonymous_dislikes, views_since_bounds, " +
	"likes_since_bounds, unmirrored, version"

func totalsRowFields(t *totalsRow) []any {
	return []any{&t.PostID, &t.Views, &t.Likes, &t.Dislikes, &t.anonymous.Likes, &t.anonymous.Dislikes,
		&t.sinceBounds.Views, &t.sinceBounds.Likes, &t.unmirrored, &t.version}
}

const selectTotals = "SELECT " + totalsColumns +
	" FROM {tally_stats} FORCE INDEX (PRIMARY) WHERE post_id IN (?) ORDER BY post_id"

// readTotals returns the rows that these posts have, and locks none.
func readTotals(ctx context.Context, q wpdb.Querier, posts []int64) (map[int64]*totalsRow, error) {
	rows, err := wpdb.Select(ctx, q, totalsRowFields, selectTotals, posts)
	byPost := make(map[int64]*totalsRow, len(rows))
	for i := range rows {
		byPost[rows[i].PostID] = &rows[i]
	}
	return byPost, err
}

// hasOwnReactions reports whether the post has any row in tally_reactions.
func (t *totalsRow) hasOwnReactions() bool {
	return t.Likes != t.anonymous.Likes || t.Dislikes != t.anonymous.Dislikes
}

type postDay struct {
	post int64
	day  string
}

// lockedTotals is some posts' locked totals, and the changes that save will make.
type lockedTotals struct {
	tx     *wpdb.Tx
	byPost map[int64]*totalsRow
	// before is each changed row as it was when it was locked.
	before map[int64]totalsRow
	days   map[postDay]Counts
}

func newLockedTotals(tx *wpdb.Tx, posts int) *lockedTotals {
	return &lockedTotals{
		tx:     tx,
		byPost: make(map[int64]*totalsRow, posts),
		before: make(map[int64]totalsRow, posts),
		days:   make(map[postDay]Counts, posts),
	}
}

// queueLocks locks the rows that the posts have. Call receive once the queue has been sent.
func (locked *lockedTotals) queueLocks(posts []int64) (receive func()) {
	read := wpdb.QueueRead(locked.tx, totalsRowFields, selectTotals+" FOR UPDATE", posts)
	return func() {
		for _, row := range read.Rows() {
			locked.byPost[row.PostID] = &row
		}
	}
}

// queueMissing inserts a row at zero for each of the posts that has none, and returns those posts. They must be locked
// again, because another instance may have inserted the same rows first.
func (locked *lockedTotals) queueMissing(posts []int64) (missing []int64) {
	var rows wpdb.Rows
	for _, post := range wpdb.SortedUnique(posts) {
		if locked.byPost[post] == nil {
			rows.Add(post)
			missing = append(missing, post)
		}
	}
	locked.tx.Queue("INSERT INTO {tally_stats} (post_id) VALUES ? ON DUPLICATE KEY UPDATE post_id = post_id", rows)
	return missing
}

// lockExisting locks the rows that the posts have, and inserts none.
func (locked *lockedTotals) lockExisting(ctx context.Context, posts []int64) error {
	receive := locked.queueLocks(posts)
	if err := locked.tx.Send(ctx); err != nil {
		return err
	}
	receive()
	return nil
}

// changeIn locks the posts' totals, lets work change them, and queues the changes.
func (s *Store) changeIn(ctx context.Context, tx *wpdb.Tx, posts []int64, work func(*lockedTotals) error) error {
	locked := newLockedTotals(tx, len(posts))
	if err := locked.lockExisting(ctx, posts); err != nil {
		return err
	}
	if err := s.identities.RequireRecognized(ctx, tx, wp.Post, posts); err != nil {
		return err
	}
	if missing := locked.queueMissing(posts); len(missing) > 0 {
		if err := locked.lockExisting(ctx, missing); err != nil {
			return err
		}
	}
	if err := work(locked); err != nil {
		return err
	}
	locked.save()
	return nil
}

// change is changeIn in a transaction of its own. Like any transaction, work may run more than once.
func (s *Store) change(ctx context.Context, posts []int64, work func(*lockedTotals) error) error {
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error { return s.changeIn(ctx, tx, posts, work) })
}

// edit returns a row that save will write.
func (locked *lockedTotals) edit(post int64) *totalsRow {
	t := locked.byPost[post]
	if _, edited := locked.before[post]; !edited {
		locked.before[post] = *t
	}
	return t
}

// add changes a post's totals and one of its days. A like or dislike also needs a row of its own, or a place in the
// totalsRow's anonymous part.
func (locked *lockedTotals) add(post int64, day string, delta Counts) {
	t := locked.edit(post)
	t.Counts, t.unmirrored = t.plus(delta), true
	t.sinceBounds = t.sinceBounds.plus(Counts{Views: max(delta.Views, 0), Likes: max(delta.Likes, 0)})
	key := postDay{post, day}
	locked.days[key] = locked.days[key].plus(delta)
}

// addAnonymous is add for counts whose likes and dislikes are no visitor's own.
func (locked *lockedTotals) addAnonymous(post int64, day string, delta Counts) {
	locked.add(post, day, delta)
	t := locked.edit(post)
	t.anonymous = t.anonymous.plus(Counts{Likes: delta.Likes, Dislikes: delta.Dislikes})
}

// save queues the changes so far.
func (locked *lockedTotals) save() {
	var totals, days wpdb.Rows
	rises := toplist.Bounds{}
	for _, post := range slices.Sorted(maps.Keys(locked.before)) {
		t := locked.byPost[post]
		t.version++
		totals.Add(post, t.Views, t.Likes, t.Dislikes, t.anonymous.Likes, t.anonymous.Dislikes,
			t.sinceBounds.Views, t.sinceBounds.Likes, t.unmirrored, t.version)
		raiseBounds(rises, post, locked.before[post].sinceBounds, t.sinceBounds)
	}
	for _, key := range slices.SortedFunc(maps.Keys(locked.days), func(a, b postDay) int {
		return cmp.Or(cmp.Compare(a.post, b.post), cmp.Compare(a.day, b.day))
	}) {
		delta := locked.days[key]
		days.Add(key.post, key.day, delta.Views, delta.Likes, delta.Dislikes)
	}

	locked.tx.Queue("INSERT INTO {tally_stats} ("+totalsColumns+`) VALUES ? ON DUPLICATE KEY UPDATE
		views = VALUES(views), likes = VALUES(likes), dislikes = VALUES(dislikes),
		anonymous_likes = VALUES(anonymous_likes), anonymous_dislikes = VALUES(anonymous_dislikes),
		views_since_bounds = VALUES(views_since_bounds), likes_since_bounds = VALUES(likes_since_bounds),
		unmirrored = VALUES(unmirrored), version = VALUES(version)`, totals)
	rises.QueueRaise(locked.tx)
	locked.tx.Queue("INSERT INTO {tally_days} (post_id, day, views, likes, dislikes) VALUES ?"+addToDay, days)
	queueSiteDays(locked.tx, locked.days)
	clear(locked.before)
	clear(locked.days)
}
