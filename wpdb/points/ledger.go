package points

import (
	"context"
	"slices"
	"strings"
	"time"

	"wptally/wpdb"
)

// Kind says why points moved.
type Kind string

// The kinds of entry.
const (
	Opening     Kind = "opening"
	Credit      Kind = "credit"
	Reversal    Kind = "reversal"
	Restoration Kind = "restoration"
	Adjustment  Kind = "adjustment"
	Outside     Kind = "outside"
	Import      Kind = "import"
)

var kinds = []Kind{Opening, Credit, Reversal, Restoration, Adjustment, Outside, Import}

// Entry is one line of the ledger.
type Entry struct {
	ID     int64 `json:"id"`
	UserID int64 `json:"user_id"`
	Kind   Kind  `json:"kind"`
	Delta  int64 `json:"delta"`
	// Balance is the member's, after this entry.
	Balance  int64     `json:"balance"`
	Object   *Object   `json:"object"`
	ObjectID *int64    `json:"object_id"`
	Reason   string    `json:"reason"`
	At       time.Time `json:"at"`

	onceKey      string
	reasonErased bool
}

// Filter narrows the ledger. A zero field does not narrow it.
type Filter struct {
	UserID   int64
	Kind     Kind
	Object   Object
	ObjectID int64
	// Search is part of a reason, or of a member's display name or login.
	Search string
	// Since is included, and Before is not.
	Since, Before time.Time
	// Cursor is the Next of the page before.
	Cursor int64
	Limit  int
}

// Page is entries, newest first. Next is nil on the last page.
type Page struct {
	Entries []Entry `json:"entries"`
	Next    *string `json:"next"`
}

// Entries returns one page of the ledger. It refuses a kind or an object that does not exist.
func (s *Store) Entries(ctx context.Context, f Filter) (page Page, err error) {
	switch {
	case f.Kind != "" && !slices.Contains(kinds, f.Kind):
		return page, wpdb.InvalidValue("kind must be one of %v.", kinds)
	case f.Object != "" && !slices.Contains(objects, f.Object):
		return page, wpdb.InvalidValue("object must be post or comment.")
	}
	where, args := "TRUE", []any{}
	narrow := func(applies bool, condition string, values ...any) {
		if applies {
			where, args = where+" AND "+condition, append(args, values...)
		}
	}
	narrow(f.UserID != 0, "l.user_id = ?", f.UserID)
	narrow(f.Kind != "", "l.kind = ?", string(f.Kind))
	narrow(f.Object != "", "l.object = ?", string(f.Object))
	narrow(f.ObjectID != 0, "l.object_id = ?", f.ObjectID)
	narrow(!f.Since.IsZero(), "l.at >= ?", f.Since)
	narrow(!f.Before.IsZero(), "l.at < ?", f.Before)
	narrow(f.Cursor != 0, "l.id < ?", f.Cursor)
	pattern := "%" + wpdb.EscapeLike(strings.ToValidUTF8(f.Search, "")) + "%"
	narrow(f.Search != "", `(l.reason LIKE ? OR l.user_id IN (SELECT u.ID FROM {users} u
		WHERE CONVERT(CONCAT(u.display_name, '\n', u.user_login) USING utf8mb4) COLLATE utf8mb4_unicode_520_ci LIKE ?))`, pattern, pattern)

	index := ""
	if f.UserID != 0 && f.ObjectID == 0 {
		index = "FORCE INDEX (by_user) " // For a member with many entries, the server would read everyone's from the newest down.
	}
	page.Entries, err = selectEntries(ctx, s.db, index+"WHERE "+where+" ORDER BY l.id DESC LIMIT ?", append(args, f.Limit+1)...)
	if len(page.Entries) > f.Limit {
		page.Entries = page.Entries[:f.Limit]
		page.Next = new(decimal(page.Entries[f.Limit-1].ID))
	}
	return page, err
}

// Statement is a member's balance and a page of their entries.
type Statement struct {
	Balance int64 `json:"balance"`
	Page
}

// Statement returns a member's ledger, also after the user has been deleted. It refuses an id that has neither a user
// nor an account.
func (s *Store) Statement(ctx context.Context, userID, cursor int64, limit int) (statement Statement, err error) {
	balances, err := wpdb.Column[int64](ctx, s.db,
		"SELECT balance FROM {tally_accounts} WHERE user_id = ? UNION ALL SELECT 0 FROM {users} WHERE ID = ? AND NOT EXISTS (SELECT 1 FROM {tally_accounts} WHERE user_id = ?)",
		userID, userID, userID)
	if err != nil {
		return statement, err
	}
	if len(balances) == 0 {
		return statement, wpdb.ErrUserNotFound
	}
	statement.Balance = balances[0]
	statement.Page, err = s.Entries(ctx, Filter{UserID: userID, Cursor: cursor, Limit: limit})
	if cursor == 0 && len(statement.Entries) > 0 {
		statement.Balance = statement.Entries[0].Balance // An entry may have arrived between the two reads.
	}
	return statement, err
}

func selectEntries(ctx context.Context, q wpdb.Querier, rest string, args ...any) ([]Entry, error) {
	return wpdb.Select(ctx, q, func(e *Entry) []any {
		return []any{&e.ID, &e.UserID, &e.Kind, &e.Delta, &e.Balance, &e.Object, &e.ObjectID, &e.Reason, &e.reasonErased, &e.At}
	}, `SELECT l.id, l.user_id, l.kind, l.delta, l.balance, l.object, l.object_id, COALESCE(l.reason, ''), l.reason IS NULL, l.at
		FROM {tally_ledger} l `+rest, args...)
}
