package points

import (
	"context"
	"slices"

	"wptally/wpdb/batch"
)

// maxTogether bounds a transaction that serves several deliveries.
const maxTogether = 500

// Settle brings the subjects' points in line with their WordPress rows, all or none, and returns after the commit with
// an outcome for each. It is safe to repeat.
func (s *Store) Settle(ctx context.Context, subjects []Subject) ([]Outcome, error) {
	return s.deliveries.Do(ctx, subjects)
}

// settleDeliveries settles concurrent deliveries in one transaction. If that fails each gets a transaction of its own,
// so that a bad row fails only the delivery that named it.
func (s *Store) settleDeliveries(ctx context.Context, deliveries [][]Subject) ([]batch.Result[[]Outcome], error) {
	results := make([]batch.Result[[]Outcome], len(deliveries))
	if all := slices.Concat(deliveries...); len(deliveries) > 1 && len(all) <= maxTogether {
		if outcomes, err := s.outcomes(ctx, all); err == nil {
			for i, delivery := range deliveries {
				results[i].Value, outcomes = outcomes[:len(delivery)], outcomes[len(delivery):]
			}
			return results, nil
		}
	}
	for i, delivery := range deliveries {
		results[i].Value, results[i].Err = s.outcomes(ctx, delivery)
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
