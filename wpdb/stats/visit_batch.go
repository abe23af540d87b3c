package stats

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/activity"
	"wptally/wpdb/wp"
)

// visitBatch is one attempt at a batch of visits: all that it has read under the posts' locks.
type visitBatch struct {
	*lockedTotals
	// authors has the posts that are public.
	authors   map[int64]int64
	lastViews *lastViews
	reactions *ownReactions
	// log is nil unless a member reacts.
	log *activity.Log
}

// readBatch usually takes one round trip, and a second if a viewer may have a reaction.
func (s *Store) readBatch(
	ctx context.Context, tx *wpdb.Tx, site *wp.Site, visits []visit, windowStart time.Time,
) (*visitBatch, error) {
	posts := make([]int64, len(visits))
	for i, v := range visits {
		posts[i] = v.post
	}
	posts = wpdb.SortedUnique(posts)
	b := &visitBatch{lockedTotals: newLockedTotals(tx, len(posts))}
	if slices.ContainsFunc(visits, func(v visit) bool { return v.action == react && v.userID != 0 }) {
		b.log = activity.QueueLog(tx)
	}
	receivePosts := s.identities.QueuePublicPosts(ctx, tx, site, posts)
	receiveTotals := b.queueLocks(posts)
	if err := b.readVisitors(ctx, visits, windowStart); err != nil {
		return nil, err
	}
	receiveTotals()
	authors, err := receivePosts()
	if err != nil {
		return nil, err
	}
	b.authors = authors

	missing := b.queueMissing(slices.DeleteFunc(posts, func(post int64) bool { return !b.isPublic(post) }))
	if len(missing) > 0 {
		receiveTotals = b.queueLocks(missing)
		// What was read about those posts was not read under a lock.
		if err := b.readVisitors(ctx, visits, windowStart); err != nil {
			return nil, err
		}
		receiveTotals()
	}
	return b, b.reactions.read(ctx, tx, pairsOf(visits, func(v visit) bool {
		return v.action != react && b.isPublic(v.post) && b.byPost[v.post].hasOwnReactions()
	}))
}

// readVisitors reads the viewers' last views and the reactors' reactions, in one round trip with what is queued.
func (b *visitBatch) readVisitors(ctx context.Context, visits []visit, windowStart time.Time) error {
	receiveViews := queueLastViews(b.tx, pairsOf(visits, func(v visit) bool { return v.action == view }), windowStart)
	b.reactions = newOwnReactions()
	reactors := pairsOf(visits, func(v visit) bool { return v.action == react })
	if err := b.reactions.read(ctx, b.tx, reactors); err != nil {
		return err
	}
	if err := b.tx.Send(ctx); err != nil {
		return err
	}
	b.lastViews = receiveViews()
	return nil
}

func (b *visitBatch) isPublic(post int64) bool {
	_, isPublic := b.authors[post]
	return isPublic
}

// receive decides one visit. Later visits of the batch see what it did.
func (b *visitBatch) receive(v visit, now moment) (outcome Outcome, err error) {
	if !b.isPublic(v.post) {
		return outcome, wp.ErrPostNotFound
	}
	isAuthor := v.userID != 0 && v.userID == b.authors[v.post]
	if v.action == react {
		b.logLike(v, now)
		b.reactions.set(b.lockedTotals, v.postVisitor, v.reaction, now)
	} else if v.action == view && !isAuthor && b.lastViews.claim(v.postVisitor) {
		outcome.Counted = true
		b.add(v.post, now.day, Counts{Views: 1})
	}
	outcome.Totals = b.byPost[v.post].Totals
	if reaction := b.reactions.get(v.postVisitor, now.at); reaction != NoReaction {
		outcome.MyReaction = new(reaction)
	}
	return outcome, nil
}

// finish queues the views, reactions and totals that follow from the visits.
func (b *visitBatch) finish(now time.Time) {
	b.lastViews.save(b.tx, now)
	b.reactions.save(b.tx)
	if b.log != nil {
		b.log.Save()
	}
	b.save()
}

func pairsOf(visits []visit, wanted func(visit) bool) (pairs []postVisitor) {
	for _, v := range visits {
		if wanted(v) {
			pairs = append(pairs, v.postVisitor)
		}
	}
	return pairs
}
