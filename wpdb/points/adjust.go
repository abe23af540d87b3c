package points

import (
	"context"
	"strings"
	"unicode/utf8"

	"wptally/wpdb"
)

const (
	maxAdjustment  = 1_000_000_000
	maxReasonRunes = 500
)

var errKeyReused = wpdb.Refuse(wpdb.Invalid, "idempotency_key_reused", "This Idempotency-Key was first used with another user, delta or reason.")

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
		// A repeat also takes the lock, whose write makes its commit wait until the first one is on disk.
		book, err := s.openBook(ctx, tx, []int64{userID}, Outside)
		if err != nil {
			return err
		}
		var isRepeat bool
		if entry, isRepeat, err = entryByKey(ctx, tx, key); err != nil {
			return err
		}
		if isNew = !isRepeat; isRepeat {
			return entry.checkRepeat(want)
		}
		if err := book.adjust(tx, want); err != nil {
			return err
		}
		entry, _, err = entryByKey(ctx, tx, key)
		return err
	})
	if wpdb.IsServerError(err, wpdb.ErrDuplicateKey) {
		// The key may have been used at the same moment, under another member's lock.
		if _, isTaken, _ := entryByKey(ctx, s.db, key); isTaken { // Otherwise err says what failed.
			err = errKeyReused
		}
	}
	if err != nil {
		return Entry{}, false, err
	}
	return entry, isNew, nil
}

func (e Entry) checkRepeat(repeat Entry) error {
	if e.UserID != repeat.UserID || e.Delta != repeat.Delta || e.Reason != repeat.Reason && !e.reasonErased {
		return errKeyReused
	}
	return nil
}

func (b *book) adjust(tx *wpdb.Tx, entry Entry) error {
	switch a := b.accounts[entry.UserID]; {
	case !a.userExists:
		return wpdb.ErrUserNotFound
	case entry.Delta < 0 && a.balance+entry.Delta < 0:
		return wpdb.Refuse(wpdb.Conflict, "insufficient_points", "The balance is %d, which is less than %d.", a.balance, -entry.Delta)
	case a.balance+entry.Delta > maxBalance:
		return wpdb.InvalidValue("A balance cannot exceed 10^15.")
	}
	b.add(entry)
	b.save(tx)
	return nil
}

func entryByKey(ctx context.Context, q wpdb.Querier, key string) (entry Entry, found bool, err error) {
	entries, err := selectEntries(ctx, q, "WHERE l.once_key = ?", []byte(key))
	if len(entries) == 0 {
		return entry, false, err
	}
	return entries[0], true, err
}
