package points

import (
	"context"
	"slices"

	"wptally/wpdb"
)

// ruling is a subject and the verdict on it.
type ruling struct {
	*subject
	verdict
}

// moved is whether the subject's record is to change.
func (r ruling) moved() bool {
	return r.verdict.record.state != open && r.verdict.record != r.subject.record
}

// settle locks the subjects, asks the judge about each, and carries the verdicts out: records, ledger, balances and
// meta change together. It takes a fixed number of statements, and returns one ruling for each distinct subject.
func (s *Store) settle(ctx context.Context, tx *wpdb.Tx, site *wpdb.Site, subjects []Subject, judge judge) ([]ruling, error) {
	lockRecords(tx, subjects)
	rulings, rules, err := s.hear(ctx, tx, subjects, judge)
	if err != nil {
		return nil, err
	}
	if err := s.pay(ctx, tx, site, rules, rulings); err != nil {
		return nil, err
	}
	saveRulings(tx, rulings)
	// Not left for the commit, which no deadline interrupts: a write may wait for a lock that WordPress holds.
	return rulings, tx.Send(ctx)
}

// settleAlone is settle in a transaction of its own.
func (s *Store) settleAlone(ctx context.Context, subjects []Subject, judge judge) (rulings []ruling, err error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		rulings, err = s.settle(ctx, tx, site, subjects, judge)
		return err
	})
	return rulings, err
}

// lockRecords inserts an open record where there is none, because a row that is absent cannot be locked. It writes even
// a record that will stay as it is: on a cluster nothing else stops another node that is acting on an older status.
func lockRecords(tx *wpdb.Tx, subjects []Subject) {
	var rows wpdb.Rows
	for _, object := range objects {
		for _, id := range idsOf(subjects, object) {
			rows.Add(string(object), id)
		}
	}
	rows.Queue(tx, "INSERT INTO {tally_subjects} (object, object_id) VALUES :rows ON DUPLICATE KEY UPDATE version = version + 1")
}

// hear asks the judge about each distinct subject, and writes nothing.
func (s *Store) hear(ctx context.Context, q wpdb.Querier, subjects []Subject, judge judge) ([]ruling, Rules, error) {
	rules, err := storedRules.Load(ctx, q)
	if err != nil {
		return nil, rules, err
	}
	var rulings []ruling
	now := s.db.Now().Unix()
	for _, object := range objects {
		ids := idsOf(subjects, object)
		if len(ids) == 0 {
			continue
		}
		loaded, err := s.load(ctx, q, object, ids, rules)
		if err != nil {
			return nil, rules, err
		}
		for _, subject := range loaded {
			rulings = append(rulings, ruling{subject, judge(subject, rules, now)})
		}
	}
	return rulings, rules, nil
}

// pay books the rulings' entries. The daily caps are applied here, under the lock on each member's account.
func (s *Store) pay(ctx context.Context, tx *wpdb.Tx, site *wpdb.Site, rules Rules, rulings []ruling) error {
	var users []int64
	for _, r := range rulings {
		if entry, moves := r.entry(r.Subject); moves {
			users = append(users, entry.UserID)
		}
	}
	if len(users) == 0 {
		return nil
	}
	book, err := s.openBook(ctx, tx, users, Outside)
	if err != nil {
		return err
	}
	if err := applyCaps(ctx, tx, rules, site.Start(wpdb.Today, book.now), users, rulings); err != nil {
		return err
	}
	for _, r := range rulings {
		if entry, moves := r.entry(r.Subject); moves {
			book.add(entry)
		}
	}
	book.save(tx)
	return nil
}

func saveRulings(tx *wpdb.Tx, rulings []ruling) {
	var changed wpdb.Rows
	var metas []*wpdb.Meta
	stillOpen := map[Object][]int64{}
	for _, r := range rulings {
		mirrored := r.mirror(r.verdict)
		if mirrored && !slices.Contains(metas, r.meta) {
			metas = append(metas, r.meta)
		}
		if next := r.verdict.record; next.state == open {
			stillOpen[r.Object] = append(stillOpen[r.Object], r.ID)
		} else if mirrored || r.moved() {
			changed.Add(string(r.Object), r.ID, string(next.state), next.user, next.amount, next.inherited, next.markedAt, next.post)
		}
	}
	for _, meta := range metas {
		meta.Save(tx)
	}
	for object, ids := range stillOpen {
		tx.Queue(object.sql("DELETE FROM {tally_subjects} WHERE object = $object AND object_id IN ") + wpdb.In(ids))
	}
	changed.Queue(tx, `
		INSERT INTO {tally_subjects} (object, object_id, state, user_id, amount, inherited, marked_at, post_id) VALUES :rows
		ON DUPLICATE KEY UPDATE state = VALUES(state), user_id = VALUES(user_id), amount = VALUES(amount),
			inherited = VALUES(inherited), marked_at = VALUES(marked_at), post_id = VALUES(post_id)`)
}

func idsOf(subjects []Subject, object Object) []int64 {
	var ids []int64
	for _, subject := range subjects {
		if subject.Object == object {
			ids = append(ids, subject.ID)
		}
	}
	return wpdb.Sorted(ids)
}
