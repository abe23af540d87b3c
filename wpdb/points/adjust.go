package points

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"wptally/wpdb"
)

const (
	maxAdjustment  = 1_000_000_000
	maxReasonRunes = 500
)

// Adjust adds or spends a member's points, once for each key. A repeat returns the first entry, and isNew is false.
// It refuses a user who does not exist, spending more than the balance, and a key that comes back with other values.
func (s *Store) Adjust(ctx context.Context, key string, userID, delta int64, reason string) (entry Entry, isNew bool, err error) {
	want := Entry{UserID: userID, Kind: Adjustment, Delta: delta, Reason: strings.TrimSpace(reason), onceKey: key}
	switch {
	case delta == 0 || delta < -maxAdjustment || delta > maxAdjustment:
		return entry, false, wpdb.InvalidValue("delta must be a whole number other than 0, from -%d to %[1]d.", maxAdjustment)
	case utf8.RuneCountInString(want.Reason) > maxReasonRunes:
		return entry, false, wpdb.InvalidValue("reason has at most %d characters.", maxReasonRunes)
	}

	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		if err := s.bookAdjustment(ctx, tx, want); err != nil {
			return err
		}
		entry, _, err = entryByKey(ctx, tx, key)
		return err
	})
	if _, refused := errors.AsType[*wpdb.Refusal](err); !refused && !wpdb.IsServerError(err, wpdb.ErrDuplicateKey) {
		return entry, err == nil, err
	}

	// A repeat fails either on the unique key or because the first request spent the points. It is no failure.
	first, found, lookupErr := entryByKey(ctx, s.db, key)
	switch {
	case lookupErr != nil || !found:
		return Entry{}, false, cmp.Or(lookupErr, err)
	case first.UserID != want.UserID || first.Delta != want.Delta || first.Reason != want.Reason && !first.reasonErased:
		return Entry{}, false, wpdb.Refuse(wpdb.Invalid, "idempotency_key_reused", "This Idempotency-Key was first used with another user, delta or reason.")
	}
	return first, false, nil
}

func (s *Store) bookAdjustment(ctx context.Context, tx *wpdb.Tx, entry Entry) error {
	book, err := s.openBook(ctx, tx, []int64{entry.UserID}, Outside)
	if err != nil {
		return err
	}
	switch a := book.accounts[entry.UserID]; {
	case !a.userExists:
		return wpdb.ErrUserNotFound
	case entry.Delta < 0 && a.balance+entry.Delta < 0:
		return wpdb.Refuse(wpdb.Conflict, "insufficient_points", "The balance is %d, which is less than %d.", a.balance, -entry.Delta)
	case a.balance+entry.Delta > maxBalance:
		return wpdb.InvalidValue("A balance cannot exceed 10^15.")
	}
	book.add(entry)
	book.save(tx)
	return nil
}

func entryByKey(ctx context.Context, q wpdb.Querier, key string) (entry Entry, found bool, err error) {
	entries, err := selectEntries(ctx, q, "l.once_key = ?", []byte(key))
	if len(entries) == 0 {
		return entry, false, err
	}
	return entries[0], true, err
}
