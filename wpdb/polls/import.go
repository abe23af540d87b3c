package polls

import (
	"context"
	"errors"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/mirror"
	"wptally/wpdb/wp"
)

// ImportRecipes picks up the votes that the old PHP took or changed after the first start. It leaves alone a vote that
// was since cast, withdrawn or erased through wptally, and the votes that a duplicated post carries. Nor does it take
// the voters of a post from another site, whose ids name other people here.
// A post that fails is noted in run, and delays no other.
func (s *Store) ImportRecipes(ctx context.Context, run *feature.Run) error {
	poll, err := s.readPoll(ctx, s.db, Difficulty)
	if err != nil {
		return err
	}
	return wp.Posts.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
		posts, err := mirror.PostsWithMeta(ctx, s.db, chunk, oldVotesKey)
		for _, post := range posts {
			run.Apply(ctx, "post", []int64{post}, func([]int64) error { return s.importPost(ctx, run, poll, post) })
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return err
	})
}

func (s *Store) importPost(ctx context.Context, run *feature.Run, poll *Poll, post int64) error {
	old, err := s.readOldPost(ctx, s.db, post)
	if err != nil {
		return err
	}
	votes := old.votes(poll)
	if err := s.dropCopied(ctx, poll, old, votes); err != nil {
		return err
	}
	isForeign, err := s.prepareImport(ctx, post, run.DryRun)
	if err != nil {
		return err
	}
	if isForeign {
		run.Count("votes left anonymous, because their post came from another site", int64(len(votes)))
		return nil
	}
	var added, moved int64
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) (err error) {
		identity.BlockErasures(tx)
		if !run.DryRun {
			if err := s.recordVoters(ctx, tx, slices.Collect(maps.Keys(votes))); err != nil {
				return err
			}
			if err := s.identities.RequireRecognized(ctx, tx, wp.Post, []int64{post}); err != nil {
				return err
			}
		}
		added, moved, err = s.importVotes(ctx, tx, post, maps.Clone(votes))
		if err == nil && (run.DryRun || added+moved == 0) {
			return errRollBack
		}
		return err
	})
	if err != nil && !errors.Is(err, errRollBack) {
		return err
	}
	run.Count("votes imported", added)
	run.Count("votes moved", moved)
	run.Count("unreadable votes skipped", old.skipped)
	return nil
}

var errRollBack = errors.New("the transaction has nothing to keep")

// prepareImport counts the votes that the post has brought with it, which refresh would otherwise add to the imported
// ones. It reports whether they came from another site.
func (s *Store) prepareImport(ctx context.Context, post int64, isDryRun bool) (isForeign bool, err error) {
	posts := []int64{post}
	if !isDryRun {
		if _, err := s.identities.Recognize(ctx, wp.Post, posts); err != nil {
			return false, err
		}
	}
	plan, err := s.planMirrors(ctx, s.db, posts)
	if err != nil {
		return false, err
	}
	isArriving := len(plan.arrivals) > 0
	if isArriving && !isDryRun {
		if err := s.identities.RecordAndTag(ctx, wp.Post, posts); err != nil {
			return false, err
		}
		if err := s.addArrivals(ctx, plan.arrivals); err != nil {
			return false, err
		}
	}
	arrived, err := arrivedWithVoter(ctx, s.db, post)
	return plan.IsFromOtherSite(post) && (isArriving || arrived != nil), err
}

func (s *Store) importVotes(ctx context.Context, tx *wpdb.Tx, post int64, votes map[int64]string) (
	added, moved int64, err error,
) {
	users := slices.Collect(maps.Keys(votes))
	erased, err := identity.ErasedUsers(ctx, tx, users)
	if err != nil {
		return 0, 0, err
	}
	for _, user := range erased {
		delete(votes, user)
	}
	locked, err := s.lockVotes(ctx, tx, Difficulty, map[int64][]int64{post: users})
	if err != nil {
		return 0, 0, err
	}
	counted, err := arrivedWithVoter(ctx, tx, post)
	if err != nil {
		return 0, 0, err
	}
	added, moved = locked.inherit(post, votes, counted)
	if counted != nil {
		saveArrivedWithVoter(tx, postPoll{post, Difficulty}, counted)
	}
	return added, moved, locked.save(ctx, tx)
}

// dropCopied removes the voters that the post's originals also list. If an original has lost its list, nothing tells
// the copied votes from the post's own, and all are removed.
func (s *Store) dropCopied(ctx context.Context, poll *Poll, post *oldPost, votes map[int64]string) error {
	for _, id := range post.originals() {
		original, err := s.readOldPost(ctx, s.db, id)
		if err != nil {
			return err
		}
		copied := original.votes(poll)
		if len(copied) == 0 && len(votes) > 0 {
			post.skip(oldVotesKey, "copied from a post whose votes are gone")
			clear(votes)
		}
		for user := range copied {
			delete(votes, user)
		}
	}
	return nil
}
