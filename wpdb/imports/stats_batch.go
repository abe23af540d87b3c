package imports

import (
	"context"

	"wptally/wpdb/stats"
)

// batchDays ends a batch early, because posts may each have years of days.
const batchDays = 1000

// statsBatch gathers a source's rows, which must come in order of post, and hands them to stats a batch at a time. A
// post's counts go in one piece, because they are compared with what was imported before.
type statsBatch struct {
	*importer
	source  string
	counts  map[int64]*stats.SourceCounts
	choices []stats.SourceReaction
}

func (im *importer) newStatsBatch(source string) *statsBatch {
	return &statsBatch{importer: im, source: source, counts: map[int64]*stats.SourceCounts{}}
}

// post returns the counts to add a row to.
func (b *statsBatch) post(ctx context.Context, id int64) (*stats.SourceCounts, error) {
	if counts := b.counts[id]; counts != nil {
		return counts, nil
	}
	days := 0
	for _, counts := range b.counts {
		days += len(counts.Days)
	}
	if len(b.counts) >= batchRows || days >= batchDays {
		if err := b.flush(ctx); err != nil {
			return nil, err
		}
	}
	b.counts[id] = &stats.SourceCounts{Days: map[string]stats.Counts{}}
	return b.counts[id], nil
}

// addChoice takes a member's reaction, or with no user id a guest's.
func (b *statsBatch) addChoice(ctx context.Context, choice stats.SourceReaction) error {
	counts, err := b.post(ctx, choice.PostID)
	if err != nil {
		return err
	}
	if choice.UserID == 0 {
		counts.AddChoice(choice)
		return nil
	}
	b.choices = append(b.choices, choice)
	if len(b.choices) >= batchRows {
		return b.flushChoices(ctx)
	}
	return nil
}

func (b *statsBatch) flushChoices(ctx context.Context) error {
	if len(b.choices) == 0 {
		return nil
	}
	withoutUser, err := b.stats.ImportChoices(ctx, b.run, b.choices)
	for _, choice := range withoutUser {
		b.counts[choice.PostID].AddChoice(choice)
	}
	b.choices = b.choices[:0]
	return err
}

func (b *statsBatch) flush(ctx context.Context) error {
	if err := b.flushChoices(ctx); err != nil {
		return err
	}
	defer clear(b.counts)
	return b.stats.ImportCounts(ctx, b.run, b.source, b.counts)
}
