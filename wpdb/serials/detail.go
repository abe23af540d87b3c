package serials

import "context"

// Detail is what an admin sees of a counter. A yearly counter's numbers are those of Year.
type Detail struct {
	Counter
	Sequences
	// ResetTo is set after a restore has undone a change of Reset. No live number is issued until it is made again.
	ResetTo Reset `json:"reset_to,omitzero"`
	// Years is every year that a yearly counter has numbers in, newest first.
	Years []YearDetail `json:"years,omitzero"`
}

// Sequences is how far a counter has got, or one of its years.
type Sequences struct {
	LiveCurrent int64 `json:"live_current"`
	TestCurrent int64 `json:"test_current"`
	// RaiseTo is set while the live sequence is behind: it issues again once it has been raised to this.
	RaiseTo *int64 `json:"raise_to"`
}

// YearDetail is one year of a yearly counter.
type YearDetail struct {
	Year int `json:"year"`
	Sequences
}

// Detail is Counter for an admin.
func (s *Store) Detail(ctx context.Context, key string) (Detail, error) {
	return s.DetailIn(ctx, key, 0)
}

// DetailIn is Detail for one year of a yearly counter. 0 is the current year.
func (s *Store) DetailIn(ctx context.Context, key string, year int) (Detail, error) {
	c, err := s.counterIn(ctx, key, year)
	if err != nil {
		return Detail{}, err
	}
	folders, err := s.ownFolders(ctx)
	if err != nil {
		return Detail{}, err
	}
	return s.checkedDetail(ctx, folders, listYears(folders), c)
}

// checkedDetail compares a counter that was read without its lock with its files, and changes nothing.
func (s *Store) checkedDetail(
	ctx context.Context, folders []string, yearsOf yearsWithFiles, c *counter,
) (Detail, error) {
	all, err := c.seriesUnder(ctx, s.db, yearsOf, c.Reset)
	if err != nil {
		return Detail{}, err
	}
	var detail Detail
	if c.Reset == Yearly {
		detail.Years = []YearDetail{}
	}
	for _, stored := range all {
		checked, err := s.checkedSeries(ctx, folders, &stored)
		if err != nil {
			return Detail{}, err
		}
		sequences := Sequences{checked.live.current, checked.test.current, checked.raiseTo()}
		if checked.year == c.active().year {
			*c.active(), detail.Sequences = *checked, sequences
		}
		if c.Reset == Yearly && sequences != (Sequences{}) {
			detail.Years = append(detail.Years, YearDetail{checked.year, sequences})
		}
	}
	detail.Counter = c.public()
	isLost, err := c.hasLostItsReset(folders, yearsOf)
	if isLost {
		detail.ResetTo = c.Reset.other()
	}
	return detail, err
}

// Page is some counters, and the cursor of the next page if there is one.
type Page struct {
	Counters []Detail `json:"counters"`
	Next     *string  `json:"next"`
}

// List returns up to limit counters whose keys come after cursor.
func (s *Store) List(ctx context.Context, cursor string, limit int) (Page, error) {
	found, err := s.countersAfter(ctx, cursor, limit+1)
	if err != nil {
		return Page{}, err
	}
	folders, err := s.ownFolders(ctx)
	if err != nil {
		return Page{}, err
	}
	page := Page{Counters: make([]Detail, min(len(found), limit))}
	if len(found) > limit {
		page.Next = &found[limit-1].Key
	}
	yearsOf := listYears(folders)
	for i := range page.Counters {
		page.Counters[i], err = s.checkedDetail(ctx, folders, yearsOf, &found[i])
		if err != nil {
			return Page{}, err
		}
	}
	return page, nil
}
