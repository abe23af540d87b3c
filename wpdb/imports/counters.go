package imports

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"wptally/wpdb/ledger"
	"wptally/wpdb/mirror"
	"wptally/wpdb/stats"
)

// counter is a post meta that holds a count and no history.
type counter struct {
	flag, key string
	unit      stats.Counts
}

func (o Options) counters() []counter {
	return slices.DeleteFunc([]counter{
		{"--views-key", o.ViewsKey, stats.Counts{Views: 1}},
		{"--likes-key", o.LikesKey, stats.Counts{Likes: 1}},
		{"--dislikes-key", o.DislikesKey, stats.Counts{Dislikes: 1}},
	}, func(c counter) bool { return c.key == "" })
}

// Importing a mirror would add a count to itself, on every run.
var ourMeta = regexp.MustCompile(
	`(?i)^(_tally_.*|_points_(credited|credited_for|pending)|difficulty_(stats|total|votes))$`)

const maxKeyBytes = 255

func checkCounters(counters []counter) error {
	for i, c := range counters {
		switch {
		case ourMeta.MatchString(c.key):
			return fmt.Errorf("%s %s is a meta key that wptally keeps itself: "+
				"name the one in which the old code counted", c.flag, c.key)
		case len(c.key) > maxKeyBytes:
			return fmt.Errorf("%s has at most %d bytes", c.flag, maxKeyBytes)
		case slices.ContainsFunc(counters[:i], func(other counter) bool { return other.key == c.key }):
			return fmt.Errorf("%s %s is given for two kinds of count", c.flag, c.key)
		}
	}
	return nil
}

// recipes brings what the first start could not: votes taken since, and counts under keys that only the owner knows.
func (im *importer) recipes(ctx context.Context) error {
	hasVotes, err := im.hasMeta(ctx, posts, "difficulty_votes")
	if err != nil {
		return err
	}
	counters := im.counters()
	if !hasVotes && len(counters) == 0 {
		return im.notFound("no post has the meta difficulty_votes. For views and likes, " +
			"name their meta with --views-key and --likes-key")
	}
	if err := im.importCounters(ctx, counters); err != nil || !hasVotes {
		return err
	}
	const step = "importing votes"
	im.Progress(step, 0)
	if err := im.polls.ImportRecipes(ctx, im.run); err != nil {
		return err
	}
	im.Progress(step, 100)
	return nil
}

func (im *importer) wpPostViews(ctx context.Context) error {
	return im.importCounters(ctx, []counter{{key: "views", unit: stats.Counts{Views: 1}}})
}

func (im *importer) importCounters(ctx context.Context, counters []counter) error {
	for _, c := range counters {
		if found, err := im.hasMeta(ctx, posts, c.key); err != nil {
			return err
		} else if !found {
			return im.notFound("no post has the meta %q", c.key)
		}
	}
	for _, c := range counters {
		if err := im.importCounter(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) importCounter(ctx context.Context, c counter) error {
	// Remembered by its key, because recipes and wp-postviews can name the same one.
	batch := im.newStatsBatch("meta " + c.key)
	err := im.eachMeta(ctx, "importing "+c.key, posts, c.key, func(post int64, value string, copies int64) error {
		im.run.Count(skippedCopies, copies)
		n, isCount := parseCount(value)
		if !isCount {
			im.skipUnreadable("counts", "post_id", post, "key", c.key)
			return nil
		}
		counts, err := batch.post(ctx, post)
		if err == nil {
			counts.Total = stats.Counts{Views: n * c.unit.Views, Likes: n * c.unit.Likes, Dislikes: n * c.unit.Dislikes}
		}
		return err
	})
	if err != nil {
		return err
	}
	return batch.flush(ctx)
}

func parseCount(text string) (count int64, isCount bool) {
	number, isNumber := ledger.ParseNumber(text)
	return int64(number), isNumber && number >= 0 && number <= mirror.MaxCount && number == math.Trunc(number)
}
