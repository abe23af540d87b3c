package points

import (
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/activity"
	"wptally/wpdb/feature"
	"wptally/wpdb/ledger"
)

// Rules returns the rules in force for a point type. It refuses a type that does not exist.
func (s *Store) Rules(ctx context.Context, pointType string) (Rules, error) {
	found, err := ledger.FindType(ctx, s.db, pointType)
	if err != nil {
		return Rules{}, err
	}
	return rulesOf(ctx, s.db, found.Key)
}

func rulesOf(ctx context.Context, q wpdb.Querier, pointType string) (Rules, error) {
	all, err := storedRules.Load(ctx, q)
	return all.of(pointType), err
}

// AuthorShare returns the percentage of an unlock's price that the post's author gets.
func (s *Store) AuthorShare(ctx context.Context, q wpdb.Querier, pointType string) (int64, error) {
	rules, err := rulesOf(ctx, q, pointType)
	return rules.AuthorShare, err
}

// TransferRules returns whether members may send points, and how many in a day. 0 means any number.
func (s *Store) TransferRules(ctx context.Context, q wpdb.Querier, pointType string) (
	isOn bool, dailyCap int64, err error,
) {
	rules, err := rulesOf(ctx, q, pointType)
	return rules.Transfers, rules.DailyTransferCap, err
}

func (s *Store) excludedRoles(ctx context.Context, pointType string) ([]string, error) {
	rules, err := rulesOf(ctx, s.db, pointType)
	return rules.ExcludedRoles, err
}

// UpdateRules applies change to the rules of a point type and returns them, normalized. If change sets Posts, that
// replaces the whole list. It refuses a value that is not allowed.
func (s *Store) UpdateRules(ctx context.Context, pointType string, change func(*Rules) error) (rules Rules, err error) {
	if err := s.catchUp(ctx); err != nil {
		return rules, err
	}
	defer s.checksInOnVisit.Invalidate(struct{}{})
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		all, err := storedRules.Lock(ctx, tx)
		if err != nil {
			return err
		}
		found, err := ledger.FindType(ctx, tx, pointType)
		if err != nil {
			return err
		}
		rules, err = all.of(found.Key).changed(change)
		if err != nil {
			return err
		}
		all.set(found.Key, rules, s.db.Now())
		if rules.LikeReceived > 0 || rules.Vote > 0 {
			if err := s.StartCounting(ctx, tx); err != nil {
				return err
			}
		}
		tx.AwaitDisk() // The rules may be those that are stored.
		return storedRules.Save(ctx, tx, all)
	})
	return rules, err
}

// StartCounting has likes and votes logged from now on, and Counts kept.
func (s *Store) StartCounting(ctx context.Context, tx *wpdb.Tx) error {
	return activity.IsLogged.Save(ctx, tx, true)
}

// catchUp settles what has happened under the present rules, before they change.
func (s *Store) catchUp(ctx context.Context) error {
	run := s.newRun()
	for _, task := range []feature.Task{s.settleActivity, s.settleNewMembers, s.credit, s.reverse} {
		if err := task(ctx, run); err != nil {
			return err
		}
	}
	if wpdb.IsUnavailable(run.Err()) { // A row that is bad for good must not freeze the rules.
		return run.Err()
	}
	return nil
}

// changed returns a copy. It leaves alone the lists that beganKeys reads, so that the two can be compared.
func (r Rules) changed(change func(*Rules) error) (Rules, error) {
	posts := r.Posts
	r.Posts = nil
	r.CommentTypes, r.PostStatuses = slices.Clone(r.CommentTypes), slices.Clone(r.PostStatuses)
	if err := change(&r); err != nil {
		return r, err
	}
	if r.Posts == nil {
		r.Posts = posts
	}
	err := r.normalize()
	return r, err
}

func removeRulesOfType(ctx context.Context, tx *wpdb.Tx, pointType string) error {
	all, err := storedRules.Lock(ctx, tx)
	if err != nil {
		return err
	}
	delete(all.OtherTypes, pointType)
	return storedRules.Save(ctx, tx, all)
}
