package export

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"
)

const (
	formulaStart = `[-=+@＝＋－＠]`
	valueWord    = `true|false|#[a-z/0]+[!?]?`
	valuePart    = `[\p{Nd}\s.,:/%e+()$€£¥年月日-]|[ap]m|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}`
)

var (
	// A spreadsheet runs a cell that begins like this. The quote is here so that a leading one is always ours.
	looksLikeFormula = regexp.MustCompile(`^(['\t\r]|[\s\p{Z}]*` + formulaStart + `)`)
	// One that splits lines at semicolons or tabs starts a cell in the middle of ours.
	innerFormula = regexp.MustCompile(`([;\t\r\n])([ "]*` + formulaStart + `)`)
	// It turns these into something else: 007 into 7, "1 May" into a day, #N/A into an error.
	looksLikeValue = regexp.MustCompile(`(?i)^((` + valuePart + `)*\p{Nd}(` + valuePart + `)*|` + valueWord + `)$`)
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
			record[i] = csvCell(cell, slices.Contains(t.UserText, t.Columns[i]))
		}
		return writer.Write(record)
	})
	if err != nil {
		return err
	}
	writer.Flush()
	return writer.Error()
}

func csvCell(cell any, isUserText bool) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case time.Time:
		return value.UTC().Format(time.RFC3339)
	case string:
		value = innerFormula.ReplaceAllString(value, "$1'$2")
		if looksLikeFormula.MatchString(value) || isUserText && looksLikeValue.MatchString(value) {
			return "'" + value
		}
		return value
	}
	return fmt.Sprint(cell)
}
