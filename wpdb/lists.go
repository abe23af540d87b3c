package wpdb

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A value goes into SQL in one way: through a "?". Besides the driver's own types, its argument may be:
//
//	a slice, except []byte   "id IN (?)"                    1,2,3
//	a Rows                   "VALUES ?" or "(a, b) IN (?)"  (1,2),(3,4)
//
// Nothing is IN an empty slice, and everything is NOT IN it.

// Rows gathers the rows of a multi-row statement. Tx.Queue leaves out a write whose Rows is empty. Anywhere else an
// empty one is a syntax error.
type Rows struct {
	width  int
	values []any
}

// Add appends a row. Every row has the same number of values.
func (r *Rows) Add(values ...any) {
	r.width = len(values)
	r.values = append(r.values, values...)
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.values) / max(r.width, 1) }

func isEmptyRows(arg any) bool {
	rows, ok := arg.(Rows)
	return ok && rows.Len() == 0
}

func isList(arg any) bool {
	if _, ok := arg.(Rows); ok {
		return true
	}
	t := reflect.TypeOf(arg)
	return t != nil && t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8
}

// expandLists rewrites a statement so that each "?" stands for a single value, which the driver then escapes.
func expandLists(query string, args []any) (string, []any) {
	if !slices.ContainsFunc(args, isList) {
		return query, args
	}
	var text strings.Builder
	var values []any
	for _, arg := range args {
		at := nextPlaceholder(query)
		if at < 0 {
			values = append(values, arg) // The driver refuses an argument too many.
			continue
		}
		text.WriteString(query[:at])
		query = query[at+1:]
		values = writeArgument(&text, values, arg)
	}
	text.WriteString(query)
	return text.String(), values
}

// writeArgument writes what replaces arg's "?", and appends the values that it needs.
func writeArgument(text *strings.Builder, values []any, arg any) []any {
	if !isList(arg) {
		text.WriteByte('?')
		return append(values, arg)
	}
	if rows, ok := arg.(Rows); ok {
		text.WriteString(repeatWithCommas("("+repeatWithCommas("?", rows.width)+")", rows.Len()))
		return append(values, rows.values...)
	}
	list := reflect.ValueOf(arg)
	if list.Len() == 0 {
		if strings.HasSuffix(text.String(), "NOT IN (") {
			text.WriteString("SELECT NULL FROM DUAL WHERE FALSE") // NOT IN (NULL) would match nothing.
		} else {
			text.WriteString("NULL")
		}
		return values
	}
	if ids, ok := arg.([]int64); ok { // The usual list. It needs no escaping, so it costs no allocation for each id.
		var digits [20]byte
		for i, id := range ids {
			if i > 0 {
				text.WriteByte(',')
			}
			text.Write(strconv.AppendInt(digits[:0], id, 10))
		}
		return values
	}
	text.WriteString(repeatWithCommas("?", list.Len()))
	for i := range list.Len() {
		values = append(values, list.Index(i).Interface())
	}
	return values
}

func repeatWithCommas(item string, count int) string {
	return strings.TrimSuffix(strings.Repeat(item+",", count), ",")
}

// nextPlaceholder returns the index of the first "?" outside quotes, or -1. It does not know SQL's comments.
func nextPlaceholder(query string) int {
	var quote byte
	for i := 0; i < len(query); i++ {
		c := query[i]
		switch {
		case quote == 0 && c == '?':
			return i
		case quote == 0 && (c == '\'' || c == '"' || c == '`'):
			quote = c
		case c == quote:
			quote = 0
		case c == '\\' && quote != '`':
			i++
		}
	}
	return -1
}
