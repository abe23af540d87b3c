package wpdb

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// AdoptionStep takes over the rows that a span has when adoption begins. Later rows are not history.
type AdoptionStep struct {
	// Name says what is adopted, for the log.
	Name string
	Over Span
	// Adopt commits together with the record of its progress, so it is applied to each chunk exactly once.
	Adopt func(ctx context.Context, tx *Tx, chunk Chunk) error
}

type adoption struct {
	Steps []adoptionCursor `json:"steps"`
	Done  bool             `json:"done"`
}

type adoptionCursor struct {
	After int64 `json:"after"`
	Last  int64 `json:"last"`
}

func adoptionOf(feature Feature) Setting[adoption] {
	return Setting[adoption]{Name: "adoption." + feature.Name}
}

// Adopted reports whether the feature has adopted the site.
func (db *DB) Adopted(ctx context.Context, feature Feature) (bool, error) {
	state, err := adoptionOf(feature).Load(ctx, db)
	return state.Done, err
}

// Adopt runs the feature's adoption, or what is left of it. Instances that do so at once share the work.
func (db *DB) Adopt(ctx context.Context, feature Feature) error {
	setting := adoptionOf(feature)
	progress := rate.Sometimes{Interval: 2 * time.Second}
	state, err := setting.Load(ctx, db)
	for err == nil && !state.Done {
		err = db.Tx(ctx, func(tx *Tx) (err error) {
			if state, err = setting.Lock(ctx, tx); err != nil || state.Done {
				return err
			}
			if err := state.advance(ctx, tx, feature.Adoption); err != nil {
				return err
			}
			return setting.Save(ctx, tx, state)
		})
		if step := state.pendingStep(); err == nil && step >= 0 {
			progress.Do(func() {
				db.Log.Info("adopting", "feature", feature.Name, "step", feature.Adoption[step].Name,
					"at_id", state.Steps[step].After, "last_id", state.Steps[step].Last)
			})
		} else if err == nil && state.Done {
			db.Log.Info("adopted", "feature", feature.Name)
		}
	}
	if err != nil {
		return fmt.Errorf("adopting %s: %w", feature.Name, err)
	}
	return nil
}

// advance does the next piece of work: it fixes where history ends, or adopts one chunk, or finishes.
func (a *adoption) advance(ctx context.Context, tx *Tx, steps []AdoptionStep) error {
	if len(a.Steps) < len(steps) {
		for _, step := range steps[len(a.Steps):] {
			last, err := step.Over.fromEnd(ctx, tx, 0)
			if err != nil {
				return err
			}
			a.Steps = append(a.Steps, adoptionCursor{Last: last})
		}
		return nil
	}
	pending := a.pendingStep()
	if pending < 0 {
		a.Done = true
		return nil
	}
	step, cursor := steps[pending], &a.Steps[pending]
	chunk, found, err := step.Over.next(ctx, tx, cursor.After)
	if err != nil {
		return err
	}
	if !found || chunk.Last > cursor.Last {
		chunk.Last = cursor.Last
	}
	cursor.After = chunk.Last
	return step.Adopt(ctx, tx, chunk)
}

func (a *adoption) pendingStep() int {
	for i, cursor := range a.Steps {
		if cursor.After < cursor.Last {
			return i
		}
	}
	return -1
}
