package points

import (
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"wptally/wpdb"
)

// book is some members' accounts, locked. It is the only way in which points move: an entry, the balance and
// community_points are written together.
type book struct {
	now      time.Time
	users    []int64
	accounts map[int64]*account
	mirrors  *wpdb.Meta
	entries  []Entry
}

type account struct {
	user, balance int64
	userExists    bool
}

// openBook locks the members' accounts and their community_points. Where other code has changed that since we wrote
// it, the difference is booked first, as an entry of the given kind.
func (s *Store) openBook(ctx context.Context, tx *wpdb.Tx, users []int64, difference Kind) (*book, error) {
	b := &book{users: wpdb.Sorted(users), accounts: map[int64]*account{}}
	var rows wpdb.Rows
	for _, user := range b.users {
		rows.Add(user)
	}
	rows.Queue(tx, "INSERT INTO {tally_accounts} (user_id) VALUES :rows ON DUPLICATE KEY UPDATE version = version + 1")
	accounts, err := wpdb.Select(ctx, tx, func(a *account) []any { return []any{&a.user, &a.balance, &a.userExists} },
		`SELECT a.user_id, a.balance, u.ID IS NOT NULL FROM {tally_accounts} a LEFT JOIN {users} u ON u.ID = a.user_id
		 WHERE a.user_id IN `+wpdb.In(b.users))
	if err != nil {
		return nil, err
	}
	if b.mirrors, err = wpdb.UserMeta.Lock(ctx, tx, b.users, balanceKey); err != nil {
		return nil, err
	}
	// Read under the lock, so that a member's entries are in order of time too.
	b.now = s.db.Now().UTC().Truncate(time.Second)

	for _, a := range accounts {
		b.accounts[a.user] = &a
		text, found := b.mirrors.Get(a.user, balanceKey)
		shown, numeric := ParseBalance(text)
		if !found || !a.userExists {
			continue
		}
		if !numeric || shown != a.balance && strings.TrimSpace(text) != decimal(shown) {
			s.db.Log.Warn("community_points is not a whole number, and is rewritten", "user_id", a.user, "was", text[:min(len(text), 100)])
		}
		if numeric && shown != a.balance {
			b.add(Entry{UserID: a.user, Kind: difference, Delta: shown - a.balance})
		}
	}
	return b, nil
}

func (b *book) add(entry Entry) {
	a := b.accounts[entry.UserID]
	a.balance += entry.Delta
	entry.Balance = a.balance
	b.entries = append(b.entries, entry)
}

// save queues the entries, the balances, and one community_points row for each member who still exists.
func (b *book) save(tx *wpdb.Tx) {
	var entries, balances wpdb.Rows
	for _, e := range b.entries {
		var onceKey []byte
		if e.onceKey != "" {
			onceKey = []byte(e.onceKey)
		}
		entries.Add(e.UserID, string(e.Kind), e.Delta, e.Balance, e.Object, e.ObjectID, e.Reason, b.now, onceKey)
	}
	for _, user := range b.users {
		a := b.accounts[user]
		balances.Add(user, a.balance)
		if a.userExists {
			b.mirrors.Set(user, balanceKey, decimal(a.balance))
		}
	}
	entries.Queue(tx, "INSERT INTO {tally_ledger} (user_id, kind, delta, balance, object, object_id, reason, at, once_key) VALUES :rows")
	raiseGains(tx, b.entries)
	balances.Queue(tx, "INSERT INTO {tally_accounts} (user_id, balance) VALUES :rows ON DUPLICATE KEY UPDATE balance = VALUES(balance)")
	b.mirrors.Save(tx)
}

// maxBalance keeps every balance exact in JavaScript, and in PHP's and MySQL's floating point.
const maxBalance = 1e15

var phpNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// ParseBalance reads a balance that PHP stored, as (int) would: " 12", "+12", "12.0" and "1.2e1" are all 12, and a
// fraction is dropped. Anything else, or a number beyond 10^15, is not numeric.
func ParseBalance(text string) (balance int64, numeric bool) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !phpNumber.MatchString(text) || math.Abs(number) > maxBalance {
		return 0, false
	}
	return int64(number), true
}
