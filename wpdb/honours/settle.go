package honours

import (
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

// locked is members whose accounts are locked, leaving out deleted users, and the changes to them so far.
type locked struct {
	changes
	all     *definitions
	members members
}

// observe settles the members of every Save, so a rank or a badge commits together with what caused it.
func (s *Store) observe(ctx context.Context, tx *wpdb.Tx, accounts *ledger.Accounts) error {
	all, err := storedDefinitions.Load(ctx, tx)
	if err != nil || all.isEmpty() {
		return err
	}
	l, err := readLocked(ctx, tx, &all, accounts)
	if err != nil {
		return err
	}
	if err := s.settle(ctx, tx, l, inForce); err != nil {
		return err
	}
	l.save(tx)
	l.announce(accounts)
	return nil
}

func readLocked(ctx context.Context, tx *wpdb.Tx, all *definitions, accounts *ledger.Accounts) (*locked, error) {
	isDeleted := func(user int64) bool { return !accounts.UserExists(user) }
	users := slices.DeleteFunc(slices.Clone(accounts.Users), isDeleted)
	l := &locked{changes{now: accounts.Now}, all, newMembers(users)}
	for user, m := range l.members {
		for _, key := range accounts.Types.Keys() {
			m.totals[key] = ledger.Totals{Balance: accounts.Balance(user, key), Earned: accounts.Earned(user, key)}
		}
	}
	return l, l.members.readRows(ctx, tx, all)
}

// settle adds the changes that the members' numbers call for.
func (s *Store) settle(ctx context.Context, tx *wpdb.Tx, l *locked, within scope) error {
	if err := s.readCounts(ctx, tx, l.members, l.all.badgesIn(within)); err != nil {
		return err
	}
	for _, user := range l.members.ids() {
		l.decide(l.all, within, l.members[user])
	}
	return nil
}

// change locks members, lets work change them, and saves that with its events.
func (s *Store) change(ctx context.Context, tx *wpdb.Tx, users []int64, work func(*locked) error) error {
	accounts, err := s.ledger.Lock(ctx, tx, users)
	if err != nil {
		return err
	}
	all, err := storedDefinitions.Load(ctx, tx)
	if err != nil {
		return err
	}
	l, err := readLocked(ctx, tx, &all, accounts)
	if err != nil {
		return err
	}
	if err := work(l); err != nil {
		return err
	}
	l.save(tx)
	l.announce(accounts)
	return accounts.Save(ctx)
}

// changeQuietly is change in a transaction of its own, and without the events of what work does.
func (s *Store) changeQuietly(ctx context.Context, users []int64, work func(*wpdb.Tx, *locked) error) error {
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		return s.change(ctx, tx, users, func(l *locked) error {
			err := work(tx, l)
			l.events = nil
			return err
		})
	})
}
