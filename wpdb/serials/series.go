package serials

import (
	"context"
	"fmt"
	"slices"

	"wptally/wpdb"
)

// series is a live and a test sequence that count from 1: a counter's only ones, or those of one of its years. It is
// written under the lock on its counter's row.
type series struct {
	key string
	// year is 0 for the series that never starts again, which is stored in the counter's own row.
	year       int
	live, test sequence
	// highestIssued is the highest live number that is known to have been used.
	highestIssued int64
}

type sequence struct{ current, pruned int64 }

func seriesFields(s *series) []any {
	return []any{&s.key, &s.year, &s.live.current, &s.test.current, &s.live.pruned, &s.test.pruned, &s.highestIssued}
}

func (s *series) sequence(mode Mode) *sequence {
	if mode == Live {
		return &s.live
	}
	return &s.test
}

func (s *series) behind() bool { return s.highestIssued > s.live.current }

// raiseTo is nil unless the series is behind.
func (s *series) raiseTo() *int64 {
	if s.behind() {
		return new(s.highestIssued)
	}
	return nil
}

func (s *series) file() string { return fileName(s.key, s.year) }

// String names the series in a message.
func (s *series) String() string {
	if s.year == 0 {
		return s.key
	}
	return fmt.Sprintf("%s in %d", s.key, s.year)
}

// queueSave writes the numbers of some series, whose counters are locked.
func queueSave(tx *wpdb.Tx, changed ...*series) {
	var counters, years wpdb.Rows
	var yearlyKeys []string
	for _, s := range changed {
		if s.year == 0 {
			counters.Add(s.key, s.live.current, s.test.current, s.highestIssued)
		} else {
			years.Add(s.key, s.year, s.live.current, s.test.current, s.highestIssued)
			yearlyKeys = append(yearlyKeys, s.key)
		}
	}
	const values = `live_current, test_current, highest_issued) VALUES ? ON DUPLICATE KEY UPDATE
		live_current = VALUES(live_current), test_current = VALUES(test_current),
		highest_issued = VALUES(highest_issued)`
	tx.Queue("INSERT INTO {tally_counters} (counter_key, "+values, counters)
	tx.Queue("INSERT INTO {tally_counter_years} (counter_key, year, "+values, years)
	if len(yearlyKeys) > 0 {
		// So that a cluster sees the conflict with any other write to these counters.
		tx.Queue("UPDATE {tally_counters} SET version = version + 1 WHERE counter_key IN (?)", yearlyKeys)
	}
}

// selectSeries returns a counter's series of a year, or with 0 the one that never starts again.
func selectSeries(ctx context.Context, q wpdb.Querier, key string, year int) (*series, error) {
	c, err := selectCounter(ctx, q, key, year)
	if err != nil {
		return nil, err
	}
	if year == 0 {
		return &c.continuous, nil
	}
	return &c.ofYear, nil
}

// selectYears returns the years of a counter that the database has, newest first.
func selectYears(ctx context.Context, q wpdb.Querier, key string) ([]series, error) {
	return wpdb.Select(ctx, q, seriesFields, `
		SELECT counter_key, year, live_current, test_current, live_pruned, test_pruned, highest_issued
		FROM {tally_counter_years} WHERE counter_key = ? ORDER BY year DESC`, key)
}

// seriesUnder returns the series that a counter has under one value of reset, newest first. That includes years of
// which only the folders know, because the database was restored.
func (c *counter) seriesUnder(
	ctx context.Context, q wpdb.Querier, yearsOf yearsWithFiles, reset Reset,
) ([]series, error) {
	if reset == Never {
		return []series{c.continuous}, nil
	}
	all, err := selectYears(ctx, q, c.Key)
	if err != nil {
		return nil, err
	}
	years, err := yearsOf(c.Key)
	for _, year := range years {
		if !slices.ContainsFunc(all, func(s series) bool { return s.year == year }) {
			all = append(all, series{key: c.Key, year: year})
		}
	}
	slices.SortFunc(all, func(a, b series) int { return b.year - a.year })
	return all, err
}
