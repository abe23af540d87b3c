package points

import (
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/wp"
)

const (
	// memberCreated is the event of a user whom WordPress did not have before.
	memberCreated = "member.created"
	// causesLock lets one transaction at a time settle causes, so that the log is settled in its order.
	causesLock = "points.causes"
)

// namesInRuns is what a run calls the causes of each rule.
var namesInRuns = map[Rule]string{
	CommentReceived: "comments received", LikeReceived: "likes", VoteRule: "votes", RegistrationRule: "new members",
}

// A causeDecider finds some causes and decides on them. If q is a transaction, it locks them first. It is called again
// when that transaction is.
type causeDecider func(q wpdb.Querier, rules allRules) ([]*cause, error)

// settleCauses looks first without a lock, so that a run which finds nothing to do writes nothing.
func (s *Store) settleCauses(ctx context.Context, run *feature.Run, decide causeDecider) error {
	rules, err := storedRules.Load(ctx, s.db)
	if err != nil {
		return err
	}
	causes, err := decide(s.db, rules)
	if err != nil {
		return err
	}
	if !run.DryRun && slices.ContainsFunc(causes, (*cause).hasChanged) {
		return s.commitCauses(ctx, run, decide)
	}
	countCauses(run, causes)
	return nil
}

// commitCauses decides and pays in a transaction of its own.
func (s *Store) commitCauses(ctx context.Context, run *feature.Run, decide causeDecider) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	var causes []*cause
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		tx.LockRow(causesLock)
		rules, err := storedRules.Load(ctx, tx)
		if err != nil {
			return err
		}
		if causes, err = decide(tx, rules); err != nil {
			return err
		}
		if err := s.identities.RequireRecognized(ctx, tx, wp.Post, postsOf(causes)); err != nil {
			return err
		}
		return s.payCauses(ctx, tx, site, rules, causes)
	})
	if err == nil {
		countCauses(run, causes)
	}
	return err
}

func countCauses(run *feature.Run, causes []*cause) {
	for _, c := range causes {
		c.payment.count(run, namesInRuns[c.next.rule])
	}
}

func postsOf(causes []*cause) (posts []int64) {
	for _, c := range causes {
		posts = append(posts, c.next.post)
	}
	return wpdb.SortedUnique(posts)
}

func (s *Store) payCauses(ctx context.Context, tx *wpdb.Tx, site *wp.Site, rules allRules, causes []*cause) error {
	var earners []int64 // Also those who are paid nothing, because their counts change.
	for _, c := range causes {
		if c.hasChanged() {
			earners = append(earners, c.next.user)
		}
	}
	accounts, err := s.pay(ctx, tx, site, rules, paymentsOf(causes), earners)
	if err != nil {
		return err
	}
	saveCauses(tx, causes)
	if accounts == nil {
		return nil
	}
	for _, c := range causes {
		if c.next.rule == RegistrationRule && c.before.state == undecided {
			accounts.Announce(c.next.user, memberCreated, map[string]any{})
		}
	}
	return accounts.Save(ctx)
}
