package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
)

const (
	// wholeSite is the post whose days are the sum of all others'.
	wholeSite = 0
	// undated is the day of what was not counted on any: a correction, or a total from elsewhere. Its views may be negative.
	undated = "1000-01-01"
)

var totalsRows = wpdb.Span{Table: "{tally_stats}", ID: "post_id"}

// line is a row of tally_stats.
type line struct {
	Totals
	anonymous  Counts
	unranked   Counts
	unmirrored bool
	goneSince  int64
	version    int64
}

const lineColumns = "post_id, views, likes, dislikes, anonymous_likes, anonymous_dislikes, unranked_views, unranked_likes, " +
	"unmirrored, gone_since, version"

func lineFields(l *line) []any {
	return []any{&l.PostID, &l.Views, &l.Likes, &l.Dislikes, &l.anonymous.Likes, &l.anonymous.Dislikes,
		&l.unranked.Views, &l.unranked.Likes, &l.unmirrored, &l.goneSince, &l.version}
}

func selectLines(posts []int64) string {
	return "SELECT " + lineColumns + " FROM {tally_stats} FORCE INDEX (PRIMARY) WHERE post_id IN " + wpdb.In(posts) + " ORDER BY post_id"
}

// readLines returns the rows that these posts have, and locks none.
func readLines(ctx context.Context, q wpdb.Querier, posts []int64) (map[int64]*line, error) {
	rows, err := wpdb.Select(ctx, q, lineFields, selectLines(posts))
	lines := make(map[int64]*line, len(rows))
	for i := range rows {
		lines[rows[i].PostID] = &rows[i]
	}
	return lines, err
}

// hasChoices reports whether the post has any row in tally_reactions.
func (l *line) hasChoices() bool {
	return l.Likes != l.anonymous.Likes || l.Dislikes != l.anonymous.Dislikes
}

type postDay struct {
	post int64
	day  string
}

// sheet is some posts' locked totals, and the changes that save will make.
type sheet struct {
	tx    *wpdb.Tx
	lines map[int64]*line
	// before is each changed line as it was when it was locked.
	before map[int64]line
	days   map[postDay]Counts
}

// queueSheet locks the totals that the posts have, and fills the sheet when the queue is sent.
func queueSheet(tx *wpdb.Tx, posts []int64) *sheet {
	n := len(posts)
	sh := &sheet{tx: tx, lines: make(map[int64]*line, n), before: make(map[int64]line, n), days: make(map[postDay]Counts, n)}
	sh.queueLocks(posts)
	return sh
}

func (sh *sheet) queueLocks(posts []int64) {
	wpdb.QueueSelect(sh.tx, lineFields, func(l line) { sh.lines[l.PostID] = &l }, selectLines(posts)+" FOR UPDATE")
}

// queueMissing starts a locked line at zero for each of the posts that has none, and reports whether there are any.
func (sh *sheet) queueMissing(posts []int64) bool {
	posts = slices.DeleteFunc(wpdb.Sorted(posts), func(post int64) bool { return sh.lines[post] != nil })
	if len(posts) == 0 {
		return false
	}
	var rows wpdb.Rows
	for _, post := range posts {
		rows.Add(post)
	}
	rows.Queue(sh.tx, "INSERT INTO {tally_stats} (post_id) VALUES :rows ON DUPLICATE KEY UPDATE post_id = post_id")
	sh.queueLocks(posts) // Another instance may have inserted the same rows first.
	return true
}

// change runs work on the posts' sheet and commits it. Like any transaction, work may run more than once.
func (s *Store) change(ctx context.Context, posts []int64, work func(*sheet) error) error {
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		sh := queueSheet(tx, posts)
		if err := tx.Send(ctx); err != nil {
			return err
		}
		sh.queueMissing(posts)
		if err := tx.Send(ctx); err != nil {
			return err
		}
		if err := work(sh); err != nil {
			return err
		}
		sh.save()
		return nil
	})
}

// edit returns a line that save will write.
func (sh *sheet) edit(post int64) *line {
	l := sh.lines[post]
	if _, edited := sh.before[post]; !edited {
		sh.before[post] = *l
	}
	return l
}

// add changes a post's totals and one of its days. A like or dislike also needs a row of its own, or a place in the
// line's anonymous part.
func (sh *sheet) add(post int64, day string, delta Counts) {
	l := sh.edit(post)
	l.Counts, l.unmirrored = l.plus(delta), true
	l.unranked = l.unranked.plus(Counts{Views: max(delta.Views, 0), Likes: max(delta.Likes, 0)})
	for _, key := range [...]postDay{{post, day}, {wholeSite, day}} {
		sh.days[key] = sh.days[key].plus(delta)
	}
}

// save queues the changes so far.
func (sh *sheet) save() {
	var totals, ranks, days wpdb.Rows
	for _, post := range slices.Sorted(maps.Keys(sh.before)) {
		l := sh.lines[post]
		l.version++
		totals.Add(post, l.Views, l.Likes, l.Dislikes, l.anonymous.Likes, l.anonymous.Dislikes,
			l.unranked.Views, l.unranked.Likes, l.unmirrored, l.goneSince, l.version)
		raiseRanks(&ranks, post, sh.before[post].unranked, l.unranked)
	}
	// The whole site's rows are shared by all sheets, which take them in the same order.
	for _, key := range slices.SortedFunc(maps.Keys(sh.days), func(a, b postDay) int {
		return cmp.Or(cmp.Compare(b.post, a.post), cmp.Compare(a.day, b.day))
	}) {
		delta := sh.days[key]
		days.Add(key.post, key.day, delta.Views, delta.Likes, delta.Dislikes)
	}
	clear(sh.before)
	clear(sh.days)

	totals.Queue(sh.tx, "INSERT INTO {tally_stats} ("+lineColumns+`) VALUES :rows ON DUPLICATE KEY UPDATE
		views = VALUES(views), likes = VALUES(likes), dislikes = VALUES(dislikes),
		anonymous_likes = VALUES(anonymous_likes), anonymous_dislikes = VALUES(anonymous_dislikes),
		unranked_views = VALUES(unranked_views), unranked_likes = VALUES(unranked_likes),
		unmirrored = VALUES(unmirrored), gone_since = VALUES(gone_since), version = VALUES(version)`)
	ranks.Queue(sh.tx, insertRanks+"at_most + VALUES(at_most)")
	days.Queue(sh.tx, `INSERT INTO {tally_days} (post_id, day, views, likes, dislikes) VALUES :rows ON DUPLICATE KEY UPDATE
		views = views + VALUES(views), likes = likes + VALUES(likes), dislikes = dislikes + VALUES(dislikes)`)
}
