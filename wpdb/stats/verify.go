package stats

import (
	"wptally/wpdb"
	"wptally/wpdb/feature"
)

var dayRows = wpdb.Span{Table: "{tally_days}", ID: "post_id"}

// A difference in a post's meta is no violation: it awaits the next refresh. Numbers are written views/likes/dislikes.
var invariants = []feature.Invariant{
	{
		Name: "a post's views and reactions are the sum of its days",
		Over: totalsSpan,
		Violations: `
			SELECT CONCAT('post ', post_id, ' has ', total, ', and days that sum to ', summed) FROM (
				SELECT t.post_id, CONCAT_WS('/', t.views, t.likes, t.dislikes) AS total,
					CONCAT_WS('/', COALESCE(SUM(d.views), 0), COALESCE(SUM(d.likes), 0),
						COALESCE(SUM(d.dislikes), 0)) AS summed
				FROM {tally_stats} t LEFT JOIN {tally_days} d ON d.post_id = t.post_id
				WHERE t.post_id BETWEEN ? AND ? GROUP BY t.post_id, t.views, t.likes, t.dislikes
			) posts WHERE total <> summed`,
	},
	{
		Name: "a post's likes and dislikes are its visitors' choices and the anonymous ones",
		Over: totalsSpan,
		Violations: `
			SELECT CONCAT('post ', post_id, ' has ', total, ', and choices that make ', summed) FROM (
				SELECT t.post_id, CONCAT_WS('/', t.likes, t.dislikes) AS total, CONCAT_WS('/',
					t.anonymous_likes + COALESCE(SUM(r.reaction = 'like'), 0),
						t.anonymous_dislikes + COALESCE(SUM(r.reaction = 'dislike'), 0)) AS summed
				FROM {tally_stats} t LEFT JOIN {tally_reactions} r ON r.post_id = t.post_id
				WHERE t.post_id BETWEEN ? AND ?
				GROUP BY t.post_id, t.likes, t.dislikes, t.anonymous_likes, t.anonymous_dislikes
			) posts WHERE total <> summed`,
	},
	{
		Name: "no total of a post is negative",
		Over: totalsSpan,
		Violations: `
			SELECT CONCAT('post ', post_id) FROM {tally_stats}
			WHERE post_id BETWEEN ? AND ? AND LEAST(views, likes, dislikes, anonymous_likes, anonymous_dislikes) < 0`,
	},
	{
		Name: "a day belongs to a post's totals and is not negative",
		Over: dayRows,
		Violations: `
			SELECT CONCAT('post ', d.post_id, ' on ', d.day) FROM {tally_days} d
			LEFT JOIN {tally_stats} t ON t.post_id = d.post_id
			WHERE d.post_id BETWEEN ? AND ?
			AND (t.post_id IS NULL OR d.likes < 0 OR d.dislikes < 0 OR d.views < 0 AND d.day <> '` + undated + `')`,
	},
	{
		Name: "a visitor's choice is counted on its day",
		Over: allReactions,
		Violations: `
			SELECT CONCAT('post ', r.post_id, ' on ', r.day) FROM (
				SELECT post_id, day, SUM(reaction = 'like') AS likes, SUM(reaction = 'dislike') AS dislikes
				FROM {tally_reactions} WHERE post_id BETWEEN ? AND ? GROUP BY post_id, day
			) r LEFT JOIN {tally_days} d ON d.post_id = r.post_id AND d.day = r.day
			WHERE d.post_id IS NULL OR d.likes < r.likes OR d.dislikes < r.dislikes`,
	},
	{
		Name: "a member's like is on their list",
		Over: allReactions,
		Violations: `
			SELECT CONCAT('post ', r.post_id, ' and user ', CONV(HEX(r.visitor), 16, 10)) FROM {tally_reactions} r
			LEFT JOIN {tally_member_likes} l ON l.post_id = r.post_id AND l.visitor = r.visitor
			WHERE r.post_id BETWEEN ? AND ? AND LENGTH(r.visitor) = 8 AND r.reaction = 'like' AND l.post_id IS NULL`,
	},
	{
		Name: "a member's list has only their likes",
		Over: wpdb.Span{Table: "{tally_member_likes}", ID: "post_id"},
		Violations: `
			SELECT CONCAT('post ', l.post_id, ' and user ', CONV(HEX(l.visitor), 16, 10)) FROM {tally_member_likes} l
			LEFT JOIN {tally_reactions} r ON r.post_id = l.post_id AND r.visitor = l.visitor AND r.reaction = 'like'
			WHERE l.post_id BETWEEN ? AND ? AND r.post_id IS NULL`,
	},
	{
		Name: "the site's day is the sum of its posts'",
		Violations: `
			SELECT CAST(day AS CHAR) FROM (
				SELECT day, SUM(views) AS v, SUM(likes) AS l, SUM(dislikes) AS d
				FROM {tally_days} FORCE INDEX (PRIMARY) GROUP BY day
				UNION ALL SELECT day, -views, -likes, -dislikes FROM {tally_site_days}
			) parts GROUP BY day HAVING SUM(v) <> 0 OR SUM(l) <> 0 OR SUM(d) <> 0`,
	},
	{
		Name: "the all-time top lists overlook no post",
		Over: totalsSpan,
		Violations: `
			SELECT CONCAT('post ', t.post_id, ' has too low a bound') FROM {tally_stats} t
			LEFT JOIN {tally_bounds} v ON v.id = t.post_id AND v.list = 'views' AND v.period = 0
			LEFT JOIN {tally_bounds} l ON l.id = t.post_id AND l.list = 'likes' AND l.period = 0
			WHERE t.post_id BETWEEN ? AND ? AND (COALESCE(v.at_most, 0) < t.views OR COALESCE(l.at_most, 0) < t.likes)`,
	},
}
