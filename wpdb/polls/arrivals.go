package polls

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/mirror"
	"wptally/wpdb/wp"
)

// arrival is the votes that a post has brought with it. They become anonymous, because another site's user ids name
// other people here.
type arrival struct {
	mirror.Arrival
	poll  string
	votes Counts
}

// addArrivals adds each once, in a transaction of its own.
func (s *Store) addArrivals(ctx context.Context, arrivals []arrival) error {
	for _, a := range arrivals {
		withVoter, err := s.votesWithVoter(ctx, a)
		if err != nil {
			return err
		}
		if err := s.db.Tx(ctx, func(tx *wpdb.Tx) error { return s.addArrival(ctx, tx, a, withVoter) }); err != nil {
			return err
		}
	}
	return nil
}

// votesWithVoter counts those of the votes that an import may later give to a voter, and must not then add again.
func (s *Store) votesWithVoter(ctx context.Context, a arrival) (Counts, error) {
	counts := Counts{}
	if a.poll != Difficulty {
		return counts, nil
	}
	old, err := s.readOldPost(ctx, s.db, a.Post)
	if err != nil {
		return nil, err
	}
	for _, entry := range old.voteEntries() {
		option, _ := entry.Value.(string)
		if counts[option] < a.votes[option] {
			counts[option]++
		}
	}
	return counts, nil
}

func (s *Store) addArrival(ctx context.Context, tx *wpdb.Tx, a arrival, withVoter Counts) error {
	locked, err := s.lockVotes(ctx, tx, a.poll, map[int64][]int64{a.Post: nil})
	if err != nil {
		return err
	}
	if err := s.identities.RequireRecognized(ctx, tx, wp.Post, []int64{a.Post}); err != nil {
		return err
	}
	claimed, err := mirror.ClaimArrivals(ctx, tx, []mirror.Arrival{a.Arrival})
	if err != nil || len(claimed) == 0 {
		return err
	}
	for option, n := range a.votes {
		if !locked.poll.has(option) {
			return wpdb.Refuse(wpdb.Conflict, "unknown_option", "The option %s was dropped just now.", option)
		}
		locked.addAnonymous(a.Post, option, n)
	}
	if err := locked.save(ctx, tx); err != nil {
		return err
	}
	saveArrivedWithVoter(tx, postPoll{a.Post, a.poll}, withVoter)
	return nil
}

// arrivedWithVoter returns what is left of votesWithVoter, or nil for a post that has brought no votes.
func arrivedWithVoter(ctx context.Context, q wpdb.Querier, post int64) (Counts, error) {
	rows, err := wpdb.Select(ctx, q, func(c *Counts) []any { return []any{jsonColumn{c}} },
		"SELECT arrived_with_voter FROM {tally_poll_tallies} WHERE post_id = ? AND poll = ?", post, Difficulty)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

func saveArrivedWithVoter(tx *wpdb.Tx, result postPoll, counts Counts) {
	tx.Queue("UPDATE {tally_poll_tallies} SET arrived_with_voter = ? WHERE post_id = ? AND poll = ?",
		jsonText(counts), result.post, result.poll)
}
