package polls

import (
	"context"
	"errors"
	"slices"

	"wptally/wpdb"
)

// maxPolls leaves out Difficulty.
const maxPolls = 10_000

// ErrPollExists refuses to create a poll under a key that is taken.
var ErrPollExists = wpdb.Refuse(wpdb.Conflict, "poll_exists", "There is already a poll with this key.")

// Define makes or changes a poll. change gets the definition as it is, or an open one that is otherwise empty. Dropping
// an option that has votes is a Conflict. So are one poll too many, and another scope once there are votes.
func (s *Store) Define(ctx context.Context, key string, change func(*Definition) error) (*Poll, bool, error) {
	return s.define(ctx, key, false, change)
}

// Create is Define for a new poll. It refuses a key that is taken with ErrPollExists.
func (s *Store) Create(ctx context.Context, key string, change func(*Definition) error) (*Poll, error) {
	poll, _, err := s.define(ctx, key, true, change)
	return poll, err
}

func (s *Store) define(
	ctx context.Context, key string, mustBeNew bool, change func(*Definition) error,
) (poll *Poll, isNew bool, err error) {
	if !pollKey.MatchString(key) {
		return nil, false, wpdb.InvalidValue("A poll's key is 1 to 32 lower-case letters, digits, " +
			"dashes and underscores.")
	}
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) (err error) {
		poll, isNew, err = s.lockOrCreate(ctx, tx, key)
		if err != nil {
			return err
		}
		if mustBeNew && !isNew {
			return ErrPollExists
		}
		before := *poll
		// Decoding into the old list would lend an option that has no label the label that was in its place.
		poll.Options = nil
		if err := change(&poll.Definition); err != nil {
			return err
		}
		if poll.Options == nil {
			poll.Options = before.Options
		}
		if err := poll.normalize(max(maxOptions, len(before.Options))); err != nil {
			return err
		}
		if err := poll.checkEdit(&before); err != nil {
			return err
		}
		poll.setState(s.db.Now())
		queueDefinition(tx, poll)
		// Every mirror lists every option, and exists only while the results are public.
		hasSameKeys := slices.EqualFunc(before.Options, poll.Options, func(a, b Option) bool { return a.Key == b.Key })
		staysPublic := before.Results == ResultsAlways && poll.Results == ResultsAlways
		if poll.Scope == ScopePost && (!hasSameKeys || !staysPublic) {
			queueMirrorsDue(tx, key)
		}
		return nil
	})
	return poll, isNew, err
}

// checkEdit refuses a definition that the poll's votes do not fit.
func (p *Poll) checkEdit(before *Poll) error {
	if p.Scope != before.Scope && (len(p.totals.counts) > 0 || p.Key == Difficulty) {
		return wpdb.Refuse(wpdb.Conflict, "scope_fixed",
			"The scope of a poll that has votes cannot change, and nor can that of the difficulty poll.")
	}
	for _, option := range before.Options {
		if p.totals.counts[option.Key] != 0 && !p.has(option.Key) {
			return wpdb.Refuse(wpdb.Conflict, "option_has_votes",
				"The option %s has votes, so it cannot be dropped. Its label can change.", option.Key)
		}
	}
	if slices.Equal(before.Options, p.Options) {
		return nil // A poll that has a label twice can still be closed.
	}
	return p.checkLabelsDiffer()
}

func queueDefinition(tx *wpdb.Tx, p *Poll) {
	tx.Queue(`UPDATE {tally_polls} SET question = ?, options = ?, scope = ?, voters = ?, max_choices = ?, results = ?,
		guests_per_address = ?, is_open = ?, opens_at = ?, closes_at = ? WHERE poll = ?`,
		p.Question, jsonText(p.Options), p.Scope, p.Voters, p.MaxChoices, p.Results,
		p.GuestsPerAddress, p.Open, p.OpensAt, p.ClosesAt, p.Key)
}

// createLock makes the ids and the number of polls exact.
const createLock = "polls.create"

func (s *Store) lockOrCreate(ctx context.Context, tx *wpdb.Tx, key string) (poll *Poll, isNew bool, err error) {
	tx.LockRow(createLock)
	poll, err = s.lockPoll(ctx, tx, key)
	if !errors.Is(err, ErrPollNotFound) {
		return poll, false, err
	}
	lastID, err := pollRows.FromEnd(ctx, tx, 0)
	if err != nil {
		return nil, false, err
	}
	if lastID > maxPolls { // Until then there is no need to count.
		count, err := pollRows.Count(ctx, tx)
		if err != nil {
			return nil, false, err
		}
		if count > maxPolls {
			return nil, false, wpdb.Refuse(wpdb.Conflict, "too_many_polls",
				"A site can have %d polls besides the built-in one.", maxPolls)
		}
	}
	tx.Queue("INSERT INTO {tally_polls} (poll, id, question, options, mirrors_due_at) VALUES (?, ?, '', '[]', NULL)",
		key, lastID+1)
	poll, err = s.lockPoll(ctx, tx, key)
	return poll, true, err
}

// Delete removes a poll. One that has votes is a Conflict, and so is Difficulty.
func (s *Store) Delete(ctx context.Context, key string) error {
	if key == Difficulty {
		return wpdb.Refuse(wpdb.Conflict, "poll_built_in", "The difficulty poll cannot be deleted. Close it instead.")
	}
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		poll, err := s.lockPoll(ctx, tx, key)
		if err != nil {
			return err
		}
		if len(poll.totals.counts) > 0 {
			return wpdb.Refuse(wpdb.Conflict, "poll_has_votes",
				"This poll has votes, so it cannot be deleted. Close it instead.")
		}
		// What is left is withdrawn votes. Reading first keeps the deletes from locking their way through other polls.
		posts, err := wpdb.Column[int64](ctx, tx, "SELECT post_id FROM {tally_poll_tallies} WHERE poll = ?", key)
		if err != nil {
			return err
		}
		tx.Queue("DELETE FROM {tally_poll_votes} WHERE post_id IN (?) AND poll = ?", posts, key)
		tx.Queue("DELETE FROM {tally_poll_tallies} WHERE post_id IN (?) AND poll = ?", posts, key)
		tx.Queue("DELETE FROM {tally_poll_totals} WHERE poll = ?", key)
		tx.Queue("DELETE FROM {tally_polls} WHERE poll = ?", key)
		return nil
	})
}
