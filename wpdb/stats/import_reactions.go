package stats

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

// SourceReaction is a like or dislike in another plugin. At is in the site's zone, or zero if it is not known.
type SourceReaction struct {
	PostID, UserID int64
	Reaction       Reaction
	At             time.Time
}

// AddChoice counts a reaction that is nobody's own.
func (counted *SourceCounts) AddChoice(r SourceReaction) {
	counted.Total = counted.Total.plus(r.Reaction.counts())
	if day := r.day(); day != undated {
		counted.Days[day] = counted.Days[day].plus(r.Reaction.counts())
	}
}

func (r SourceReaction) day() string {
	if r.At.IsZero() {
		return undated
	}
	return r.At.Format(time.DateOnly)
}

// ImportChoices makes reactions in another plugin the members' own, except where the member has one here, has cleared
// one, or was erased. It returns those that are not yet counted and whose member is deleted, to be counted as
// anonymous. It takes one or more reactions, and at most one for a member and post.
func (s *Store) ImportChoices(
	ctx context.Context, run *feature.Run, reactions []SourceReaction,
) (withoutUser []SourceReaction, err error) {
	var pairs []postVisitor
	var users, posts []int64
	for _, r := range reactions {
		pairs = append(pairs, postVisitor{r.PostID, string(wp.Visitor{UserID: r.UserID}.Key())})
		users = append(users, r.UserID)
		posts = append(posts, r.PostID)
	}
	if !run.DryRun {
		if _, err := s.identities.Recognize(ctx, wp.User, users); err != nil {
			return nil, err
		}
	}
	err = s.importWith(ctx, run, posts, func(q wpdb.Querier, plan *importPlan) error {
		withoutUser = nil
		known, err := readKnownReactions(ctx, q, pairs, users)
		if err != nil {
			return err
		}
		for i, r := range reactions {
			switch {
			case !slices.Contains(plan.existing, r.PostID):
				plan.report["skipped, members' reactions to deleted posts"]++
			case slices.Contains(known.erased, r.UserID):
				plan.report["skipped, reactions of members who were erased"]++
			case slices.Contains(known.held, pairs[i]):
				plan.report["skipped, reactions of members who already have one here"]++
			case slices.Contains(known.cleared, pairs[i]):
				plan.report["skipped, reactions that the member has cleared here"]++
			case !known.users[r.UserID]:
				withoutUser = append(withoutUser, r)
			default:
				when := moment{r.At, min(r.day(), plan.today)}
				if now := s.db.Now(); r.At.IsZero() || r.At.After(now) {
					when.at = now
				}
				plan.reactions = append(plan.reactions, reactionRow{pairs[i], when, r.Reaction})
				plan.users = append(plan.users, r.UserID)
				plan.report[fmt.Sprintf("members' %ss imported", r.Reaction)]++
			}
		}
		return nil
	})
	return withoutUser, err
}

// knownReactions decides whether some members' reactions to existing posts are imported.
type knownReactions struct {
	held, cleared []postVisitor
	erased        []int64
	users         map[int64]bool
}

func readKnownReactions(
	ctx context.Context, q wpdb.Querier, pairs []postVisitor, users []int64,
) (k knownReactions, err error) {
	fields := func(p *postVisitor) []any { return []any{&p.post, &p.visitor} }
	const ofPairs = " FORCE INDEX (PRIMARY) WHERE (post_id, visitor) IN (?)"
	k.held, err = wpdb.Select(ctx, q, fields, "SELECT post_id, visitor FROM {tally_reactions}"+ofPairs, pairRows(pairs))
	if err != nil {
		return k, err
	}
	k.cleared, err = wpdb.Select(ctx, q, fields,
		"SELECT post_id, visitor FROM {tally_reactions_cleared}"+ofPairs, pairRows(pairs))
	if err != nil {
		return k, err
	}
	k.erased, err = identity.ErasedUsers(ctx, q, users)
	if err != nil {
		return k, err
	}
	k.users, err = wp.ExistingUsers(ctx, q, users)
	return k, err
}
