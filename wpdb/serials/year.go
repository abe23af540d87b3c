package serials

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"wptally/wpdb"
)

// A yearly counter has one series for each year, and takes a number from the year that the site's calendar shows at
// that moment. If the clock or the time zone steps back over New Year, the old year carries on where it stopped. So no
// number is given twice, and a clock that was wrong does not hold the counter in a future year.

// Reset says when a counter starts again from 1.
type Reset string

// The values of Reset.
const (
	Never  Reset = "never"
	Yearly Reset = "yearly"
)

const (
	// yearPlaceholder stands for the year in a prefix.
	yearPlaceholder = "{year}"
	// A year has four digits, so that no two serials look the same.
	firstYear, lastYear = 1000, 9999
)

// typedPlaceholder also matches capitals, spaces and full-width braces.
var typedPlaceholder = regexp.MustCompile(`(?i)[{｛] *year *[}｝]`)

// other returns the value that r is not.
func (r Reset) other() Reset {
	if r == Never {
		return Yearly
	}
	return Never
}

var errYearOfContinuous = wpdb.InvalidField("year", "year is only for a counter whose reset is yearly.")

func parseReset(text string) (Reset, error) {
	reset := Reset(strings.ToLower(strings.TrimSpace(text)))
	if reset != Never && reset != Yearly {
		return "", wpdb.InvalidField("reset", "reset must be never or yearly.")
	}
	return reset, nil
}

// yearOrCurrent checks the year that a caller has named, or for 0 returns that of the site's calendar. Do not call it
// inside a transaction.
func (s *Store) yearOrCurrent(ctx context.Context, year int) (int, error) {
	if year != 0 && (year < firstYear || year > lastYear) {
		return 0, wpdb.InvalidField("year", "year must have four digits.")
	}
	site, err := s.db.Site(ctx)
	if err != nil {
		return 0, err
	}
	return cmp.Or(year, s.db.Now().In(site.Zone).Year()), nil
}

// counterIn returns a counter as it is in a year, or with 0 as it is now.
func (s *Store) counterIn(ctx context.Context, key string, year int) (*counter, error) {
	chosen, err := s.yearOrCurrent(ctx, year)
	if err != nil {
		return nil, err
	}
	c, err := selectCounter(ctx, s.db, key, chosen)
	if err == nil && year != 0 && c.Reset == Never {
		return nil, errYearOfContinuous
	}
	return c, err
}

// checkReset refuses a locked counter that has given live numbers under the other value of reset, also if a restored
// database no longer knows of them. previous is the value before the change.
func (c *counter) checkReset(ctx context.Context, tx *wpdb.Tx, folders []string, previous Reset) error {
	if c.Reset == previous {
		if isFixed, err := c.hasLiveNumbers(ctx, tx, folders, c.Reset); isFixed || err != nil {
			return err
		}
	}
	other := c.Reset.other()
	isFixed, err := c.hasLiveNumbers(ctx, tx, folders, other)
	if isFixed {
		return wpdb.Refuse(wpdb.Conflict, "counter_reset_fixed",
			"This counter has had live numbers, so its reset must be %s. Otherwise make a new counter.", other)
	}
	return err
}

func (c *counter) hasLiveNumbers(ctx context.Context, tx *wpdb.Tx, folders []string, reset Reset) (bool, error) {
	all, err := c.seriesUnder(ctx, tx, listYears(folders), reset)
	if err != nil {
		return false, err
	}
	for _, s := range all {
		highest, err := readHighest(folders, s.file())
		if err != nil || max(highest, s.highestIssued, s.live.current) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}
