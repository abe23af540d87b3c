package points

import (
	"cmp"
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

// ForeignPayment is something that another plugin has paid a member for.
type ForeignPayment struct {
	// Rule is PostRule, RegistrationRule, CheckInRule, or CommentRule, which also stands for the post author's share.
	Rule   Rule
	UserID int64
	// Type is the key of our point type.
	Type string
	// ObjectID is the post, the comment, the DayNumber of a check-in, or 0.
	ObjectID int64
}

// RecordForeignPayments makes sure that we never pay for these things from now on. It returns what we have already
// credited for each, to the same member and in the same type.
func (s *Store) RecordForeignPayments(ctx context.Context, isDryRun bool, payments []ForeignPayment) (
	map[ForeignPayment]int64, error,
) {
	if len(payments) == 0 {
		return nil, nil
	}
	if !isDryRun {
		for _, record := range []func(context.Context, []ForeignPayment) error{
			s.recordForeignSubjects, s.recordForeignMembers, s.recordForeignCheckIns,
		} {
			if err := record(ctx, payments); err != nil {
				return nil, err
			}
		}
	}
	return s.creditsFor(ctx, payments)
}

// idsOf returns the members and the objects of one rule's payments.
func idsOf(payments []ForeignPayment, rule Rule) (users, objectIDs []int64) {
	for _, p := range payments {
		if p.Rule == rule {
			users, objectIDs = append(users, p.UserID), append(objectIDs, p.ObjectID)
		}
	}
	return wpdb.SortedUnique(users), wpdb.SortedUnique(objectIDs)
}

// paidElsewherePolicy makes history of what is undecided. That covers a post that was paid and is now a draft. It
// leaves a comment that is not approved, for which the other plugin has taken its points back.
var paidElsewherePolicy = policy{decide: func(s *settlement, seen snapshot, _ allRules) Outcome {
	if s.next.state == undecided && !s.next.inherited && seen.exists && (s.Object == Post || seen.status == live) {
		s.recordAsHistory(seen)
	}
	return unchanged("")
}}

func (s *Store) recordForeignSubjects(ctx context.Context, payments []ForeignPayment) error {
	run := s.newRun()
	for _, object := range objects {
		_, ids := idsOf(payments, object.rule())
		unrecorded, err := wpdb.Column[int64](ctx, s.db, object.sql(`
			SELECT $id FROM $table LEFT JOIN {tally_subjects} s ON s.object = $object AND s.object_id = $id
			WHERE $id IN (?) AND s.state IS NULL`), ids)
		if err != nil {
			return err
		}
		s.settleInRun(ctx, run, object, unrecorded, paidElsewherePolicy)
	}
	return cmp.Or(run.Err(), ctx.Err())
}

// recordForeignMembers settles those who have only just joined, so that creditsFor finds what we pay them.
func (s *Store) recordForeignMembers(ctx context.Context, payments []ForeignPayment) error {
	users, _ := idsOf(payments, RegistrationRule)
	return s.settleCauses(ctx, s.newRun(), s.decideMembers(ctx, users, nil))
}

// recordForeignCheckIns checks in, without an entry, those who were paid for today.
func (s *Store) recordForeignCheckIns(ctx context.Context, payments []ForeignPayment) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	now := s.db.Now().UTC().Truncate(time.Second)
	today := DayNumber(site, now)
	users, _ := idsOf(slices.DeleteFunc(slices.Clone(payments), func(p ForeignPayment) bool {
		return p.ObjectID != today
	}), CheckInRule)
	users, err = wpdb.Column[int64](ctx, s.db, `SELECT ID FROM {users} WHERE ID IN (?)
		AND NOT EXISTS (SELECT 1 FROM {tally_check_ins} WHERE user_id = ID AND day >= ?)`, users, site.Day(now))
	if err != nil || len(users) == 0 {
		return err
	}
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		accounts, err := s.ledger.Lock(ctx, tx, users)
		if err != nil {
			return err
		}
		last, err := readLastCheckIns(ctx, tx, users)
		if err != nil {
			return err
		}
		var made []lastCheckIn
		for _, user := range users {
			if !last[user].blocks(site, now) {
				made = append(made, last[user].next(user, site, now))
			}
		}
		saveCheckIns(tx, made)
		return accounts.Save(ctx)
	})
}

func (s *Store) creditsFor(ctx context.Context, payments []ForeignPayment) (map[ForeignPayment]int64, error) {
	_, posts := idsOf(payments, PostRule)
	_, comments := idsOf(payments, CommentRule)
	ofSubjects, err := ledger.SelectEntries(ctx, s.db, `FORCE INDEX (by_subject)
		WHERE l.object_id IN (?) AND l.kind = 'credit' AND l.rule IN ('', ?)`,
		slices.Concat(posts, comments), string(CommentReceived))
	if err != nil {
		return nil, err
	}
	joined, _ := idsOf(payments, RegistrationRule)
	visitors, days := idsOf(payments, CheckInRule)
	ofMembers, err := ledger.SelectEntries(ctx, s.db, `
		WHERE l.user_id IN (?) AND l.kind = 'credit' AND (l.rule = ? OR l.rule = ? AND l.cause_id IN (?))`,
		slices.Concat(joined, visitors), string(RegistrationRule), string(CheckInRule), days)
	credits := map[ForeignPayment]int64{}
	for _, credit := range append(ofSubjects, ofMembers...) {
		if p := asForeignPayment(credit); slices.Contains(payments, p) {
			credits[p] = credit.Delta
		}
	}
	return credits, err
}

func asForeignPayment(credit ledger.Entry) ForeignPayment {
	p := ForeignPayment{Rule: Rule(credit.Rule), UserID: credit.UserID, Type: credit.Type}
	switch {
	case p.Rule == CheckInRule:
		p.ObjectID = credit.CauseID
	case credit.Object != nil:
		p.Rule, p.ObjectID = Object(*credit.Object).rule(), *credit.ObjectID
	}
	return p
}
