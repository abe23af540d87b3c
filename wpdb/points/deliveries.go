package points

import (
	"context"
	"errors"
	"slices"
	"time"

	"wptally/wpdb/batch"
)

// Concurrent deliveries share a transaction while that is small and quick. Otherwise each takes one of its own, so that
// a locked or bad row holds up only the delivery that named it.
const (
	maxShared     = 500
	sharedTimeout = 500 * time.Millisecond
)

var errNotShared = errors.New("not settled together with others")

// Settle brings the subjects' points in line with their WordPress rows, all or none, and returns after the commit with
// an outcome for each. It is safe to repeat.
func (s *Store) Settle(ctx context.Context, subjects []Subject) ([]Outcome, error) {
	outcomes, err := s.deliveries.Do(ctx, subjects)
	if errors.Is(err, errNotShared) {
		return s.outcomes(ctx, subjects)
	}
	return outcomes, err
}

func (s *Store) settleTogether(ctx context.Context, deliveries [][]Subject) ([]batch.Result[[]Outcome], error) {
	all := slices.Concat(deliveries...)
	if len(all) > maxShared {
		return nil, errNotShared
	}
	ctx, cancel := context.WithTimeout(ctx, sharedTimeout)
	defer cancel()
	outcomes, err := s.outcomes(ctx, all)
	if err != nil {
		return nil, errNotShared
	}
	results := make([]batch.Result[[]Outcome], len(deliveries))
	for i, delivery := range deliveries {
		results[i].Value, outcomes = outcomes[:len(delivery)], outcomes[len(delivery):]
	}
	return results, nil
}

func (s *Store) outcomes(ctx context.Context, subjects []Subject) ([]Outcome, error) {
	rulings, err := s.settleAlone(ctx, subjects, judgeToday)
	if err != nil {
		return nil, err
	}
	bySubject := make(map[Subject]Outcome, len(rulings))
	for _, r := range rulings {
		bySubject[r.Subject] = r.Outcome
	}
	outcomes := make([]Outcome, len(subjects))
	for i, subject := range subjects {
		outcomes[i] = bySubject[subject]
		// Points moved once, so only the first mention of a subject says that they did.
		switch outcomes[i].Result {
		case Credited, Restored:
			bySubject[subject] = Outcome{Unchanged, "already_credited"}
		case Reversed:
			bySubject[subject] = Outcome{Unchanged, "already_reversed"}
		case Pending, Unchanged:
		}
	}
	return outcomes, nil
}
