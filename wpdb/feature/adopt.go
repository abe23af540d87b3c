package feature

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// AdoptionStep takes over the rows that a span has when the step is first seen. Later rows are not history.
type AdoptionStep struct {
	// Name says what is adopted, and is unique in its feature. Progress is stored under it, so a step with a new name
	// runs on every site, also on those that were adopted long ago.
	Name string
	Over wpdb.Span
	// Adopt commits together with the record of its progress, so it is applied to each chunk exactly once.
	Adopt func(ctx context.Context, tx *wpdb.Tx, chunk wpdb.Chunk) error
}

// adoption is a feature's progress, by the name of the step.
type adoption map[string]adoptionCursor

type adoptionCursor struct {
	After int64 `json:"after"`
	Last  int64 `json:"last"`
}

func (f Feature) progress() wpdb.Setting[adoption] {
	return wpdb.Setting[adoption]{Name: "adoption." + f.Name, Default: func() adoption { return adoption{} }}
}

// AdoptionBegun reports whether any feature has ever begun to adopt the site.
func AdoptionBegun(ctx context.Context, db *wp.DB) (bool, error) {
	return wpdb.Value[bool](ctx, db, "SELECT EXISTS (SELECT 1 FROM {tally_settings} WHERE name LIKE 'adoption.%')")
}

// IsAdopted reports whether every step of the feature's adoption has finished.
func (f Feature) IsAdopted(ctx context.Context, db *wp.DB) (bool, error) {
	state, err := f.progress().Load(ctx, db)
	return err == nil && state.pendingStep(f.Adoption) == nil, err
}

// Adopt runs the feature's adoption, or what is left of it. Instances that do so at once share the work.
func (f Feature) Adopt(ctx context.Context, db *wp.DB) error {
	adopted, err := f.IsAdopted(ctx, db)
	if adopted || err != nil {
		return err
	}
	reminder := rate.Sometimes{Interval: 2 * time.Second}
	for {
		state, err := f.adoptMore(ctx, db)
		if err != nil {
			return fmt.Errorf("adopting %s: %w", f.Name, err)
		}
		step := state.pendingStep(f.Adoption)
		if step == nil {
			db.Log.Info("adopted", "feature", f.Name)
			return nil
		}
		reminder.Do(func() {
			cursor := state[step.Name]
			db.Log.Info("adopting", "feature", f.Name, "step", step.Name,
				"at_id", cursor.After, "last_id", cursor.Last)
		})
	}
}

// adoptMore does one transaction's work, and returns the progress after it.
func (f Feature) adoptMore(ctx context.Context, db *wp.DB) (state adoption, err error) {
	setting := f.progress()
	err = db.Tx(ctx, func(tx *wpdb.Tx) (err error) {
		state, err = setting.Lock(ctx, tx)
		if err != nil {
			return err
		}
		if err := state.advance(ctx, tx, f.Adoption); err != nil {
			return err
		}
		return setting.Save(ctx, tx, state)
	})
	return state, err
}

// advance fixes where history ends for all new steps together, or else adopts one chunk.
func (a adoption) advance(ctx context.Context, tx *wpdb.Tx, steps []AdoptionStep) error {
	newSteps := slices.DeleteFunc(slices.Clone(steps), a.hasBegun)
	for _, step := range newSteps {
		last, err := step.Over.FromEnd(ctx, tx, 0)
		if err != nil {
			return err
		}
		a[step.Name] = adoptionCursor{Last: last}
	}
	step := a.pendingStep(steps)
	if len(newSteps) > 0 || step == nil {
		return nil
	}
	cursor := a[step.Name]
	chunk, found, err := step.Over.Next(ctx, tx, cursor.After)
	if err != nil {
		return err
	}
	if !found || chunk.Last > cursor.Last {
		chunk.Last = cursor.Last
	}
	a[step.Name] = adoptionCursor{After: chunk.Last, Last: cursor.Last}
	return step.Adopt(ctx, tx, chunk)
}

func (a adoption) hasBegun(step AdoptionStep) bool {
	_, found := a[step.Name]
	return found
}

// pendingStep returns the first step that has not finished, or nil.
func (a adoption) pendingStep(steps []AdoptionStep) *AdoptionStep {
	for _, step := range steps {
		cursor := a[step.Name]
		if !a.hasBegun(step) || cursor.After < cursor.Last {
			return &step
		}
	}
	return nil
}
