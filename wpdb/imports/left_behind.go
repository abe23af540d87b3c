package imports

import (
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/errno"
)

// leftBehind is a kind of a source's data that wptally has no place for.
type leftBehind struct {
	what string
	// table has no prefix, and need not exist.
	table, where string
	// warning says what turning the source off does to this data, if that does harm.
	warning string
}

const restrictedContentWarning = "What GamiPress hides until it is bought is not imported, and becomes public when " +
	"the plugin is deactivated. First make those posts private, or move that content into their paid parts."

// onlyWithAll is what --all brings.
var onlyWithAll = map[string][]leftBehind{
	"mycred": {
		{what: "log entries", table: "myCRED_log"},
		{what: "ranks", table: "posts", where: "post_type = 'mycred_rank'"},
		{what: "members' ranks", table: "usermeta",
			where: "meta_key LIKE 'mycred_rank%' AND meta_key NOT LIKE 'mycred_rank_ids%'"},
		{what: "badges", table: "posts", where: "post_type = 'mycred_badge'"},
		{what: "members' badges", table: "usermeta",
			where: "meta_key LIKE 'mycred_badge%' AND meta_key REGEXP '^mycred_badge[0-9]+$'"},
		{what: "rules (hooks)", table: "options", where: "option_name LIKE 'mycred_pref_hooks%'"},
		{what: "purchases of paid content", table: "myCRED_log", where: "ref = 'buy_content' AND creds < 0"},
	},
	"gamipress": {
		{what: "log entries", table: "gamipress_logs"},
		{what: "ranks", table: "posts", where: ofGamiPressType("rank-type")},
		{what: "members' ranks", table: "gamipress_user_earnings", where: ofGamiPressType("rank-type")},
		{what: "badges and other achievements", table: "posts", where: ofGamiPressType("achievement-type")},
		{what: "members' badges and other achievements", table: "gamipress_user_earnings",
			where: ofGamiPressType("achievement-type")},
		{
			what: "rules (awards and deductions)", table: "posts",
			where: "post_type IN ('points-award', 'points-deduct')",
		},
	},
}

// leftBehindBy names an add-on only by its data, because myCred turns them all on in a new install.
var leftBehindBy = map[string][]leftBehind{
	"mycred": {
		{what: "coupons", table: "posts", where: "post_type = 'mycred_coupon'"},
		{what: "ranks of Rank Plus", table: "posts", where: published("mycred_rank_plus")},
		{what: "badges of Badge Plus", table: "posts", where: published("mycred_badge_plus")},
		{what: "e-mail notices", table: "posts", where: published("mycred_email_notice")},
		{what: "pending payments for points (buyCred)", table: "posts", where: published("buycred_payment")},
		{what: "withdrawals (cashCred)", table: "posts", where: published("cashcred_withdrawal")},
		{what: "buying points, paying in a shop and interest, as used in log entries", table: "myCRED_log",
			where: `ref LIKE 'buy|_creds%' ESCAPE '|'
				OR ref IN ('woocommerce_payment', 'interest', 'recurring_payout')`},
		{what: "single authors' own shares of sales", table: "usermeta",
			where: "meta_key LIKE 'mycred_sell_content_share%' AND meta_value <> ''"},
		{what: "posts with its other shortcodes or blocks", table: "posts", where: `post_status = 'publish'
			AND (REPLACE(post_content, '[mycred_sell_this', '') LIKE '%[mycred%'
				OR post_content LIKE '%<!-- wp:mycred%')`},
	},
	"gamipress": {
		{what: "posts with paid content", table: "posts", warning: restrictedContentWarning,
			where: `post_type <> 'revision' AND (post_content LIKE '%[gamipress_restrict_content%'
				OR ID IN (SELECT post_id FROM {postmeta}
				WHERE meta_key = '_gamipress_restrict_content_restrict' AND meta_value = 'on'))`},
		{what: "ranks and achievements that can be bought", table: "postmeta",
			where: "meta_key = '_gamipress_unlock_with_points' AND meta_value = 'on'"},
		{what: "posts with its shortcodes or blocks", table: "posts", where: `post_status = 'publish'
			AND (post_content LIKE '%[gamipress%' OR post_content LIKE '%<!-- wp:gamipress%')`},
	},
	"wp-ulike": {
		{what: likesOfActivities, table: "ulike_activities"},
		{what: likesOfActivities, table: "ulike_pulse", where: "item_type = 'activity'"},
		{what: likesOfTopics, table: "ulike_forums"},
		{what: likesOfTopics, table: "ulike_pulse", where: "item_type = 'topic'"},
		{what: "ratings, emoji and other reactions", table: "ulike_pulse",
			where: "item_type NOT IN ('activity', 'topic') AND NOT (item_type IN ('post', 'comment') AND " +
				ulikeVote + ")"},
		{what: "old like counts of forum topics", table: "postmeta", where: "meta_key = '_topicliked'"},
	},
	miniProgramSource: {
		{what: "tips in money (赞赏)", table: "postmeta", where: "meta_key LIKE '%@%' AND meta_value LIKE '%praise'"},
	},
}

const (
	likesOfActivities = "likes of BuddyPress activities"
	likesOfTopics     = "likes of forum topics"
)

func published(postType string) string {
	return "post_status = 'publish' AND post_type = '" + postType + "'"
}

// ofGamiPressType matches the rows whose post type was defined by a post of this type.
// Two tables' collations may differ.
func ofGamiPressType(definedBy string) string {
	return "CAST(post_type AS BINARY) IN (SELECT CAST(d.post_name AS BINARY) FROM {posts} d WHERE d.post_type = '" +
		definedBy + "')"
}

// nameLeftBehind adds to the summary what the import has not brought. All of it stays where it is.
func (im *importer) nameLeftBehind(ctx context.Context) error {
	kinds := leftBehindBy[im.Source]
	if !im.All {
		kinds = slices.Concat(kinds, onlyWithAll[im.Source])
	}
	for _, kind := range kinds {
		if err := im.countLeftBehind(ctx, kind); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) countLeftBehind(ctx context.Context, kind leftBehind) error {
	table, err := im.table(ctx, kind.table)
	if err != nil || table == "" {
		return err
	}
	n, err := wpdb.Span{Table: table, Where: kind.where}.Count(ctx, im.DB)
	if errno.Is(err, errno.NoSuchColumn) {
		return nil // This version of the plugin does not have such data.
	}
	im.run.Count("left behind, "+kind.what, n)
	if n > 0 && kind.warning != "" {
		im.Warn(kind.warning)
	}
	return err
}
