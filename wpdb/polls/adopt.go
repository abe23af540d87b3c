package polls

import (
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/mirror"
	"wptally/wpdb/wp"
)

// adopt takes over difficulty_votes as members' votes. What difficulty_stats shows beyond them, because the old code
// lost the voter, stays as anonymous votes. It holds one post in memory at a time.
func (s *Store) adopt(ctx context.Context, tx *wpdb.Tx, chunk wpdb.Chunk) error {
	statsKey, _ := mirrorKeys(Difficulty)
	posts, err := mirror.PostsWithMeta(ctx, tx, chunk, oldVotesKey, statsKey)
	if err != nil || len(posts) == 0 {
		return err
	}
	poll, err := s.lockPoll(ctx, tx, Difficulty)
	if err != nil {
		return err
	}
	if err := s.identities.RequireRecognized(ctx, tx, wp.Post, posts); err != nil {
		return err
	}
	var withVoters []int64
	for _, post := range posts {
		old, err := s.readOldPost(ctx, tx, post)
		if err != nil {
			return err
		}
		if _, found := old.meta.Get(post, oldVotesKey); found {
			withVoters = append(withVoters, post)
		}
		if err := s.adoptPost(ctx, tx, poll, old); err != nil {
			return err
		}
	}
	// Not left to refresh, because a post may be duplicated before that first runs.
	tx.LockRow(mirrorLock)
	votesFor, _, err := planVotesFor(ctx, tx, withVoters)
	if err != nil {
		return err
	}
	votesFor.Save(tx)
	return s.identities.WriteTags(ctx, tx, wp.Post, posts)
}

func (s *Store) adoptPost(ctx context.Context, tx *wpdb.Tx, poll *Poll, old *oldPost) error {
	votes := old.votes(poll)
	shown, text := old.shown(poll)
	if len(votes)+len(shown) == 0 {
		return nil
	}
	users := slices.Collect(maps.Keys(votes))
	p, err := s.lockVotes(ctx, tx, poll.Key, map[int64][]int64{old.id: users})
	if err != nil {
		return err
	}
	if err := s.recordVoters(ctx, tx, users); err != nil {
		return err
	}
	statsKey, _ := mirrorKeys(Difficulty)
	shownValue := []mirror.Arrival{{Post: old.id, Key: statsKey, Value: text}}
	if _, err := mirror.ClaimArrivals(ctx, tx, shownValue); err != nil {
		return err
	}
	p.inherit(old.id, votes, nil)
	for option, n := range shown {
		if excess := n - p.tallies[old.id].counts[option]; excess > 0 {
			p.addAnonymous(old.id, option, excess)
		}
	}
	return p.save(ctx, tx)
}

// recordVoters gives the old PHP's voters an identity, so that a later user with a deleted one's id gets no vote.
func (s *Store) recordVoters(ctx context.Context, tx *wpdb.Tx, users []int64) error {
	for chunk := range slices.Chunk(wpdb.SortedUnique(users), wpdb.ChunkRows) {
		exists, err := wp.ExistingUsers(ctx, tx, chunk)
		if err != nil {
			return err
		}
		if err := s.identities.RequireRecognized(ctx, tx, wp.User, chunk); err != nil {
			return err
		}
		s.identities.QueueDeleted(tx, wp.User, slices.DeleteFunc(chunk, func(user int64) bool { return exists[user] }))
	}
	return nil
}

// inherit casts the old PHP's votes, except where the member has since voted or withdrawn through wptally. counted is
// those that the tally already has as anonymous votes. Each is taken from there when it gets its voter.
func (p *lockedPoll) inherit(post int64, votes map[int64]string, counted Counts) (added, moved int64) {
	for user, option := range votes {
		who := voter{post: post, user: user}
		ours, known := p.votes[who]
		switch {
		case !p.poll.has(option):
			continue
		case !known:
			added++
			if counted[option] > 0 {
				counted.add(option, -1)
				p.addAnonymous(post, option, -1)
			}
		case ours.inherited && ours.choice != choice(option):
			moved++
		default:
			continue
		}
		p.cast(who, vote{choice: choice(option), inherited: true})
	}
	return added, moved
}
