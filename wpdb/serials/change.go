package serials

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"wptally/wpdb"
)

const (
	maxNameLength    = 200
	maxPrefixLength  = 20
	maxDigits        = 15
	maxCooldownHours = 10 * 365 * 24
	// maxRaise leaves room below 2^53, where JavaScript's numbers stop being exact.
	maxRaise = 999_999_999_999_999
)

// ErrCounterExists refuses to create a counter under a key that is taken.
var ErrCounterExists = wpdb.Refuse(wpdb.Conflict, "counter_exists",
	"There is already a counter with this key. A new campaign needs a new key.")

// Change is an admin's change to a counter. A nil field keeps its value.
type Change struct {
	Name          *string  `json:"name"`
	Digits        *int     `json:"digits"`
	Prefix        *string  `json:"prefix"`
	CooldownHours *float64 `json:"cooldown_hours"`
	Mode          *string  `json:"mode"`
	Enabled       *bool    `json:"enabled"`
	Reset         *string  `json:"reset"`
	// Current raises the live sequence, whichever mode is active.
	Current *int64 `json:"current"`
	// Year says which of a yearly counter's live sequences that is. 0 is the current year's.
	Year int `json:"year"`
	// MustBeNew refuses a counter that exists.
	MustBeNew bool `json:"-"`
}

// Put creates or changes a counter, wholly or not at all. It refuses with invalid_value, counter_lowered,
// counter_reset_fixed and ErrCounterExists.
func (s *Store) Put(ctx context.Context, key string, change Change) (detail Detail, isNew bool, err error) {
	key, valid := cleanKey(key)
	if !valid {
		return detail, false, wpdb.InvalidValue(
			"A counter's key is up to 64 letters, digits, dashes and underscores, and starts with a letter or digit.")
	}
	folders, err := s.ownFolders(ctx)
	if err != nil {
		return detail, false, err
	}
	year, err := s.yearOrCurrent(ctx, change.Year)
	if err != nil {
		return detail, false, err
	}
	var c *counter
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) (err error) {
		c, isNew, err = lockOrCreate(ctx, tx, key, year)
		if err != nil {
			return err
		} else if change.MustBeNew && !isNew {
			return ErrCounterExists
		}
		return s.change(ctx, tx, folders, c, change)
	})
	if err != nil {
		return detail, false, err
	}
	// Skipped numbers are in use elsewhere, so a restore must not bring them back either.
	if _, err := raiseHighest(folders, c.active().file(), c.active().live.current); err != nil {
		return detail, false, err
	}
	detail, err = s.checkedDetail(ctx, folders, listYears(folders), c)
	return detail, isNew, err
}

// change makes a change to a locked counter.
func (s *Store) change(ctx context.Context, tx *wpdb.Tx, folders []string, c *counter, change Change) error {
	previous := c.Reset
	if err := change.apply(c); err != nil {
		return err
	}
	if err := c.active().checkHighestIssued(folders); err != nil {
		return err
	}
	if err := c.checkReset(ctx, tx, folders, previous); err != nil {
		return err
	}
	if change.Current != nil {
		if err := s.raise(ctx, tx, c.active(), *change.Current); err != nil {
			return err
		}
	}
	tx.Queue(`UPDATE {tally_counters} SET name = ?, digits = ?, prefix = ?, cooldown_hours = ?,
		mode = ?, enabled = ?, reset = ?, fills_year = ? WHERE counter_key = ?`,
		c.Name, c.Digits, c.Prefix, c.CooldownHours, c.Mode, c.Enabled, c.Reset, c.fillsYear, c.Key)
	queueSave(tx, c.active())
	return tx.Send(ctx)
}

func lockOrCreate(ctx context.Context, tx *wpdb.Tx, key string, year int) (c *counter, isNew bool, err error) {
	result, err := tx.Exec(ctx,
		"INSERT INTO {tally_counters} (counter_key, name) VALUES (?, ?) ON DUPLICATE KEY UPDATE version = version + 1",
		key, key)
	if err != nil {
		return nil, false, err
	}
	affected, countErr := result.RowsAffected()
	c, err = selectCounter(ctx, tx, key, year)
	return c, affected == 1, cmp.Or(countErr, err)
}

func (change Change) apply(c *counter) (err error) {
	if err := change.applyPrefixAndReset(c); err != nil {
		return err
	}
	setIfGiven(&c.Name, change.Name)
	setIfGiven(&c.Digits, change.Digits)
	setIfGiven(&c.CooldownHours, change.CooldownHours)
	setIfGiven(&c.Enabled, change.Enabled)
	c.Name = cmp.Or(strings.TrimSpace(c.Name), c.Key)
	switch {
	case !isLine(c.Name, maxNameLength):
		return wpdb.InvalidField("name", "name must be one line of up to %d characters.", maxNameLength)
	case !isLine(c.Prefix, maxPrefixLength):
		return wpdb.InvalidField("prefix", "prefix must be one line of up to %d characters.", maxPrefixLength)
	case c.Digits < 1 || c.Digits > maxDigits:
		return wpdb.InvalidField("digits", "digits must be from 1 to %d.", maxDigits)
	case c.CooldownHours < 0 || c.CooldownHours > maxCooldownHours:
		return wpdb.InvalidField("cooldown_hours", "cooldown_hours must be from 0 to %d.", maxCooldownHours)
	case change.Mode != nil:
		c.Mode, err = ParseMode(*change.Mode)
	}
	return err
}

func (change Change) applyPrefixAndReset(c *counter) (err error) {
	if change.Reset != nil {
		c.Reset, err = parseReset(*change.Reset)
		if err != nil {
			return err
		}
	}
	// A form sends the prefix back with every change, which must not give it a new meaning.
	isNewPrefix := change.Prefix != nil && *change.Prefix != c.Prefix
	setIfGiven(&c.Prefix, change.Prefix) // Not trimmed: "No. " ends in a space on purpose.
	if isNewPrefix || c.Reset == Yearly {
		c.Prefix, c.fillsYear = typedPlaceholder.ReplaceAllString(c.Prefix, yearPlaceholder), true
	}
	switch {
	case c.Reset == Yearly && !strings.Contains(c.Prefix, yearPlaceholder):
		return wpdb.InvalidField("prefix",
			"A yearly counter's prefix must contain {year}, as in {year}-, or each year would repeat the same serials.")
	case c.Reset == Never && change.Year != 0:
		return errYearOfContinuous
	}
	return nil
}

func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func isLine(text string, maxLength int) bool {
	return utf8.RuneCountInString(text) <= maxLength && !strings.ContainsFunc(text, unicode.IsControl)
}

// raise records the numbers that it skips, so that verify can tell them from a gap.
func (s *Store) raise(ctx context.Context, tx *wpdb.Tx, raised *series, to int64) error {
	switch {
	case to == raised.live.current:
		return nil
	case to < 0 || to > max(maxRaise, raised.highestIssued):
		return wpdb.InvalidField("current", "current must be from 0 to %d.", maxRaise)
	case to < raised.live.current:
		return wpdb.Refuse(wpdb.Conflict, "counter_lowered",
			"The live sequence is at %d and cannot be lowered. To start again from 1, make a new counter.",
			raised.live.current)
	}
	_, err := tx.Exec(ctx,
		"INSERT INTO {tally_raises} (counter_key, year, first_number, last_number, raised_at) VALUES (?, ?, ?, ?, ?)",
		raised.key, raised.year, raised.live.current+1, to, s.db.Now())
	raised.live.current = to
	return err
}
