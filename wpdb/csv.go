package wpdb

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"
)

// typedColumns hold what people typed, as opposed to keys, dates and serials of our own making.
var typedColumns = []string{"name", "reason", "title"}

var (
	// A spreadsheet runs a cell that begins like this. The quote is here so that removing one leading quote always
	// gives the text back.
	looksLikeFormula = regexp.MustCompile(`^(['\t\r]|[\s\p{Z}]*[-=+@＝＋－＠])`)
	// It turns these into a number, a date or a truth value: 007 into 7, and 1-2 into a day.
	looksLikeValue = regexp.MustCompile(`(?i)^\s*([($€£¥.]?\d[\d\s.,:/%e+)-]*|true|false)\s*$`)
)

// WriteCSV writes the table with a header. Text that a spreadsheet would take for something else gets a leading
// quote; numbers are bare, so that they stay numbers.
func (t Table) WriteCSV(ctx context.Context, to io.Writer) error {
	writer := csv.NewWriter(to)
	if err := writer.Write(t.Columns); err != nil {
		return err
	}
	record := make([]string, len(t.Columns))
	err := t.Rows(ctx, func(cells ...any) error {
		for i, cell := range cells {
			record[i] = csvCell(cell, slices.Contains(typedColumns, t.Columns[i]))
		}
		return writer.Write(record)
	})
	if err != nil {
		return err
	}
	writer.Flush()
	return writer.Error()
}

func csvCell(cell any, typed bool) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case time.Time:
		return value.UTC().Format(time.RFC3339)
	case string:
		if looksLikeFormula.MatchString(value) || typed && looksLikeValue.MatchString(value) {
			return "'" + value
		}
	}
	return fmt.Sprint(cell)
}
