package points

import (
	"context"
	"errors"
	"slices"
	"time"

	"wptally/wpdb/feature"
	"wptally/wpdb/ledger"
)

// ErrSinceRequired refuses a backfill that might pay for what a balance already includes.
var ErrSinceRequired = errors.New("members have opening or imported balances, which may already include their old " +
	"posts and comments. Give --since with the first day that those balances do not cover, such as --since 2026-01-31")

// BackfillOptions narrow a backfill. A zero field does not.
type BackfillOptions struct {
	Since  time.Time
	Type   string
	Rules  []Rule
	DryRun bool
}

func (b *BackfillOptions) covers(rule Rule, a award) bool {
	return (b.Type == "" || b.Type == a.pointType) && (len(b.Rules) == 0 || slices.Contains(b.Rules, rule))
}

// Backfill pays today's amounts for what happened before the first start, or before its rule was turned on, and still
// stands: posts, comments, likes, votes and joining. It is safe to repeat.
func (s *Store) Backfill(ctx context.Context, b BackfillOptions) (*feature.Run, error) {
	if err := s.checkBackfill(ctx, &b); err != nil {
		return nil, err
	}
	run := feature.NewRun(s.db, feature.RunOptions{Full: true, DryRun: b.DryRun})
	if !b.DryRun { // What is still waiting has no record yet, and would be passed over.
		if err := s.settleNewMembers(ctx, run); err != nil {
			return nil, err
		}
		clear(run.Counts) // That was the award job's work, which a dry run does not count either.
	}
	for _, object := range objects {
		if err := s.backfillSubjects(ctx, run, object, &b); err != nil {
			return run, err
		}
	}
	return run, errors.Join(s.backfillMembers(ctx, run, &b), s.recordPastActivity(ctx, run, &b))
}

func (s *Store) checkBackfill(ctx context.Context, b *BackfillOptions) error {
	if b.Type != "" {
		found, err := ledger.FindType(ctx, s.db, b.Type)
		if err != nil {
			return err
		}
		b.Type = found.Key
	}
	if !b.Since.IsZero() {
		return nil
	}
	isCarriedOver, err := s.ledger.HasCarriedOverBalances(ctx, b.Type)
	if isCarriedOver {
		return ErrSinceRequired
	}
	return err
}

func (s *Store) backfillSubjects(ctx context.Context, run *feature.Run, object Object, b *BackfillOptions) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	rules, err := storedRules.Load(ctx, s.db)
	if err != nil {
		return err
	}
	// The local date, because WordPress can leave the GMT date of a published post at zero.
	sweep := feature.Sweep{Name: "points.backfill", Over: object.records()}
	return s.sweep(ctx, run, object, sweep, policy{decide: b.decide, isBackfill: true}, `
		SELECT s.object_id FROM {tally_subjects} s STRAIGHT_JOIN $table ON $id = s.object_id
		WHERE s.object_id BETWEEN ? AND ? AND s.object = $object AND s.state IN ('history', 'unpaid', 'paid')
		AND $status IN (?) AND (? OR $localDate >= ?) AND `+withoutTransitions("s.object_id"),
		rules.liveStatuses(object), b.Since.IsZero(), b.Since.In(site.Zone).Format(time.DateTime))
}

// decide credits each award that the subject has not paid, if it is older than the install or than that award's rule.
func (b *BackfillOptions) decide(s *settlement, seen snapshot, rules allRules) Outcome {
	r := s.next
	isHeldByAnother := r.state == paid && r.user != seen.user
	if seen.status != live || !slices.Contains([]state{history, unpaid, paid}, r.state) || isHeldByAnother {
		return unchanged("")
	}
	published := time.Unix(seen.since, 0)
	missing := func(rule Rule, awards, paid []award) []award {
		return slices.DeleteFunc(withoutTypesOf(paid, awards), func(a award) bool {
			wasPaidByOldCode := r.inherited && a.pointType == ledger.BuiltInType && rule != CommentReceived
			isPast := r.predatesInstall || rules.predates(published, a, rule, seen.typeName)
			return wasPaidByOldCode || !isPast || !b.covers(rule, a)
		})
	}
	due, _ := rules.earnings(s.Object, seen)
	due.own = missing(s.Object.rule(), due.own, s.paid.own)
	due.share = missing(CommentReceived, due.share, s.paid.share)
	if due.isEmpty() {
		return unchanged("")
	}
	return s.credit(seen, due)
}
