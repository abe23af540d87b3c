package stats

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

const (
	maxWindowHours = 30 * 24
	// A shorter word is part of too many browsers' names. Those are in ASCII, so the least is counted in bytes.
	minBotWord, maxBotWord = 3, 100
)

// Settings is what the owner tunes.
type Settings struct {
	// WindowHours must pass before a visitor's view of a post counts again.
	WindowHours int `json:"window_hours"`
	// BotWords mark a User-Agent as a bot's, besides the built-in rule. They are in lower case.
	BotWords []string `json:"bot_words"`
	// ExcludedAddresses are the addresses and networks, as the owner typed them, whose views do not count.
	ExcludedAddresses []string `json:"excluded_addresses"`
	Bar               Bar      `json:"bar"`

	excluded []netip.Prefix
}

// Bar is what the bar of views and likes has. Views are counted either way. A reaction that is off is refused.
type Bar struct {
	Views   bool `json:"views"`
	Like    bool `json:"like"`
	Dislike bool `json:"dislike"`
}

// allows is always true of NoReaction, so that a visitor can clear an old reaction.
func (b Bar) allows(reaction Reaction) bool {
	return (reaction != Like || b.Like) && (reaction != Dislike || b.Dislike)
}

var settings = wpdb.Setting[Settings]{Name: "stats", Default: func() Settings {
	return Settings{
		WindowHours: 12, BotWords: []string{}, ExcludedAddresses: []string{},
		Bar: Bar{Views: true, Like: true, Dislike: true},
	}
}}

// Excludes reports whether the owner has listed the address.
func (s Settings) Excludes(address netip.Addr) bool {
	return slices.ContainsFunc(s.excluded, func(network netip.Prefix) bool { return network.Contains(address) })
}

// windowStart is the moment up to which a counted view no longer keeps the next from counting.
func (s Settings) windowStart(now time.Time) time.Time {
	return now.Add(-time.Duration(s.WindowHours) * time.Hour)
}

// Settings returns the settings as they were at most a second ago.
func (s *Store) Settings(ctx context.Context) (Settings, error) {
	return s.settings.Get(ctx, struct{}{})
}

// StoredSettings returns the settings as they are now.
func (s *Store) StoredSettings(ctx context.Context) (Settings, error) {
	stored, err := settings.Load(ctx, s.db)
	for _, text := range stored.ExcludedAddresses {
		if network, ok := parseNetwork(text); ok {
			stored.excluded = append(stored.excluded, network)
		}
	}
	return stored, err
}

// UpdateSettings applies change and returns the settings, normalized. It refuses a value that is not allowed.
func (s *Store) UpdateSettings(ctx context.Context, change func(*Settings) error) (Settings, error) {
	defer s.settings.Invalidate(struct{}{})
	return settings.Update(ctx, s.db, func(next *Settings) (err error) {
		if err := change(next); err != nil {
			return err
		}
		if next.WindowHours < 1 || next.WindowHours > maxWindowHours {
			return wpdb.InvalidField("window_hours", "window_hours must be from 1 to %d.", maxWindowHours)
		}
		next.BotWords, err = wp.NormalizeList("bot_words", next.BotWords, normalizeBotWord)
		if err != nil {
			return err
		}
		next.ExcludedAddresses, err = wp.NormalizeList("excluded_addresses", next.ExcludedAddresses, normalizeNetwork)
		return err
	})
}

func normalizeBotWord(typed string) (string, error) {
	if len(typed) < minBotWord || utf8.RuneCountInString(typed) > maxBotWord {
		return "", wpdb.InvalidValue("%q cannot be a bot word: those have %d to %d characters.",
			typed, minBotWord, maxBotWord)
	}
	return strings.ToLower(typed), nil
}

func normalizeNetwork(typed string) (string, error) {
	if _, ok := parseNetwork(typed); !ok {
		return "", wpdb.InvalidValue("%q is not an address such as 203.0.113.7, or a network such as 203.0.113.0/24.",
			typed)
	}
	return strings.ToLower(typed), nil
}

// parseNetwork reads a network or an address. A lone IPv6 address stands for its /64, as it does for a visitor: a
// device changes the rest every day.
func parseNetwork(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		address = address.Unmap()
		network, err := address.Prefix(min(address.BitLen(), 64))
		return network, err == nil
	}
	network, err := netip.ParsePrefix(text)
	if network.Addr().Is4In6() {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-96)
	}
	return network, err == nil && network.IsValid()
}
