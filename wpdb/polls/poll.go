package polls

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"wptally/wpdb"
)

const (
	minOptions, maxOptions = 2, 20
	// MaxImportedOptions is how many options a poll from another plugin can bring, and keep.
	MaxImportedOptions = 100
	// MaxText is the length of the longest question or label.
	MaxText = 200
)

// ErrPollNotFound refuses a key that no poll has.
var ErrPollNotFound = wpdb.Refuse(wpdb.NotFound, "poll_not_found", "There is no poll with this key.")

// Both become part of meta keys, addresses and JSON paths, where these characters need no escaping.
var (
	pollKey   = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)
	optionKey = regexp.MustCompile(`^[A-Za-z0-9_-]{1,32}$`)
)

// Option is one answer. Votes name its Key, so its Label can change.
type Option struct {
	Key   string `json:"key"`
	Label string `json:"label"`
}

// Definition is what an admin decides about a poll.
type Definition struct {
	Question string   `json:"question"`
	Options  []Option `json:"options"`
	Rules
}

// Poll is a definition with its present state.
type Poll struct {
	Key string `json:"poll"`
	Definition
	State string `json:"state"`
	// Accepting says that State is StateOpen.
	Accepting bool `json:"accepting_votes"`

	id, mirrorsVersion int64
	// totals are over all posts. They are empty until addTotals.
	totals sum
}

func (p *Poll) setState(now time.Time) {
	p.State = p.stateAt(now)
	p.Accepting = p.State == StateOpen
}

func (d *Definition) has(option string) bool {
	return slices.ContainsFunc(d.Options, func(o Option) bool { return o.Key == option })
}

func (d *Definition) optionList() string {
	keys := make([]string, len(d.Options))
	for i, option := range d.Options {
		keys[i] = option.Key
	}
	return strings.Join(keys, ", ")
}

// normalize trims what was typed, and refuses what is not allowed.
func (d *Definition) normalize(mostOptions int) error {
	if !normalizeLine(&d.Question, MaxText) {
		return wpdb.InvalidField("question", "question must be 1 to %d characters of text.", MaxText)
	}
	if len(d.Options) < minOptions || len(d.Options) > mostOptions {
		return wpdb.InvalidField("options", "A poll has %d to %d options.", minOptions, mostOptions)
	}
	seen := map[string]bool{}
	for i := range d.Options {
		option := &d.Options[i]
		option.Key = strings.TrimSpace(option.Key)
		switch {
		case !optionKey.MatchString(option.Key):
			return wpdb.InvalidField("options",
				"The key of option %d must be 1 to 32 letters, digits, dashes and underscores.", i+1)
		case seen[option.Key]:
			return wpdb.InvalidField("options", "Two options have the key %s.", option.Key)
		case !normalizeLine(&option.Label, MaxText):
			return wpdb.InvalidField("options", "The label of option %s must be 1 to %d characters of text.",
				option.Key, MaxText)
		}
		seen[option.Key] = true
	}
	return d.Rules.normalize()
}

func (d *Definition) checkLabelsDiffer() error {
	for i, option := range d.Options {
		hasSameLabel := func(other Option) bool { return strings.EqualFold(other.Label, option.Label) }
		if slices.ContainsFunc(d.Options[:i], hasSameLabel) {
			return wpdb.Refuse(wpdb.Invalid, "duplicate_label", "Two options have the label %q.", option.Label)
		}
	}
	return nil
}

func normalizeLine(text *string, limit int) (allowed bool) {
	*text = strings.Join(strings.Fields(*text), " ")
	return *text != "" && utf8.RuneCountInString(*text) <= limit && !strings.ContainsFunc(*text, unicode.IsControl)
}

const pollColumns = "p.poll, p.id, p.question, p.options, p.scope, p.voters, p.max_choices, p.results, " +
	"p.guests_per_address, p.is_open, p.opens_at, p.closes_at, p.mirrors_version"

func pollFields(p *Poll) []any {
	return []any{
		&p.Key, &p.id, &p.Question, jsonColumn{&p.Options}, &p.Scope, &p.Voters, &p.MaxChoices, &p.Results,
		&p.GuestsPerAddress, &p.Open, &p.OpensAt, &p.ClosesAt, &p.mirrorsVersion,
	}
}

// pollsByKey returns those of these polls that exist.
func (s *Store) pollsByKey(ctx context.Context, q wpdb.Querier, keys []string) (map[string]Poll, error) {
	polls, err := s.selectPolls(ctx, q, "FORCE INDEX (PRIMARY) WHERE poll IN (?)",
		slices.Compact(slices.Sorted(slices.Values(keys))))
	byKey := make(map[string]Poll, len(polls))
	for _, poll := range polls {
		byKey[poll.Key] = poll
	}
	return byKey, err
}

// selectPolls returns the polls that the end of a statement picks.
func (s *Store) selectPolls(ctx context.Context, q wpdb.Querier, ending string, args ...any) ([]Poll, error) {
	polls, err := wpdb.Select(ctx, q, pollFields, "SELECT "+pollColumns+" FROM {tally_polls} p "+ending, args...)
	for i := range polls {
		polls[i].setState(s.db.Now())
	}
	return polls, err
}

// readPoll returns one poll without its totals, or ErrPollNotFound.
func (s *Store) readPoll(ctx context.Context, q wpdb.Querier, key string) (*Poll, error) {
	polls, err := s.selectPolls(ctx, q, "WHERE poll = ?", []byte(key))
	if err != nil {
		return nil, err
	}
	if len(polls) == 0 {
		return nil, ErrPollNotFound
	}
	return &polls[0], nil
}

func (s *Store) readPollWithTotals(ctx context.Context, q wpdb.Querier, key string) (*Poll, error) {
	poll, err := s.readPoll(ctx, q, key)
	if err != nil {
		return nil, err
	}
	polls := []Poll{*poll}
	return &polls[0], addTotals(ctx, q, polls)
}

// Poll returns one poll with its totals, or ErrPollNotFound.
func (s *Store) Poll(ctx context.Context, key string) (*Poll, error) {
	return s.readPollWithTotals(ctx, s.db, key)
}

// lockPoll is Poll for a change to the poll itself, which no vote may pass.
func (s *Store) lockPoll(ctx context.Context, tx *wpdb.Tx, key string) (*Poll, error) {
	queueLockPolls(tx, []byte(key))
	return s.readPollWithTotals(ctx, tx, key)
}
