package points

import (
	"context"

	"wptally/wpdb"
)

// ledgerTable is one member's entries, or with 0 everyone's, oldest first.
func (s *Store) ledgerTable(userID int64) wpdb.Table {
	span := ledgerRows
	if span.Where = "TRUE"; userID != 0 {
		span.Where = "user_id = " + decimal(userID)
	}
	return wpdb.Table{
		Name:    "ledger",
		Columns: []string{"id", "user_id", "name", "kind", "delta", "balance", "object", "object_id", "reason", "at"},
		Rows: func(ctx context.Context, emit func(...any) error) error {
			return span.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
				entries, err := selectEntries(ctx, s.db, chunk.SQL("WHERE "+span.Where+" AND l.id BETWEEN :first AND :last ORDER BY l.id"))
				if err != nil {
					return err
				}
				names, err := s.Names(ctx, entries)
				if err != nil {
					return err
				}
				for _, e := range entries {
					var object, objectID any
					if e.Object != nil && e.ObjectID != nil {
						object, objectID = string(*e.Object), *e.ObjectID
					}
					if err := emit(e.ID, e.UserID, names[e.UserID], string(e.Kind), e.Delta, e.Balance, object, objectID, e.Reason, e.At); err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
}

// Names returns the names of the entries' members. A deleted user has none.
func (s *Store) Names(ctx context.Context, entries []Entry) (map[int64]string, error) {
	users := make([]int64, len(entries))
	for i, entry := range entries {
		users[i] = entry.UserID
	}
	return wpdb.NamesForOwner(ctx, s.db, wpdb.Sorted(users))
}

// erase blanks the reasons that people typed, the one change that the ledger allows.
func (s *Store) erase(ctx context.Context, userID int64) error {
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		_, err := tx.Exec(ctx, "UPDATE {tally_ledger} SET reason = NULL WHERE user_id = ? AND kind = 'adjustment' AND reason <> ''", userID)
		return err
	})
}
