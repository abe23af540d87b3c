package mirror

import (
	"context"
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

// importWindow is how long after our first write an importer's row for the same key is still taken as an arrival.
const importWindow = 24 * time.Hour

// WordPress's importer keeps a post's guid, which begins with the address of the site on which it was written.
const isFromOtherSite = `COALESCE(p.guid LIKE '%://%' AND LOCATE(
	(SELECT CAST(SUBSTRING_INDEX(option_value, '://', -1) AS BINARY) FROM {options} WHERE option_name = 'home'),
	CAST(p.guid AS BINARY)) = 0, FALSE)`

// mirrorRecord is a row of tally_post_mirrors.
type mirrorRecord struct {
	wp.MetaKey
	written, arrived *string
	since            time.Time
}

func readMirrorRecords(ctx context.Context, q wpdb.Querier, posts []int64) (map[wp.MetaKey]mirrorRecord, error) {
	fields := func(r *mirrorRecord) []any { return []any{&r.Owner, &r.Key, &r.written, &r.arrived, &r.since} }
	rows, err := wpdb.Select(ctx, q, fields,
		"SELECT post_id, meta_key, written, arrived, since FROM {tally_post_mirrors} WHERE post_id IN (?)", posts)
	records := make(map[wp.MetaKey]mirrorRecord, len(rows))
	for _, row := range rows {
		records[row.MetaKey] = row
	}
	return records, err
}

// Posts is some mirrors of some posts, and the changes that Save will make. Writers of the same keys must share
// a lock that no visitor needs, such as a LockRow.
type Posts struct {
	meta    *wp.Meta
	records map[wp.MetaKey]mirrorRecord
	// fromOtherSite has every post that exists.
	fromOtherSite, isCopy, hasArrived map[int64]bool
	// isKnown has the posts whose first mirror was written more than importWindow ago.
	isKnown   map[int64]bool
	preserved map[wp.MetaKey]bool
	now       time.Time

	changed map[int64]bool
	written wpdb.Rows
}

// PostsWithMeta returns the posts of a chunk that have one of these meta keys.
func PostsWithMeta(ctx context.Context, q wpdb.Querier, chunk wpdb.Chunk, keys ...string) ([]int64, error) {
	return wpdb.Column[int64](ctx, q, `SELECT DISTINCT m.post_id FROM {postmeta} m JOIN {posts} p ON p.ID = m.post_id
		WHERE m.post_id BETWEEN ? AND ? AND CAST(m.meta_key AS BINARY) IN (?) ORDER BY m.post_id`,
		chunk.First, chunk.Last, keys)
}

// ReadPosts reads these keys of these posts, and locks nothing.
func ReadPosts(ctx context.Context, q wpdb.Querier, now time.Time, posts []int64, keys ...string) (*Posts, error) {
	// The meta comes first: whoever wrote a row that we see here has by then written its record.
	meta, err := wp.PostMeta.Read(ctx, q, posts, keys...)
	if err != nil {
		return nil, err
	}
	m := &Posts{
		meta: meta, now: now.Truncate(time.Second), changed: map[int64]bool{},
		fromOtherSite: map[int64]bool{}, hasArrived: map[int64]bool{}, isKnown: map[int64]bool{},
		preserved: map[wp.MetaKey]bool{},
	}
	m.records, err = readMirrorRecords(ctx, q, posts)
	if err != nil {
		return nil, err
	}
	for key, record := range m.records {
		m.hasArrived[key.Owner] = m.hasArrived[key.Owner] || record.arrived != nil
		m.isKnown[key.Owner] = m.isKnown[key.Owner] || m.now.Sub(record.since) >= importWindow
	}
	if err := m.readOrigins(ctx, q, posts); err != nil {
		return nil, err
	}
	return m, m.readUnknownRows(ctx, q)
}

func (m *Posts) readOrigins(ctx context.Context, q wpdb.Querier, posts []int64) error {
	type origin struct {
		post    int64
		isOther bool
	}
	origins, err := wpdb.Select(ctx, q, func(o *origin) []any { return []any{&o.post, &o.isOther} },
		"SELECT p.ID, "+isFromOtherSite+" FROM {posts} p WHERE p.ID IN (?)", posts)
	for _, o := range origins {
		m.fromOtherSite[o.post] = o.isOther
	}
	return err
}

// readUnknownRows reads what else is known about the posts that have a row which we did not write. Usually none has.
func (m *Posts) readUnknownRows(ctx context.Context, q wpdb.Querier) (err error) {
	var posts []int64
	for key := range m.meta.Keys() {
		values := m.meta.Values(key.Owner, key.Key)
		if len(values) > 1 || !isValue(m.records[key].written, values[0]) {
			posts = append(posts, key.Owner)
		}
	}
	if len(posts) == 0 {
		return nil
	}
	posts = wpdb.SortedUnique(posts)
	m.isCopy, err = identity.FindCopies(ctx, q, wp.Post, posts)
	if err != nil {
		return err
	}
	preserved, err := wpdb.Select(ctx, q, func(k *wp.MetaKey) []any { return []any{&k.Owner, &k.Key} },
		"SELECT DISTINCT owner_id, meta_key FROM {tally_preserved_meta} WHERE kind = 'post' AND owner_id IN (?)", posts)
	for _, key := range preserved {
		m.preserved[key] = true
	}
	return err
}

func isValue(stored *string, value string) bool { return stored != nil && *stored == value }

// Existing returns those of the posts that exist.
func (m *Posts) Existing() []int64 { return slices.Sorted(maps.Keys(m.fromOtherSite)) }

// Values returns the value of every row of the key, oldest first.
func (m *Posts) Values(post int64, key string) []string { return m.meta.Values(post, key) }

// IsFromOtherSite reports whether the post was written under another address than the site has now.
func (m *Posts) IsFromOtherSite(post int64) bool { return m.fromOtherSite[post] }

// Wanted is what one meta key of one post should hold.
type Wanted struct {
	Post int64
	Key  string
	// Value is empty if the key should have no row.
	Value string
	// IsWellFormed reports whether we could have written a value, and can read all of it.
	IsWellFormed func(value string) bool
	// IsDerived means that a well-formed value only repeats another key's, so that nothing is lost with it.
	IsDerived bool
}

// Set notes the changes that make a mirror right. It preserves the rows that we cannot account for. Where there is
// nothing to write, it leaves a key alone that has such a row in a form which is not ours.
func (m *Posts) Set(wanted Wanted) {
	key := wp.MetaKey{Owner: wanted.Post, Key: wanted.Key}
	record, hasRecord := m.records[key]
	isOfVersion7 := hasRecord && record.written == nil // That schema kept no record of what it wrote.
	isForeign := func(value string) bool {
		if value == "" || value == wanted.Value || isValue(record.written, value) {
			return false
		}
		// Some editors copy a revised duplicate's meta back onto the original, at any time. That brings only zeros.
		isCopied := m.isCopy[wanted.Post] && (!m.isKnown[wanted.Post] || !hasRecord || value == "0")
		isExplained := wanted.IsDerived || isOfVersion7 || isCopied || isValue(record.arrived, value)
		return !isExplained || !wanted.IsWellFormed(value)
	}
	isUnreadable := func(value string) bool { return isForeign(value) && !wanted.IsWellFormed(value) }

	values := m.Values(wanted.Post, wanted.Key)
	if wanted.Value == "" && slices.ContainsFunc(values, isUnreadable) {
		// One copy is enough to tell the owner, however often the other code changes its row.
		if !m.preserved[key] && !m.isCopy[wanted.Post] {
			m.meta.PreserveIf(wanted.Post, wanted.Key, isForeign)
			m.changed[wanted.Post] = true
		}
		return
	}
	m.meta.PreserveIf(wanted.Post, wanted.Key, isForeign)
	var changed bool
	if wanted.Value == "" {
		changed = m.meta.Delete(wanted.Post, wanted.Key)
	} else {
		changed = m.meta.Set(wanted.Post, wanted.Key, wanted.Value)
	}
	if changed || isOfVersion7 {
		m.changed[wanted.Post] = true
		m.written.Add(wanted.Post, wanted.Key, wanted.Value, m.now)
	}
}

// Changed returns the posts for which Save has something to do.
func (m *Posts) Changed() []int64 { return slices.Sorted(maps.Keys(m.changed)) }

// Save queues the changes. The meta goes first, so that no row of ours is locked while we wait for WordPress.
func (m *Posts) Save(tx *wpdb.Tx) {
	m.meta.Save(tx)
	tx.Queue(`INSERT INTO {tally_post_mirrors} (post_id, meta_key, written, since) VALUES ?
		ON DUPLICATE KEY UPDATE written = VALUES(written)`, m.written)
}

// DeleteRecords removes the records of deleted posts' mirrors, along with the counts that they showed.
func DeleteRecords(tx *wpdb.Tx, posts []int64, keys ...string) {
	tx.Queue("DELETE FROM {tally_post_mirrors} WHERE post_id IN (?) AND meta_key IN (?)", posts, keys)
}
