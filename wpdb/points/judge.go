package points

// Result is what settling did to a subject.
type Result string

// The results.
const (
	Credited  Result = "credited"
	Reversed  Result = "reversed"
	Restored  Result = "restored"
	Pending   Result = "pending"
	Unchanged Result = "unchanged"
)

// Outcome is a Result and, for Unchanged, a word that says why.
type Outcome struct {
	Result Result `json:"result"`
	Reason string `json:"reason,omitempty"`
}

// verdict is what should become of a subject.
type verdict struct {
	Outcome
	record record
	// note is the reason of the ledger entry, if the outcome makes one.
	note string
}

// A judge decides about one subject, and touches nothing. now is Unix time.
type judge func(s *subject, rules Rules, now int64) verdict

func unchanged(r record, reason string) verdict {
	return verdict{Outcome: Outcome{Unchanged, reason}, record: r}
}

// judgeToday is the judge of webhooks and jobs.
func judgeToday(s *subject, rules Rules, now int64) verdict {
	r := notedMarker(s, now)
	switch {
	case r.state != open:
		return follow(s, r, rules)
	case !s.row.found:
		return unchanged(r, "not_found")
	case r.inherited:
		return follow(s, inherit(s, r, rules), rules)
	}

	amount, reason := rules.earnings(s)
	switch {
	case s.row.standing == live && amount > 0:
		return firstCredit(s, amount, now)
	case s.row.standing == live:
		r.state = unpaid
		return unchanged(r, reason)
	case s.row.standing == held && amount > 0:
		return verdict{Outcome: Outcome{Result: Pending}, record: r}
	case s.Object == Post:
		return unchanged(r, "not_published")
	}
	return unchanged(r, "not_approved")
}

// follow judges a subject whose holder and amount are already fixed.
func follow(s *subject, r record, rules Rules) verdict {
	standing := s.row.standing
	switch {
	case r.state == history:
		return unchanged(r, "predates_install")
	case r.state == unpaid:
		return unchanged(r, "settled_unpaid")
	case r.state == reversed && standing == live:
		r.state = paid
		return verdict{Outcome: Outcome{Result: Restored}, record: r}
	case r.state == reversed:
		return unchanged(r, "already_reversed")
	case standing == spam, standing == removed && r.state == paid && rules.ReverseRemoved:
		r.state = reversed
		return verdict{Outcome: Outcome{Result: Reversed}, record: r}
	case standing == removed:
		r.state = kept
		return unchanged(r, "only_spam_reverses")
	case s.row.found:
		r.state = paid
	}
	return unchanged(r, "already_credited")
}

// judgeHistory is the judge of the first start. It moves no points.
func judgeHistory(s *subject, rules Rules, now int64) verdict {
	r := notedMarker(s, now)
	standing := s.row.standing
	switch {
	case r.state != open || !s.row.found:
	case r.inherited && standing != spam && standing != removed:
		r = inherit(s, r, rules)
	case standing == held:
		return judgeToday(s, rules, now)
	case standing != dormant || s.Object == Comment:
		r.state = history
	}
	return unchanged(r, "predates_install")
}

// judgeBackfill pays history that stands and that nobody has paid.
func judgeBackfill(s *subject, rules Rules, now int64) verdict {
	r := notedMarker(s, now)
	if amount, _ := rules.earnings(s); r.state == history && !r.inherited && s.row.standing == live && amount > 0 {
		v := firstCredit(s, amount, now)
		v.note = backfillNote
		return v
	}
	return unchanged(s.record, "")
}

// judgeMirrors leaves the record as it is, so that only the markers are mended.
func judgeMirrors(s *subject, _ Rules, _ int64) verdict { return unchanged(s.record, "") }

// notedMarker returns the subject's record, brought up to date with a marker that is not ours and with its post.
func notedMarker(s *subject, now int64) record {
	r := s.record
	if !s.row.found {
		return r
	}
	r.post = s.row.post
	if at, marked := s.marker(now); marked && r.markedAt == 0 {
		r.markedAt, r.inherited = at, true
	}
	return r
}

// inherit records that the site's old code paid the subject, taking it that it paid today's price.
func inherit(s *subject, r record, rules Rules) record {
	r.state = unpaid
	if amount, _ := rules.price(s); amount > 0 {
		r.state, r.user, r.amount = paid, s.row.user, amount
	}
	return r
}

func firstCredit(s *subject, amount, now int64) verdict {
	return verdict{
		Outcome: Outcome{Result: Credited},
		record:  record{state: paid, user: s.row.user, amount: amount, markedAt: now, post: s.row.post},
	}
}

// entry returns the ledger entry that the verdict calls for, if any.
func (v verdict) entry(subject Subject) (entry Entry, moves bool) {
	entry = Entry{UserID: v.record.user, Delta: v.record.amount, Object: &subject.Object, ObjectID: &subject.ID, Reason: v.note}
	switch v.Result {
	case Credited:
		entry.Kind, entry.onceKey = Credit, "credit:"+string(subject.Object)+":"+decimal(subject.ID)
	case Reversed:
		entry.Kind, entry.Delta = Reversal, -entry.Delta
	case Restored:
		entry.Kind = Restoration
	case Pending, Unchanged:
		return Entry{}, false
	}
	return entry, true
}
