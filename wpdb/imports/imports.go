// Package imports reads what other plugins have stored, and hands it to the features. It changes no source's data,
// except that paid content leaves its post's text. It is the features that remember what they were given, in the
// transaction that adds it. So an import can be cut short, repeated, or run twice at once.
package imports

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/time/rate"

	"wptally/wpdb"
	"wptally/wpdb/commentlikes"
	"wptally/wpdb/feature"
	"wptally/wpdb/features"
	"wptally/wpdb/honours"
	"wptally/wpdb/ledger"
	"wptally/wpdb/members"
	"wptally/wpdb/oldlog"
	"wptally/wpdb/points"
	"wptally/wpdb/polls"
	"wptally/wpdb/stats"
	"wptally/wpdb/unlocks"
	"wptally/wpdb/wp"
)

// Options says what to import, and how.
type Options struct {
	Source string
	DryRun bool
	// All also brings every point type, ranks, badges, rules, the log and paid content.
	All bool
	// Types chooses among a source's point types, or with All the one that becomes the built-in type. Round says what
	// becomes of fractions of a point.
	Types []string
	Round string
	// The post meta in which the recipes count.
	ViewsKey, LikesKey, DislikesKey string
	// Progress, if set, is told how far each step has got.
	Progress func(step string, percent int)
	// Warn, if set, is told what the owner could still lose by turning the source off.
	Warn func(warning string)
}

var sources = map[string]func(*importer, context.Context) error{
	"recipes":            (*importer).recipes,
	"mycred":             (*importer).myCred,
	"gamipress":          (*importer).gamiPress,
	"post-views-counter": (*importer).postViewsCounter,
	"wp-postviews":       (*importer).wpPostViews,
	"wp-ulike":           (*importer).wpULike,
	"wp-polls":           (*importer).wpPolls,
	"popular-posts":      (*importer).popularPosts,
	miniProgramSource:    (*importer).miniProgram,
}

// Check refuses options that no site could make sense of.
func (o Options) Check() error {
	hasPoints := o.Source == "mycred" || o.Source == "gamipress"
	switch {
	case sources[o.Source] == nil:
		return fmt.Errorf("there is no source %q. There are: %s",
			o.Source, strings.Join(sortedKeys(sources), ", "))
	case !hasPoints && (o.All || len(o.Types) > 0 || o.Round != ""):
		return errors.New("--all, --type and --round are only for mycred and gamipress")
	case o.All && len(o.Types) > 1:
		return errors.New("--all brings every point type, and --type names the one that becomes the built-in type")
	case o.Round != "" && roundings[o.Round] == nil:
		return fmt.Errorf("--round is nearest, down or up, not %q", o.Round)
	case o.Source != "recipes" && len(o.counters()) > 0:
		return errors.New("--views-key, --likes-key and --dislikes-key are only for recipes")
	}
	return checkCounters(o.counters())
}

// loggedValues is how many unreadable values are logged. All are counted.
const loggedValues = 100

type importer struct {
	Options
	DB      *wp.DB
	ledger  *ledger.Store
	polls   *polls.Store
	stats   *stats.Store
	points  *points.Store
	honours *honours.Store
	unlocks *unlocks.Store
	oldLog  *oldlog.Store
	members *members.Store

	commentLikes *commentlikes.Store

	run     *feature.Run
	logging rate.Sometimes
	// gamiPrefix is set by findGamiPrefix.
	gamiPrefix string
}

// Run imports a source. It refuses, before it writes anything, a source that is not there or that needs a choice. The
// run that it returns says what was done, also when an error cut it short.
func Run(ctx context.Context, set *features.Set, options Options) (*feature.Run, error) {
	im := &importer{
		Options: options,
		DB:      set.DB,
		ledger:  features.Get[*ledger.Store](set),
		polls:   features.Get[*polls.Store](set),
		stats:   features.Get[*stats.Store](set),
		points:  features.Get[*points.Store](set),
		honours: features.Get[*honours.Store](set),
		unlocks: features.Get[*unlocks.Store](set),
		oldLog:  features.Get[*oldlog.Store](set),
		members: features.Get[*members.Store](set),
		run:     feature.NewRun(set.DB, feature.RunOptions{Full: true, DryRun: options.DryRun}),
		logging: rate.Sometimes{First: loggedValues},

		commentLikes: features.Get[*commentlikes.Store](set),
	}
	if im.Progress == nil {
		im.Progress = func(string, int) {}
	}
	if im.Warn == nil {
		im.Warn = func(string) {}
	}
	if err := options.Check(); err != nil {
		return im.run, err
	}
	if err := sources[options.Source](im, ctx); err != nil {
		return im.run, err
	}
	return im.run, im.nameLeftBehind(ctx)
}

func (im *importer) notFound(format string, args ...any) error {
	return wpdb.Refuse(wpdb.NotFound, "source_not_found",
		"found nothing of %s in this database under the prefix %q: %s",
		im.Source, im.DB.Prefix(), fmt.Sprintf(format, args...))
}

// skipUnreadable logs whose value it is, and never the value, which could be anything.
func (im *importer) skipUnreadable(what string, where ...any) {
	im.run.Count("skipped, unreadable "+what, 1)
	im.logging.Do(func() { im.DB.Log.Warn("skipped, unreadable "+what, where...) })
}
