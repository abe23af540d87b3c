package polls

import (
	"context"
	"errors"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
)

// Imported is a site-wide poll as another plugin has it.
type Imported struct {
	Key string
	// Definition's Scope and GuestsPerAddress are ignored.
	Definition
	// Counts and VoterCount cover all votes. Members has the options of those voters who are known.
	Counts     Counts
	VoterCount int64
	Members    map[int64][]string
}

// importedSum is the most that a poll has had imported.
type importedSum struct {
	Counts Counts `json:"counts"`
	Extra  int64  `json:"extra_choices"`
}

// Import makes the poll. If an earlier import has, it adds only the votes that the source has taken since, and leaves
// alone what the owner edited and what members cast, withdrew or had erased here.
func (s *Store) Import(ctx context.Context, run *feature.Run, source Imported) error {
	var isNew bool
	var votes, members int64
	err := s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		identity.BlockErasures(tx)
		users, err := s.importableUsers(ctx, tx, source, run.DryRun)
		if err != nil {
			return err
		}
		var before importedSum
		isNew, before, err = s.importDefinition(ctx, tx, source)
		if err != nil {
			return err
		}
		p, err := s.lockVotes(ctx, tx, source.Key, map[int64][]int64{SiteWide: users})
		if err != nil {
			return err
		}
		votes, members = p.importCounts(source, &before), p.importMembers(source, users)
		if run.DryRun || !isNew && votes+members == 0 {
			return errRollBack
		}
		tx.Queue("UPDATE {tally_polls} SET imported = ? WHERE poll = ?", jsonText(before), source.Key)
		return p.save(ctx, tx)
	})
	if err != nil && !errors.Is(err, errRollBack) {
		return err
	}
	if isNew {
		run.Count("polls imported", 1)
	}
	run.Count("votes imported", votes)
	run.Count("members' own ballots imported", members)
	return nil
}

// importableUsers returns the source's members, in order, without those who were erased.
func (s *Store) importableUsers(ctx context.Context, tx *wpdb.Tx, source Imported, isDryRun bool) ([]int64, error) {
	users := slices.Sorted(maps.Keys(source.Members))
	if !isDryRun {
		if err := s.recordVoters(ctx, tx, users); err != nil {
			return nil, err
		}
	}
	erased, err := identity.ErasedUsers(ctx, tx, users)
	return slices.DeleteFunc(users, func(user int64) bool { return slices.Contains(erased, user) }), err
}

// importDefinition locks the poll, and sees that it has every option for which the source has new votes.
func (s *Store) importDefinition(ctx context.Context, tx *wpdb.Tx, source Imported) (
	isNew bool, before importedSum, err error,
) {
	poll, isNew, err := s.lockOrCreate(ctx, tx, source.Key)
	if err != nil {
		return false, before, err
	}
	if isNew {
		source.Scope, source.GuestsPerAddress = ScopeSite, poll.GuestsPerAddress
		poll.Definition, before.Counts = source.Definition, Counts{}
	} else {
		stored, err := wpdb.Select(ctx, tx, func(i *importedSum) []any { return []any{jsonColumn{i}} },
			"SELECT imported FROM {tally_polls} WHERE poll = ?", source.Key)
		if err != nil {
			return false, before, err
		}
		before = stored[0]
	}
	if before.Counts == nil || poll.Scope != ScopeSite {
		return false, before, wpdb.Refuse(wpdb.Conflict, "poll_exists",
			"The key %s belongs to a poll that was not imported, or that is no longer site-wide.", source.Key)
	}
	for _, option := range source.Options {
		if !poll.has(option.Key) && source.Counts[option.Key] > before.Counts[option.Key] {
			poll.Options = append(poll.Options, option)
		}
	}
	if err := poll.normalize(MaxImportedOptions); err != nil {
		return false, before, err
	}
	queueDefinition(tx, poll)
	return isNew, before, nil
}

// importCounts adds, as anonymous votes, what the source has beyond before. It raises before to match.
func (p *lockedPoll) importCounts(source Imported, before *importedSum) (added int64) {
	var highest, highestAdded int64
	for option, n := range source.Counts {
		highest = max(highest, n)
		if more := n - before.Counts[option]; more > 0 {
			p.addAnonymous(SiteWide, option, more)
			before.Counts[option], added, highestAdded = n, added+more, max(highestAdded, more)
		}
	}
	// The counts are the truth. No option has more votes than there are voters, and no voter has none.
	total := source.Counts.total()
	voters := min(max(source.VoterCount, highest), total)
	extra := min(max(total-voters-before.Extra, 0), added-highestAdded)
	before.Extra += extra
	p.addAnonymousExtra(SiteWide, extra)
	return added
}

// importMembers gives anonymous votes to the members who cast them, as far as the counts have such votes.
func (p *lockedPoll) importMembers(source Imported, users []int64) (given int64) {
	for _, user := range users {
		who := voter{post: SiteWide, user: user}
		chosen, err := choiceOf(source.Members[user])
		if _, isKnown := p.votes[who]; isKnown || err != nil || !p.tallies[SiteWide].anonymous.includes(chosen) {
			continue
		}
		p.countAnonymous(SiteWide, chosen, -1)
		p.cast(who, vote{choice: chosen, inherited: true})
		given++
	}
	return given
}
