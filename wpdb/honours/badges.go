package honours

import (
	"cmp"
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

// MaxBadges is how many badges a site can have.
const MaxBadges = 200

// The metrics of a badge.
const (
	ByHand        Optional = ""
	Posts         Optional = "posts"
	Comments      Optional = "comments"
	LikesReceived Optional = "likes_received"
	Votes         Optional = "votes"
	CheckInStreak Optional = "check_in_streak"
	Earned        Optional = "earned"
)

var (
	// A badge that was earned by one of these goes when the count falls.
	losableMetrics = []Optional{Posts, Comments, LikesReceived, Votes}
	// countedMetrics come from the Counter.
	countedMetrics = append([]Optional{CheckInStreak}, losableMetrics...)

	// ErrBadgeExists refuses to create a badge under a key that is taken.
	ErrBadgeExists = wpdb.Refuse(wpdb.Conflict, "badge_exists", "There is already a badge with this key.")
	// ErrBadgeNotFound refuses a key that no badge has.
	ErrBadgeNotFound = wpdb.Refuse(wpdb.NotFound, "badge_not_found", "There is no badge with this key.")
)

// Badge is a badge's definition.
type Badge struct {
	Key string `json:"key"`
	BadgeSettings
}

// BadgeSettings is what the owner can change about a badge.
type BadgeSettings struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Image       Optional `json:"image"`
	Metric      Optional `json:"metric"`
	AtLeast     int64    `json:"at_least"`
	// Type is the point type of the metric Earned.
	Type Optional `json:"type"`
	// Replaces is the key of a lower badge, which is not shown for a member who has this one.
	Replaces Optional `json:"replaces"`
}

// DefineBadge makes a badge or changes one. With mustBeNew it refuses a key that is taken, with ErrBadgeExists.
func (s *Store) DefineBadge(ctx context.Context, key string, mustBeNew bool, change func(*BadgeSettings) error) (
	defined Badge, isNew bool, err error,
) {
	if err := normalizeKey(&key); err != nil {
		return defined, false, err
	}
	err = s.define(ctx, func(tx *wpdb.Tx, all *definitions) error {
		existing := all.badge(key)
		defined, isNew = Badge{Key: key}, existing == nil
		switch {
		case mustBeNew && !isNew:
			return ErrBadgeExists
		case !isNew:
			defined = existing.Badge
		}
		if err := change(&defined.BadgeSettings); err != nil {
			return err
		}
		return s.putBadge(ctx, tx, all, &defined)
	})
	return defined, isNew, err
}

// putBadge normalizes a badge, and adds it or puts it in place of the one with its key.
func (s *Store) putBadge(ctx context.Context, tx *wpdb.Tx, all *definitions, badge *Badge) error {
	if err := cmp.Or(badge.normalize(), all.checkReplaces(badge)); err != nil {
		return err
	}
	if badge.Metric == Earned {
		found, err := ledger.FindType(ctx, tx, string(badge.Type))
		if err != nil {
			return err
		}
		badge.Type = Optional(found.Key)
	}
	switch existing := all.badge(badge.Key); {
	case existing != nil:
		*existing = storedBadge{Badge: *badge, ID: existing.ID}
	case len(all.Badges) == MaxBadges:
		return wpdb.Refuse(wpdb.Conflict, "too_many_badges", "A site can have %d badges.", MaxBadges)
	default:
		all.LastBadgeID++
		all.Badges = append(all.Badges, storedBadge{Badge: *badge, ID: all.LastBadgeID})
	}
	if slices.Contains(losableMetrics, badge.Metric) {
		return s.counter.StartCounting(ctx, tx)
	}
	return nil
}

func (b *Badge) normalize() error {
	b.Metric, b.Replaces = fold(b.Metric), fold(b.Replaces)
	if b.Metric != Earned {
		b.Type = ""
	}
	switch {
	case b.Metric == ByHand:
		b.AtLeast = 0
	case b.Metric != Earned && !slices.Contains(countedMetrics, b.Metric):
		return wpdb.InvalidField("metric", "metric is posts, comments, likes_received, votes, check_in_streak, "+
			"earned, or null for a badge that is given by hand.")
	case b.AtLeast < 1 || b.AtLeast > maxNumber:
		return wpdb.InvalidField("at_least", "at_least must be from 1 to 10^15.")
	}
	return cmp.Or(normalizeKey(&b.Key), normalizeName(&b.Name),
		normalizeText("description", &b.Description, MaxDescription), normalizeImage(&b.Image))
}

func (all *definitions) checkReplaces(badge *Badge) error {
	if badge.Replaces != "" && all.badge(string(badge.Replaces)) == nil {
		return wpdb.InvalidField("replaces", "replaces must be the key of another badge.")
	}
	if slices.Contains(all.replacedBy(badge), badge.Key) {
		return wpdb.InvalidField("replaces", "A badge cannot replace itself, or one that replaces it.")
	}
	return nil
}

// replacedBy returns the keys of the badge that this one replaces, of the one that that replaces, and so on.
func (all *definitions) replacedBy(badge *Badge) (keys []string) {
	for lower := all.badge(string(badge.Replaces)); lower != nil; lower = all.badge(string(lower.Replaces)) {
		keys = append(keys, lower.Key)
	}
	return keys
}

// DeleteBadge removes a badge, which nobody holds from then on. refresh announces their loss. It refuses with
// ErrBadgeNotFound.
func (s *Store) DeleteBadge(ctx context.Context, key string) error {
	return s.define(ctx, func(_ *wpdb.Tx, all *definitions) error {
		found := all.badge(fold(key))
		if found == nil {
			return ErrBadgeNotFound
		}
		deleted := *found
		all.Badges = slices.DeleteFunc(all.Badges, func(b storedBadge) bool { return b.ID == deleted.ID })
		for i := range all.Badges {
			if higher := &all.Badges[i]; string(higher.Replaces) == deleted.Key {
				higher.Replaces = deleted.Replaces
			}
		}
		return nil
	})
}
