package imports

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/honours"
	"wptally/wpdb/wp"
)

const (
	myCredRankMin = "mycred_rank_min"
	myCredRankMax = "mycred_rank_max"
	thumbnailKey  = "_thumbnail_id"
)

func (im *importer) readMyCredRanks(ctx context.Context, c *community) error {
	all, err := im.definitions(ctx, []string{"mycred_rank"}, "ctype", myCredRankMin, myCredRankMax, thumbnailKey)
	if err != nil {
		return err
	}
	// Highest first. Of two that begin together, the narrower one is meant.
	slices.SortStableFunc(all, func(a, b definition) int {
		return cmp.Or(cmp.Compare(b.meta[myCredRankMin].number(), a.meta[myCredRankMin].number()),
			cmp.Compare(a.meta[myCredRankMax].number(), b.meta[myCredRankMax].number()))
	})
	for _, t := range c.types {
		own := slices.DeleteFunc(slices.Clone(all), func(d definition) bool {
			return !d.isPublished || cmp.Or(d.meta["ctype"].text(), myCredDefault) != t.key
		})
		if len(own) == 0 || t.isMerged {
			continue
		}
		if t.ranks, err = im.myCredRanksOf(ctx, t, own); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) myCredRanksOf(ctx context.Context, t *foreignType, highestFirst []definition) (
	*foreignRanks, error,
) {
	settings, err := im.myCredSettings(ctx, t.key)
	if err != nil {
		return nil, err
	}
	metaKey := ofMyCredType(im.myCredKey("mycred_rank"), "", t.key)
	ranks := &foreignRanks{metaKey: metaKey, keyOfPost: map[int64]string{}}
	base := settings.at("rank", "base").text()
	ranks.Basis = honours.ByBalance
	if base == "total" {
		ranks.Basis = honours.ByEarned
	}
	if base == "manual" {
		im.run.Count("left behind, giving ranks by hand: members keep theirs, and nobody reaches one ("+t.key+")", 1)
	}
	keys, above := keySet{}, int64(unreachable+honours.MaxRanks)
	for _, d := range highestFirst {
		minimum := int64(math.Ceil(d.meta[myCredRankMin].number()))
		if base == "manual" {
			minimum = above - 1
		}
		if minimum >= above { // Such as the rank for 0 to 9999999 that myCred makes by itself.
			isHeld, err := wpdb.Value[bool](ctx, im.DB,
				"SELECT TRUE FROM {usermeta} WHERE meta_key = ? AND meta_value = ? LIMIT 1",
				ranks.metaKey, fmt.Sprint(d.id))
			if err != nil {
				return nil, err
			}
			if !isHeld {
				im.run.Count("left behind, ranks that nobody has, and that begin where another does ("+d.title+")", 1)
				continue
			}
			minimum = above - 1
		}
		image, err := im.image(ctx, d.meta[thumbnailKey])
		if err != nil {
			return nil, err
		}
		ranks.add(d, keys, minimum, image)
		above = minimum
	}
	return ranks, nil
}

func (im *importer) myCredBadgeKey(post int64) string {
	return im.myCredKey(fmt.Sprint("mycred_badge", post))
}

func (im *importer) readMyCredBadges(ctx context.Context, c *community) error {
	all, err := im.definitions(ctx, []string{"mycred_badge"}, "badge_prefs", "manual_badge", "main_image")
	if err != nil {
		return err
	}
	keys := keySet{}
	for _, d := range all {
		// myCred gives no draft, but still shows it for those who have it.
		if !d.isPublished {
			isHeld, err := im.hasMeta(ctx, users, im.myCredBadgeKey(d.id))
			if err != nil {
				return err
			}
			if !isHeld {
				continue
			}
		}
		if err := im.readMyCredLevels(ctx, c, d, keys); err != nil {
			return err
		}
	}
	c.readBadges = func(ctx context.Context, members []int64) ([]heldBadge, error) {
		return im.readMyCredHolders(ctx, all, members)
	}
	return nil
}

// readMyCredLevels makes a badge of each level, which replaces the one before.
func (im *importer) readMyCredLevels(ctx context.Context, c *community, d definition, keys keySet) error {
	levels := d.meta["badge_prefs"].items()
	if len(levels) == 0 {
		levels = []stored{{}}
	}
	var lower honours.Optional
	for i, level := range levels {
		image, err := im.image(ctx, level.at("attachment_id"), level.at("image_url"), d.meta["main_image"])
		if err != nil {
			return err
		}
		badge := foreignBadge{post: d.id, level: int64(i)}
		badge.Name, badge.Description, badge.Image, badge.Replaces = d.title, d.excerpt, image, lower
		suffix := ""
		if i > 0 {
			suffix = fmt.Sprint("-level-", i+1)
		}
		badge.Key = keys.take(d, "badge", suffix)
		if len(levels) > 1 {
			label := cmp.Or(level.at("label").text(), fmt.Sprint(i+1))
			badge.Name = fmt.Sprintf("%s (%s)", plainText(d.title, honours.MaxName-33), plainText(label, 30))
		}
		if d.isPublished && d.meta["manual_badge"].whole() != 1 {
			im.setMyCredCondition(&badge, level.at("requires").items())
		}
		if level.at("reward", "amount").number() != 0 {
			im.run.Count(badgeRewards, 1)
		}
		c.badges, lower = append(c.badges, badge), honours.Optional(badge.Key)
	}
	return nil
}

var myCredMetrics = map[string]honours.Optional{
	"publishing_content": honours.Posts, "approved_comment": honours.Comments,
}

func (im *importer) setMyCredCondition(badge *foreignBadge, requirements []stored) {
	requirements = slices.DeleteFunc(requirements, func(r stored) bool { return r.at("reference").text() == "" })
	if len(requirements) == 0 {
		return
	}
	only := requirements[0]
	metric, amount := myCredMetrics[only.at("reference").text()], only.at("amount").whole()
	if len(requirements) > 1 || metric == honours.ByHand || only.at("by").text() != "count" || amount < 1 {
		im.leaveBadgeCondition(badge.Name)
		return
	}
	badge.Metric, badge.AtLeast = metric, amount
}

func (im *importer) readMyCredHolders(ctx context.Context, badges []definition, members []int64) ([]heldBadge, error) {
	const issuedOn = "_issued_on"
	var keys []string
	for _, d := range badges {
		keys = append(keys, im.myCredBadgeKey(d.id), im.myCredBadgeKey(d.id)+issuedOn)
	}
	meta, err := wp.UserMeta.Read(ctx, im.DB, members, keys...)
	if err != nil {
		return nil, err
	}
	var held []heldBadge
	for _, d := range badges {
		for _, user := range members {
			// The level counts from 0, so 0 means earned.
			if level, _ := meta.Get(user, im.myCredBadgeKey(d.id)); level != "" {
				unixTime, _ := meta.Get(user, im.myCredBadgeKey(d.id)+issuedOn)
				at := time.Unix(stored{unixTime}.whole(), 0)
				held = append(held, heldBadge{user, d.id, max(stored{level}.whole(), 0), at})
			}
		}
	}
	return held, nil
}
