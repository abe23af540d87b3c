package polls

import (
	"cmp"
	"context"

	"wptally/wpdb"
	"wptally/wpdb/export"
)

// describedVote is a vote with the words that people see.
type describedVote struct {
	record
	name, title, question, label string
}

// orNil leaves a cell empty for the post of a site-wide poll, and for the user of a guest.
func orNil(id int64) any {
	if id == 0 {
		return nil
	}
	return id
}

// votesTable has a row for each ballot that was not withdrawn.
// An inherited vote has no time, because the old code kept none.
func (s *Store) votesTable(each walk) export.Table {
	return export.Table{
		Name:     "votes",
		Columns:  []string{"post_id", "poll", "user_id", "name", "option", "at", "title", "question", "label"},
		UserText: []string{"name", "title", "question", "label"},
		Filters: map[string]func(context.Context, string) (export.Table, error){
			"poll": func(ctx context.Context, key string) (export.Table, error) {
				poll, err := s.readPoll(ctx, s.db, key)
				if err == nil && poll.Scope == ScopeSite {
					return s.votesTable(s.eachVoteWhere("v.post_id = 0 AND v.poll = ?", key)), nil
				}
				return s.votesTable(each.where(func(r record) bool { return r.poll == key })), err
			},
		},
		Rows: func(ctx context.Context, emit func(...any) error) error {
			isCast := func(r record) bool { return r.choice != withdrawn }
			return s.describeVotes(ctx, each.where(isCast), func(v describedVote) error {
				var at any
				if !v.inherited {
					at = v.at
				}
				return emit(orNil(v.post), v.poll, orNil(v.user), v.name, string(v.choice), at, v.title, v.question,
					v.label)
			})
		},
	}
}

func (s *Store) personalData(userID int64) []export.Table {
	each := s.eachVoteOf(userID)
	return []export.Table{s.votesTable(each), {
		Name:    "withdrawn_votes",
		Columns: []string{"post_id", "poll", "at", "title", "question"},
		Rows: func(ctx context.Context, emit func(...any) error) error {
			isWithdrawn := func(r record) bool { return r.choice == withdrawn }
			return s.describeVotes(ctx, each.where(isWithdrawn), func(v describedVote) error {
				return emit(orNil(v.post), v.poll, v.at, v.title, v.question)
			})
		},
	}}
}

func (s *Store) describeVotes(ctx context.Context, each walk, visit func(describedVote) error) error {
	return each(ctx, func(records []record) error {
		var users, posts []int64
		var keys []string
		for _, r := range records {
			users = append(users, r.user)
			posts = append(posts, r.post)
			keys = append(keys, r.poll)
		}
		names, namesErr := s.db.NamesForOwner(ctx, wpdb.SortedUnique(users))
		titles, titlesErr := s.db.PostTitles(ctx, wpdb.SortedUnique(posts))
		polls, pollsErr := s.pollsByKey(ctx, s.db, keys)
		delete(names, 0) // A guest has none.
		if err := cmp.Or(namesErr, titlesErr, pollsErr); err != nil {
			return err
		}
		for _, r := range records {
			poll := polls[r.poll]
			err := visit(describedVote{r, names[r.user], titles[r.post], poll.Question, poll.labelsOf(r.choice)})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
