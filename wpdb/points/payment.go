package points

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

const backfillReason = "backfill"

// payment is what one subject or cause pays one member, and takes back.
type payment struct {
	rule Rule
	user int64
	// subject is zero for joining and for a site-wide poll. causeID is 0 for what a subject pays its own author.
	subject Subject
	causeID int64
	// moves are the results that move points, in order. Credited can only be the first.
	moves []Result
	// due is what Credited pays, and paid is what was credited before. The other moves are by both.
	due, paid []award

	earnedAt time.Time
	// order sorts what was earned within one second.
	order int64
	// commenter is set for the rules about comments, and post also for likes and votes.
	commenter, post int64
	isBackfill      bool
	// limit names the limit that has taken an award out of due, if any.
	limit string
}

// entryRule is the rule as the ledger has it.
func (p *payment) entryRule() string {
	if p.rule == PostRule || p.rule == CommentRule {
		return ""
	}
	return string(p.rule)
}

func (p *payment) awardsMovedBy(move Result) []award {
	if move == Credited {
		return p.due
	}
	return slices.Concat(p.paid, p.due)
}

func (p *payment) entries() (entries []ledger.Entry) {
	for _, move := range p.moves {
		for _, a := range p.awardsMovedBy(move) {
			entries = append(entries, p.entry(move, a))
		}
	}
	return entries
}

func (p *payment) entry(move Result, a award) ledger.Entry {
	entry := ledger.Entry{UserID: p.user, Type: a.pointType, Rule: p.entryRule(), Delta: a.amount, CauseID: p.causeID}
	if p.subject.ID != 0 {
		entry.Object, entry.ObjectID = new(p.subject.Object.kind()), &p.subject.ID
	}
	switch move {
	case Credited:
		entry.Kind, entry.EarnedAt, entry.OnceKey = ledger.Credit, &p.earnedAt, p.onceKey(a)
	case Reversed:
		entry.Kind, entry.Delta = ledger.Reversal, -a.amount
	default:
		entry.Kind = ledger.Restoration
	}
	if p.isBackfill {
		entry.Reason = backfillReason
	}
	return entry
}

func (p *payment) onceKey(a award) string {
	if p.causeID == 0 && a.pointType == ledger.BuiltInType { // As schema version 7 has it.
		return fmt.Sprintf("credit:%s:%d", p.subject.Object, p.subject.ID)
	}
	return fmt.Sprintf("credit:%s:%s:%d:%d", a.pointType, p.rule, p.causeID, p.subject.ID)
}

// count notes the payment in a run. what names its subject or cause, in the plural.
func (p *payment) count(run *feature.Run, what string) {
	for _, move := range p.moves {
		awards := p.awardsMovedBy(move)
		run.Count(what+" "+string(move), min(int64(len(awards)), 1))
		for _, a := range awards {
			run.Count(a.pointType+" "+string(move), a.amount)
		}
	}
}

// withoutTypesOf returns those of awards whose type has not been paid.
func withoutTypesOf(paid, awards []award) []award {
	return slices.DeleteFunc(awards, func(a award) bool {
		return slices.ContainsFunc(paid, func(p award) bool { return p.pointType == a.pointType })
	})
}

// pay locks the accounts of the payments' members and of others, applies the limits, and adds the entries. The caller
// saves the accounts last. They are nil if there is nobody to lock.
func (s *Store) pay(
	ctx context.Context, tx *wpdb.Tx, site *wp.Site, rules allRules, payments []*payment, others []int64,
) (*ledger.Accounts, error) {
	users := slices.Clone(others)
	for _, p := range payments {
		if len(p.entries()) > 0 {
			users = append(users, p.user, p.commenter)
		}
	}
	users = slices.DeleteFunc(users, func(user int64) bool { return user == 0 })
	if len(users) == 0 {
		return nil, nil
	}
	accounts, err := s.ledger.Lock(ctx, tx, users)
	if err != nil {
		return nil, err
	}
	if err := applyLimits(ctx, tx, site, rules, payments); err != nil {
		return nil, err
	}
	for _, p := range payments {
		for _, entry := range p.entries() {
			accounts.Add(entry)
		}
	}
	return accounts, nil
}
