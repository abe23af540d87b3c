package serials

import (
	"context"
	"encoding/binary"
	"time"

	"wptally/wpdb"
)

// ErrIssueNotFound refuses an issue id or a number that the counter has no record of.
var ErrIssueNotFound = wpdb.Refuse(wpdb.NotFound, "issue_not_found", "The counter has no such issue.")

// Issue is one number that was handed out. It never changes.
type Issue struct {
	ID         string    `json:"issue_id"`
	CounterKey string    `json:"counter_key"`
	Mode       Mode      `json:"mode"`
	Number     int64     `json:"number"`
	Formatted  string    `json:"formatted"`
	IssuedAt   time.Time `json:"issued_at"`
}

// Holding is an issue as an admin sees it, with the member who took it if one did.
type Holding struct {
	Issue
	UserID *int64 `json:"user_id"`
	Name   string `json:"name"`
}

// record is a row of the issues table.
type record struct {
	Issue
	visitor []byte
}

const selectFromIssues = "SELECT issue_id, counter_key, mode, number, formatted, issued_at, visitor FROM {tally_issues} "

func recordFields(r *record) []any {
	return []any{&r.ID, &r.CounterKey, &r.Mode, &r.Number, &r.Formatted, &r.IssuedAt, &r.visitor}
}

func selectRecords(ctx context.Context, q wpdb.Querier, rest string, args ...any) ([]record, error) {
	return wpdb.Select(ctx, q, recordFields, selectFromIssues+rest, args...)
}

// issue leaves out the fraction of a second, which only the cooldown needs.
func (r record) issue() Issue {
	r.IssuedAt = r.IssuedAt.Truncate(time.Second)
	return r.Issue
}

// userID undoes wpdb.Visitor.Key. It is 0 unless a member took the number.
func (r record) userID() int64 {
	if len(r.visitor) != 8 {
		return 0
	}
	return int64(binary.BigEndian.Uint64(r.visitor))
}

func (s *Store) holdings(ctx context.Context, records []record) ([]Holding, error) {
	users := make([]int64, len(records))
	for i, r := range records {
		users[i] = r.userID()
	}
	names, err := wpdb.NamesForOwner(ctx, s.db, wpdb.Sorted(users))
	holdings := make([]Holding, len(records))
	for i, r := range records {
		if holdings[i].Issue = r.issue(); users[i] != 0 {
			holdings[i].UserID, holdings[i].Name = &users[i], names[users[i]]
		}
	}
	return holdings, err
}

// LookUp returns the issue with this id, or ErrIssueNotFound or ErrCounterNotFound.
func (s *Store) LookUp(ctx context.Context, key, issueID string) (Issue, error) {
	c, err := selectCounter(ctx, s.db, key)
	if err != nil {
		return Issue{}, err
	}
	found, err := selectRecords(ctx, s.db, "WHERE issue_id = ? AND counter_key = ?", issueID, c.Key)
	if err != nil {
		return Issue{}, err
	} else if len(found) == 0 {
		return Issue{}, ErrIssueNotFound
	}
	if found[0].Mode == Live {
		// If its issuer died between the commit and the mark, this is the first reply that carries the number.
		_, err = s.marks.advance(ctx, c.Key, found[0].Number)
	}
	return found[0].issue(), err
}

// FindNumber returns the issue with this number. Without a mode it looks in the active one. It refuses with
// number_skipped, ErrIssueNotFound and ErrCounterNotFound.
func (s *Store) FindNumber(ctx context.Context, key string, mode Mode, number int64) (Holding, error) {
	c, err := selectCounter(ctx, s.db, key)
	if err != nil {
		return Holding{}, err
	}
	if mode == "" {
		mode = c.Mode
	}
	found, err := selectRecords(ctx, s.db, "WHERE counter_key = ? AND mode = ? AND number = ?", c.Key, mode, number)
	switch {
	case err != nil:
		return Holding{}, err
	case len(found) > 0:
		holdings, err := s.holdings(ctx, found)
		return holdings[0], err
	case mode == Test:
		return Holding{}, ErrIssueNotFound
	}
	raisedAt, err := wpdb.Value[time.Time](ctx, s.db,
		"SELECT raised_at FROM {tally_raises} WHERE counter_key = ? AND ? BETWEEN first_number AND last_number", c.Key, number)
	if err != nil {
		return Holding{}, err
	} else if raisedAt.IsZero() {
		return Holding{}, ErrIssueNotFound
	}
	return Holding{}, wpdb.Refuse(wpdb.NotFound, "number_skipped", "This number was skipped when the counter was raised at %s.", raisedAt.Format(time.RFC3339))
}
