package polls

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/activity"
	"wptally/wpdb/batch"
	"wptally/wpdb/wp"
)

// ErrMembersOnly refuses a guest's ballot.
var ErrMembersOnly = errors.New("only members vote in this poll")

var (
	errClosed        = wpdb.Refuse(wpdb.Conflict, "poll_closed", "This poll is closed.")
	errNotOpenYet    = wpdb.Refuse(wpdb.Conflict, "poll_closed", "This poll has not opened yet.")
	errTooManyVoters = &wpdb.Refusal{
		Kind: wpdb.TooSoon, Code: "too_many_voters", RetryAfter: time.Hour,
		Detail: "As many guests as this poll allows have voted from this address. A member can still vote.",
	}
)

// ballot is one request to vote or to withdraw.
type ballot struct {
	Caller
	post   int64
	poll   string
	choice choice
}

// pollVoters is whose votes to read of one poll. members has every post, also one that has only guests.
type pollVoters struct {
	members map[int64][]int64
	guests  []guestOnPost
}

type votersByPoll map[string]*pollVoters

func (v votersByPoll) add(poll string, post int64, who Caller) {
	voters := v[poll]
	if voters == nil {
		voters = &pollVoters{members: map[int64][]int64{}}
		v[poll] = voters
	}
	members := voters.members[post]
	if who.UserID != 0 {
		members = append(members, who.UserID)
	}
	voters.members[post] = members
	if who.Guest != (Hash{}) {
		voters.guests = append(voters.guests, guestOnPost{post, who.Guest, who.Address})
	}
}

// Cast makes the options the caller's one ballot on a post or SiteWide, and returns the result once that is committed.
// A member's ballot takes the place of the one that their browser cast as a guest. It refuses with ErrPollNotFound,
// ErrMembersOnly, wp.ErrPostNotFound, or a *wpdb.Refusal that names the rule which the ballot breaks.
func (s *Store) Cast(ctx context.Context, poll string, postID int64, who Caller, options []string) (Result, error) {
	chosen, err := choiceOf(options)
	if err != nil {
		return Result{}, err
	}
	return s.submit(ctx, ballot{who, postID, poll, chosen})
}

// Withdraw takes back the caller's ballot, if there is one. It refuses as Cast does.
func (s *Store) Withdraw(ctx context.Context, poll string, postID int64, who Caller) (Result, error) {
	return s.submit(ctx, ballot{who, postID, poll, withdrawn})
}

// voteResult is a post's counts just after a ballot.
// The caller computes the percentages, after the poll's lock is released.
type voteResult struct {
	poll *Poll
	sum
}

func (s *Store) submit(ctx context.Context, b ballot) (Result, error) {
	r, err := s.ballots.Do(ctx, b)
	if err != nil {
		return Result{}, err
	}
	return r.poll.result(b.post, r.sum, b.choice), nil
}

func (s *Store) flush(ctx context.Context, ballots []ballot) ([]batch.Result[voteResult], error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	posts := make([]int64, len(ballots))
	voters := votersByPoll{}
	for i, b := range ballots {
		posts[i] = b.post
		voters.add(b.poll, b.post, b.Caller)
	}
	posts = wpdb.SortedUnique(posts)

	results := make([]batch.Result[voteResult], len(ballots))
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		for i := range results {
			results[i] = batch.Result[voteResult]{Err: ErrPollNotFound}
		}
		// Sent with the first poll's lock.
		log := activity.QueueLog(tx)
		receivePosts := s.identities.QueuePublicPosts(ctx, tx, site, posts)
		for _, key := range slices.Sorted(maps.Keys(voters)) {
			err := s.changeVotes(ctx, tx, key, *voters[key], func(locked *lockedPoll) error {
				authors, err := receivePosts()
				if err != nil {
					return err
				}
				for i, b := range ballots {
					if b.poll == key {
						_, isPublic := authors[b.post]
						results[i].Value, results[i].Err = locked.applyVote(tx, log, b, isPublic)
					}
				}
				return nil
			})
			if err != nil && !errors.Is(err, ErrPollNotFound) {
				return err
			}
		}
		log.Save()
		return nil
	})
	return results, err
}

// check refuses a ballot that would not do even as a repeat.
func (p *Poll) check(b ballot, postIsPublic bool) error {
	switch {
	case b.UserID == 0 && p.Voters != VotersAnyone:
		return ErrMembersOnly
	case b.post != SiteWide && !postIsPublic:
		return wp.ErrPostNotFound
	case !p.hasAll(b.choice):
		return wpdb.Refuse(wpdb.Invalid, "unknown_option", "option must be exactly one of: %s.", p.optionList())
	}
	return p.checkScope(b.post)
}

// checkChange refuses what may not replace a ballot now.
func (p *Poll) checkChange(next choice) error {
	switch {
	case p.State == StateClosed:
		return errClosed
	case p.State == StateScheduled:
		return errNotOpenYet
	case next.extra() >= int64(p.MaxChoices):
		return wpdb.Refuse(wpdb.Invalid, "too_many_choices", "This poll takes at most %d of its options.", p.MaxChoices)
	}
	return nil
}

func (p *lockedPoll) applyVote(tx *wpdb.Tx, log *activity.Log, b ballot, postIsPublic bool) (voteResult, error) {
	if err := p.poll.check(b, postIsPublic); err != nil {
		return voteResult{}, err
	}
	member, guest := voter{post: b.post, user: b.UserID}, voter{post: b.post, guest: b.Guest}
	asMember, asGuest := p.votes[member].choice, p.votes[guest].choice
	replacesGuest := b.UserID != 0 && asGuest != withdrawn && p.poll.Accepting
	err := p.poll.checkChange(b.choice)
	switch {
	case b.choice == cmp.Or(asMember, asGuest) && !replacesGuest:
		// A repeat succeeds even after the poll has closed, because its sender may have missed the first reply.
		tx.AwaitDisk()
	case err != nil:
		return voteResult{}, err
	case b.UserID == 0:
		if err := p.castAsGuest(guest, b.Address, b.choice); err != nil {
			return voteResult{}, err
		}
	default:
		if isGiven := b.choice != withdrawn; isGiven != (asMember != withdrawn) {
			log.Add(activity.Activity{
				Kind: activity.Vote, PostID: b.post, Poll: b.poll, UserID: b.UserID, IsGiven: isGiven, At: tx.Now(),
			})
		}
		p.removeGuest(guest)
		p.cast(member, vote{choice: b.choice})
	}
	all := p.tallies[b.post].sum
	return voteResult{p.poll, sum{maps.Clone(all.counts), all.extra}}, nil
}
