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
func (counted *SourceCounts) AddChoice(c SourceReaction) {
	counted.Total = counted.Total.plus(c.Reaction.counts())
	if day := c.day(); day != undated {
		counted.Days[day] = counted.Days[day].plus(c.Reaction.counts())
	}
}

func (c SourceReaction) day() string {
	if c.At.IsZero() {
		return undated
	}
	return c.At.Format(time.DateOnly)
}

// ImportChoices makes reactions in another plugin the members' own, except where the member has one here, has cleared
// one, or was erased. It returns those that are not yet counted and whose member is deleted, to be counted as
// anonymous. It takes one or more choices, and at most one for a member and post.
func (s *Store) ImportChoices(
	ctx context.Context, run *feature.Run, reactions []SourceReaction,
) (withoutUser []SourceReaction, err error) {
	var pairs []postVisitor
	var users, posts []int64
	for _, c := range reactions {
		pairs = append(pairs, postVisitor{c.PostID, string(wp.Visitor{UserID: c.UserID}.Key())})
		users = append(users, c.UserID)
		posts = append(posts, c.PostID)
	}
	if !run.DryRun {
		if _, err := s.identities.Recognize(ctx, wp.User, users); err != nil {
			return nil, err
		}
	}
	err = s.importWith(ctx, run, posts, func(q wpdb.Querier, plan *importPlan) error {
		withoutUser = nil
		known, err := readKnownChoices(ctx, q, pairs, users)
		if err != nil {
			return err
		}
		for i, c := range reactions {
			switch {
			case !slices.Contains(plan.existing, c.PostID):
				plan.report["skipped, members' reactions to deleted posts"]++
			case slices.Contains(known.erased, c.UserID):
				plan.report["skipped, reactions of members who were erased"]++
			case slices.Contains(known.held, pairs[i]):
				plan.report["skipped, reactions of members who already have one here"]++
			case slices.Contains(known.cleared, pairs[i]):
				plan.report["skipped, reactions that the member has cleared here"]++
			case !known.users[c.UserID]:
				withoutUser = append(withoutUser, c)
			default:
				when := moment{c.At, min(c.day(), plan.today)}
				if now := s.db.Now(); c.At.IsZero() || c.At.After(now) {
					when.at = now
				}
				plan.choices = append(plan.choices, choice{pairs[i], when, c.Reaction})
				plan.users = append(plan.users, c.UserID)
				plan.report[fmt.Sprintf("members' %ss imported", c.Reaction)]++
			}
		}
		return nil
	})
	return withoutUser, err
}

// knownChoices decides whether some members' reactions to existing posts are imported.
type knownChoices struct {
	held, cleared []postVisitor
	erased        []int64
	users         map[int64]bool
}

func readKnownChoices(
	ctx context.Context, q wpdb.Querier, pairs []postVisitor, users []int64,
) (k knownChoices, err error) {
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
