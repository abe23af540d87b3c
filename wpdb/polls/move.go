package polls

import (
	"context"
	"slices"

	"wptally/wpdb"
)

// movePost is the identity.Mover of posts.
func movePost(ctx context.Context, tx *wpdb.Tx, from, to int64) error {
	polls, err := wpdb.Column[string](ctx, tx, "SELECT poll FROM {tally_poll_tallies} WHERE post_id = ?", from)
	if err != nil || len(polls) == 0 {
		return err
	}
	queueLockPolls(tx, polls...)
	// A post that has come back needs its mirrors again.
	tx.Queue("UPDATE {tally_poll_tallies} SET post_id = ?, version = version + 1, unmirrored = TRUE WHERE post_id = ?",
		to, from)
	tx.Queue("UPDATE {tally_poll_votes} SET post_id = ? WHERE post_id = ?", to, from)
	tx.Queue("UPDATE {tally_poll_guests} SET post_id = ? WHERE post_id = ?", to, from)
	return nil
}

// moveUser is the identity.Mover of users.
func moveUser(ctx context.Context, tx *wpdb.Tx, from, to int64) error {
	votes, err := wpdb.Select(ctx, tx, func(v *postPoll) []any { return []any{&v.post, &v.poll} }, `
		SELECT t.post_id, t.poll FROM {tally_poll_tallies} t
		STRAIGHT_JOIN {tally_poll_votes} v ON v.post_id = t.post_id AND v.poll = t.poll AND v.user_id = ?`, from)
	if err != nil || len(votes) == 0 {
		return err
	}
	var posts []int64
	var polls []string
	for _, v := range votes {
		posts = append(posts, v.post)
		polls = append(polls, v.poll)
	}
	polls = slices.Compact(slices.Sorted(slices.Values(polls)))
	queueLockPolls(tx, polls...)
	tx.Queue("UPDATE {tally_poll_votes} SET user_id = ? WHERE post_id IN (?) AND poll IN (?) AND user_id = ?",
		to, wpdb.SortedUnique(posts), polls, from)
	return nil
}
