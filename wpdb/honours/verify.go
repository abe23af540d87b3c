package honours

import (
	"wptally/wpdb"
	"wptally/wpdb/feature"
)

var (
	rankRows  = wpdb.Span{Table: "{tally_member_ranks}", ID: "user_id"}
	badgeRows = wpdb.Span{Table: "{tally_member_badges}", ID: "user_id"}
)

// A rank or a badge that differs from the member's numbers is no violation: it awaits the next refresh.
var invariants = []feature.Invariant{
	{
		Name: "a member with a recorded rank has an account",
		Over: rankRows,
		Violations: `
			SELECT CONCAT('user ', r.user_id, ' has a rank of ', r.type, ' and no account')
			FROM {tally_member_ranks} r LEFT JOIN {tally_accounts} a ON a.user_id = r.user_id AND a.type = 'points'
			WHERE r.user_id BETWEEN ? AND ? AND a.user_id IS NULL`,
	},
	{
		Name: "a member with a badge has an account",
		Over: badgeRows,
		Violations: `
			SELECT CONCAT('user ', b.user_id, ' has the badge ', b.badge_key, ' and no account')
			FROM {tally_member_badges} b LEFT JOIN {tally_accounts} a ON a.user_id = b.user_id AND a.type = 'points'
			WHERE b.user_id BETWEEN ? AND ? AND a.user_id IS NULL`,
	},
	{
		Name: "a member's badge is one that the site has made",
		Over: badgeRows,
		Violations: `
			SELECT CONCAT('user ', user_id, ' has the badge ', badge_key, ' under the unknown id ', badge_id)
			FROM {tally_member_badges} WHERE user_id BETWEEN ? AND ? AND badge_id > COALESCE((
				SELECT CAST(JSON_EXTRACT(value, '$.last_badge_id') AS UNSIGNED) FROM {tally_settings}
				WHERE name = '` + storedDefinitions.Name + `'), 0)`,
	},
	{
		Name: "a member has one badge of a key",
		Over: badgeRows,
		Violations: `
			SELECT CONCAT('user ', user_id, ' has the badge ', badge_key, ' ', COUNT(*), ' times')
			FROM {tally_member_badges} WHERE user_id BETWEEN ? AND ? GROUP BY user_id, badge_key HAVING COUNT(*) > 1`,
	},
}
