package imports

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// batchRows is how many members, posts or reactions a transaction takes, while it keeps their live writes waiting.
const batchRows = 100

// owners is WordPress's users, posts or comments, and their meta.
type owners struct {
	wpdb.Span
	meta, metaID, ownerID string
}

var (
	users    = owners{wpdb.Span{Table: "{users}", ID: "ID", Rows: batchRows}, "{usermeta}", "umeta_id", "user_id"}
	posts    = owners{wpdb.Span{Table: "{posts}", ID: "ID", Rows: batchRows}, "{postmeta}", "meta_id", "post_id"}
	comments = owners{
		wpdb.Span{Table: "{comments}", ID: "comment_ID", Rows: batchRows}, "{commentmeta}", "meta_id", "comment_id",
	}
)

// walk visits ranges that together hold every positive id, so that what deleted owners have left is found too.
func (im *importer) walk(ctx context.Context, step string, over owners, visit func(wpdb.Chunk) error) error {
	total, err := over.Count(ctx, im.DB)
	if err != nil {
		return err
	}
	var done, last int64
	err = over.Each(ctx, im.DB, func(chunk wpdb.Chunk) error {
		im.Progress(step, int(min(100*done/max(total, 1), 99)))
		done, last = done+batchRows, chunk.Last
		return visit(chunk)
	})
	if err == nil {
		err = visit(wpdb.Chunk{First: last + 1, Last: math.MaxInt64})
	}
	if err == nil {
		im.Progress(step, 100)
	}
	return err
}

// eachRow reads a query's rows and only then visits them, because a visit may need the only connection that there is.
func eachRow[T any](
	ctx context.Context, db *wp.DB, fields func(*T) []any, visit func(T) error, query string, args ...any,
) error {
	rows, err := wpdb.Select(ctx, db, fields, query, args...)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

// A metaVisitor gets the value that WordPress shows for one owner of a key: that of the oldest row. copies is how many
// later rows there are. An empty value is "0", as it is to PHP.
type metaVisitor func(owner int64, value string, copies int64) error

// eachMeta visits every owner of a key.
func (im *importer) eachMeta(ctx context.Context, step string, of owners, key string, visit metaVisitor) error {
	return im.walk(ctx, step, of, func(chunk wpdb.Chunk) error { return im.eachMetaIn(ctx, chunk, of, key, visit) })
}

func (im *importer) eachMetaIn(ctx context.Context, chunk wpdb.Chunk, of owners, key string, visit metaVisitor) error {
	type row struct {
		owner, copies int64
		value         string
	}
	fields := func(r *row) []any { return []any{&r.owner, &r.value, &r.copies} }
	visitRow := func(r row) error { return visit(r.owner, r.value, r.copies) }
	query := `SELECT k.owner, COALESCE(NULLIF(LEFT(m.meta_value, 100), ''), '0'), k.copies FROM (
			SELECT ` + of.ownerID + ` AS owner, MIN(` + of.metaID + `) AS oldest, COUNT(*) - 1 AS copies
			FROM ` + of.meta + `
			WHERE ` + of.ownerID + ` BETWEEN ? AND ? AND CAST(meta_key AS BINARY) = ? GROUP BY ` + of.ownerID + `
		) k JOIN ` + of.meta + ` m ON m.` + of.metaID + ` = k.oldest ORDER BY k.owner`
	return eachRow(ctx, im.DB, fields, visitRow, query, chunk.First, chunk.Last, []byte(key))
}

// hasMeta matches the key exactly, as PHP does. The first comparison is for the index.
func (im *importer) hasMeta(ctx context.Context, of owners, key string) (bool, error) {
	return wpdb.Value[bool](ctx, im.DB,
		"SELECT EXISTS (SELECT 1 FROM "+of.meta+" WHERE meta_key = ? AND CAST(meta_key AS BINARY) = ?)",
		key, []byte(key))
}

// table returns the quoted name of a plugin's table, or "" if there is none.
// A move between servers can change its case.
func (im *importer) table(ctx context.Context, name string) (quoted string, err error) {
	want := im.DB.Prefix() + name
	found, err := wpdb.Column[string](ctx, im.DB,
		"SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND LOWER(table_name) = ?",
		strings.ToLower(want))
	for _, table := range found {
		// A prefix in another case is another site's, unless the server has lowered the whole name.
		if table == want || quoted == "" &&
			(strings.HasPrefix(table, im.DB.Prefix()) || table == strings.ToLower(want)) {
			quoted = "`" + table + "`"
		}
	}
	return quoted, err
}

// isOptionOn reports whether a checkbox in a plugin's array of settings is ticked.
func (im *importer) isOptionOn(ctx context.Context, name, checkbox string) (bool, error) {
	settings, err := im.storedOption(ctx, name)
	value := strings.ToLower(settings.at(checkbox).text())
	return slices.Contains([]string{"1", "true", "yes", "on", "checked"}, value), err
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

const skippedCopies = "skipped, duplicate meta rows (the oldest counts)"
