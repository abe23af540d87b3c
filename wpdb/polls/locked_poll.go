package polls

import (
	"context"
	"maps"
	"slices"
	"strings"

	"wptally/wpdb"
)

// voter is one member or one guest, on one post.
type voter struct {
	post, user int64
	guest      Hash
}

func (v voter) isGuest() bool { return v.guest != Hash{} }

type vote struct {
	choice    choice
	inherited bool
	// address is a guest's.
	address Hash
}

type tally struct {
	post int64
	sum
	anonymous sum
	isStored  bool
}

// lockedPoll is some of a locked poll's tallies and votes.
// It changes them together in memory, and save writes the changes.
type lockedPoll struct {
	poll    *Poll
	totals  nodeTotals
	tallies map[int64]*tally
	votes   map[voter]vote
	// guestsAt is how many guests have voted from each address that was asked for.
	guestsAt map[addressOnPost]int

	changedPosts map[int64]bool
	changedVotes map[voter]bool
}

// lockVotes locks a poll and its tallies on some posts, and in the same round trip reads the votes that the listed
// members and guests have on each. Those rows need no locks of their own.
func (s *Store) lockVotes(
	ctx context.Context, tx *wpdb.Tx, key string, members map[int64][]int64, guests ...guestOnPost,
) (*lockedPoll, error) {
	type row struct {
		poll   Poll
		totals nodeTotals
	}
	polls := wpdb.QueueRead(tx, func(r *row) []any { return append(pollFields(&r.poll), r.totals.fields()...) },
		selectPollWithNodeTotals, []byte(key))
	p := &lockedPoll{
		tallies: map[int64]*tally{}, votes: map[voter]vote{},
		changedPosts: map[int64]bool{}, changedVotes: map[voter]bool{},
	}
	receiveTallies := p.queueTallies(tx, []byte(key), slices.Sorted(maps.Keys(members)))
	receiveMembers := p.queueMembers(tx, []byte(key), members)
	receiveGuests := p.queueGuests(tx, []byte(key), guests)
	if err := tx.Send(ctx); err != nil {
		return nil, err
	}
	if len(polls.Rows()) == 0 {
		return nil, ErrPollNotFound
	}
	p.poll, p.totals = &polls.Rows()[0].poll, polls.Rows()[0].totals
	p.poll.setState(s.db.Now())
	receiveTallies()
	receiveMembers()
	receiveGuests()
	return p, nil
}

// queueTallies locks the tallies, so that a vote on the same post at another node makes the transaction run again.
func (p *lockedPoll) queueTallies(tx *wpdb.Tx, key []byte, posts []int64) (receive func()) {
	fields := func(t *tally) []any {
		return []any{&t.post, jsonColumn{&t.counts}, &t.extra, jsonColumn{&t.anonymous.counts}, &t.anonymous.extra}
	}
	tallies := wpdb.QueueRead(tx, fields, `SELECT post_id, counts, extra_choices, anonymous, anonymous_extra_choices
		FROM {tally_poll_tallies} FORCE INDEX (PRIMARY) WHERE post_id IN (?) AND poll = ? FOR UPDATE`, posts, key)
	return func() {
		for _, post := range posts {
			p.tallies[post] = &tally{post: post, sum: sum{counts: Counts{}}, anonymous: sum{counts: Counts{}}}
		}
		for _, t := range tallies.Rows() {
			t.isStored = true
			p.tallies[t.post] = &t
		}
	}
}

func (p *lockedPoll) queueMembers(tx *wpdb.Tx, key []byte, members map[int64][]int64) (receive func()) {
	args := []any{key}
	for post, users := range members {
		if len(users) > 0 {
			args = append(args, post, users)
		}
	}
	if len(args) == 1 {
		return func() {}
	}
	type row struct {
		voter
		vote
	}
	votes := wpdb.QueueRead(tx, func(r *row) []any { return []any{&r.post, &r.user, &r.choice, &r.inherited} },
		"SELECT post_id, user_id, choice, inherited FROM {tally_poll_votes} FORCE INDEX (PRIMARY) "+
			"WHERE poll = ? AND (FALSE"+strings.Repeat(" OR post_id = ? AND user_id IN (?)", len(args)/2)+")", args...)
	return func() {
		for _, r := range votes.Rows() {
			p.votes[r.voter] = r.vote
		}
	}
}

// cast puts a vote in place of the voter's last.
func (p *lockedPoll) cast(who voter, next vote) {
	p.count(who.post, p.votes[who].choice, -1)
	p.count(who.post, next.choice, 1)
	p.votes[who], p.changedVotes[who] = next, true
}

// anonymize removes a voter and keeps their vote in the tally.
func (p *lockedPoll) anonymize(who voter) {
	chosen := p.votes[who].choice
	p.cast(who, vote{})
	p.countAnonymous(who.post, chosen, 1)
	delete(p.votes, who)
}

func (p *lockedPoll) count(post int64, c choice, n int64) {
	p.changedPosts[post] = true
	p.tallies[post].add(c, n)
	p.totals.add(c, n)
}

// countAnonymous adds ballots that have no voter.
func (p *lockedPoll) countAnonymous(post int64, c choice, n int64) {
	p.tallies[post].anonymous.add(c, n)
	p.count(post, c, n)
}

// addAnonymous is countAnonymous for ballots of one option.
func (p *lockedPoll) addAnonymous(post int64, option string, n int64) {
	p.countAnonymous(post, choice(option), n)
}

// addAnonymousExtra notes that n of the anonymous votes were not their voters' first choices.
func (p *lockedPoll) addAnonymousExtra(post, n int64) {
	p.tallies[post].anonymous.extra += n
	p.tallies[post].extra += n
	p.totals.extra += n
}

// changeVotes is lockVotes, then work, then save.
func (s *Store) changeVotes(
	ctx context.Context, tx *wpdb.Tx, key string, voters pollVoters, work func(*lockedPoll) error,
) error {
	p, err := s.lockVotes(ctx, tx, key, voters.members, voters.guests...)
	if err != nil {
		return err
	}
	if err := work(p); err != nil {
		return err
	}
	return p.save(ctx, tx)
}
