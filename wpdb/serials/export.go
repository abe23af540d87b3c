package serials

import (
	"context"
	"fmt"

	"wptally/wpdb"
)

// issuesTable is one member's issues, or with 0 everyone's: by counter, live before test, and by number.
func (s *Store) issuesTable(userID int64) wpdb.Table {
	return wpdb.Table{
		Name:    "issues",
		Columns: []string{"issue_id", "counter_key", "mode", "number", "formatted", "issued_at", "user_id", "name"},
		Rows: func(ctx context.Context, emit func(...any) error) error {
			return s.eachCounter(ctx, func(c *counter) error {
				for _, mode := range []Mode{Live, Test} {
					span := wpdb.Span{Table: "{tally_issues}", ID: "number", Where: fmt.Sprintf("counter_key = X'%x' AND mode = '%s'", c.Key, mode)}
					if userID != 0 {
						span.Where += fmt.Sprintf(" AND visitor = X'%x'", wpdb.Visitor{UserID: userID}.Key())
					}
					if err := span.Each(ctx, s.db, func(chunk wpdb.Chunk) error { return s.emitIssues(ctx, span, chunk, emit) }); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}

func (s *Store) emitIssues(ctx context.Context, span wpdb.Span, chunk wpdb.Chunk, emit func(...any) error) error {
	records, err := selectRecords(ctx, s.db, chunk.SQL("WHERE "+span.Where+" AND number BETWEEN :first AND :last ORDER BY number"))
	if err != nil {
		return err
	}
	holdings, err := s.holdings(ctx, records)
	if err != nil {
		return err
	}
	for _, h := range holdings {
		var userID any
		if h.UserID != nil {
			userID = *h.UserID
		}
		if err := emit(h.ID, h.CounterKey, string(h.Mode), h.Number, h.Formatted, h.IssuedAt, userID, h.Name); err != nil {
			return err
		}
	}
	return nil
}

// erase cuts the link between a member and their numbers, which stay taken.
func (s *Store) erase(ctx context.Context, userID int64) error {
	if userID == 0 {
		return nil
	}
	visitor := wpdb.Visitor{UserID: userID}.Key()
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		keys, err := wpdb.Column[string](ctx, tx, "SELECT DISTINCT counter_key FROM {tally_issues} WHERE visitor = ?", visitor)
		if err != nil || len(keys) == 0 {
			return err
		}
		list, args := wpdb.Placeholders(keys)
		if _, err := tx.Exec(ctx, "UPDATE {tally_counters} SET version = version + 1 WHERE counter_key IN "+list+" ORDER BY counter_key", args...); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "UPDATE {tally_issues} SET visitor = NULL WHERE visitor = ?", visitor)
		return err
	})
}
