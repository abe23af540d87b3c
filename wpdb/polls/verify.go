package polls

import (
	"fmt"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/feature"
)

// eachOption joins a row o for each option of the poll p.
var eachOption = func() string {
	places := make([]string, MaxImportedOptions)
	for i := range places {
		places[i] = fmt.Sprintf("SELECT %d AS n, '$[%[1]d].key' AS place", i)
	}
	return " LEFT JOIN (" + strings.Join(places, " UNION ALL ") + ") o ON o.n < JSON_LENGTH(p.options) "
}()

// keyOfOption is binary, or the server would reuse a subquery's answer for "easy" as that for "Easy".
const keyOfOption = "CAST(LEFT(JSON_UNQUOTE(JSON_EXTRACT(p.options, o.place)), 32) AS BINARY)"

// countIn is the number that a counts column has under a JSON path.
func countIn(column, path string) string {
	return "COALESCE(CAST(JSON_UNQUOTE(JSON_EXTRACT(" + column + ", " + path + ")) AS SIGNED), 0)"
}

const pathOfOption = "CAST(CONCAT('$.', JSON_EXTRACT(p.options, o.place)) AS CHAR(40)) COLLATE utf8mb4_bin"

// extraOfBallot is choice.extra for the ballot v.
const extraOfBallot = "(LENGTH(v.choice) - LENGTH(REPLACE(v.choice, ',', '')))"

// overBallots sums an expression over the members' and guests' ballots v of the tally t.
func overBallots(expression string) string {
	const of = " v WHERE v.post_id = t.post_id AND v.poll = t.poll)"
	sum := "(SELECT COALESCE(SUM(" + expression + "), 0) FROM "
	return "(" + sum + "{tally_poll_votes}" + of + " + " + sum + "{tally_poll_guests}" + of + ")"
}

// sumOfPoll sums an expression over the rows t that a table has for the poll of the row o.
func sumOfPoll(expression, table string) string {
	return "(SELECT COALESCE(SUM(" + expression + "), 0) FROM " + table + " t WHERE t.poll = o.poll)"
}

// part is the rows t of posts, or the site-wide ones. No span of posts reaches those, so they are taken by poll.
type part struct {
	suffix, inChunk        string
	tallies, votes, guests wpdb.Span
}

var (
	onPosts  = part{"", "t.post_id BETWEEN ? AND ?", tallyRows, voteRows, guestRows}
	siteWide = part{
		" (site-wide)", "t.post_id = 0 AND t.poll IN (SELECT poll FROM {tally_polls} WHERE id BETWEEN ? AND ?)",
		pollRows, pollRows, pollRows,
	}
)

func (in part) invariants() []feature.Invariant {
	return []feature.Invariant{
		{
			Name: "a poll's tally is its votes plus the anonymous ones" + in.suffix,
			Over: in.tallies,
			Violations: `
				SELECT CONCAT('post ', post_id, ' shows ', shown, ' for ', poll, '/', choice, ', with ', votes,
					' votes and ', anonymous, ' anonymous') FROM (
					SELECT t.*, ` + overBallots("FIND_IN_SET(t.choice, v.choice) > 0") + ` AS votes FROM (
						SELECT DISTINCT t.post_id, t.poll, ` + keyOfOption + ` AS choice,
							` + countIn("t.counts", pathOfOption) + ` AS shown,
							` + countIn("t.anonymous", pathOfOption) + ` AS anonymous
						FROM {tally_poll_tallies} t JOIN {tally_polls} p ON p.poll = t.poll` + eachOption + `
						WHERE ` + in.inChunk + `
					) t
				) tallies WHERE shown <> votes + anonymous OR anonymous < 0`,
		},
		{
			Name: "a tally's voters are its ballots plus the anonymous ones" + in.suffix,
			Over: in.tallies,
			Violations: `
				SELECT CONCAT('post ', t.post_id, ' has a wrong number of voters for ', t.poll)
				FROM {tally_poll_tallies} t WHERE ` + in.inChunk + ` AND (t.anonymous_extra_choices < 0
					OR t.extra_choices <> t.anonymous_extra_choices + ` + overBallots(extraOfBallot) + `)`,
		},
		{
			// A count under a post in a site-wide poll, or the reverse, is something else too.
			Name: "a tally counts only its poll's options" + in.suffix,
			Over: in.tallies,
			Violations: `
				SELECT CONCAT('post ', t.post_id, ' has a tally for ', t.poll, ' that names something else')
				FROM {tally_poll_tallies} t LEFT JOIN {tally_polls} p ON p.poll = t.poll` + eachOption + `
				WHERE ` + in.inChunk + ` GROUP BY t.post_id, t.poll
				HAVING COUNT(o.n) = 0 OR MAX(JSON_LENGTH(t.counts)) <>
					SUM(` + countIn("t.counts", pathOfOption) + ` <> 0 AND (p.scope = 'site') = (t.post_id = 0))`,
		},
		in.ballotsHaveOptions("a vote", "{tally_poll_votes}", in.votes),
		in.ballotsHaveOptions("a guest's vote", "{tally_poll_guests}", in.guests),
	}
}

func (in part) ballotsHaveOptions(what, table string, over wpdb.Span) feature.Invariant {
	return feature.Invariant{
		Name: what + " has its tally, and is for one of its poll's options" + in.suffix,
		Over: over,
		Violations: `
			SELECT CONCAT('post ', v.post_id, ' has ', v.votes, ' votes for ', v.poll, '/', v.choice,
				IF(COUNT(t.poll) = 0, ' and no tally', ', which is no option')) FROM (
				SELECT post_id, poll, choice, COUNT(*) AS votes FROM ` + table + ` t
				WHERE ` + in.inChunk + ` AND choice <> '' GROUP BY post_id, poll, choice
			) v
			LEFT JOIN {tally_poll_tallies} t ON t.post_id = v.post_id AND t.poll = v.poll
			LEFT JOIN {tally_polls} p ON p.poll = v.poll` + eachOption + `
				AND FIND_IN_SET(` + keyOfOption + `, v.choice)
			GROUP BY v.post_id, v.poll, v.choice, v.votes
			HAVING COUNT(t.poll) = 0 OR COUNT(o.n) <> 1 + ` + extraOfBallot,
	}
}

// A difference in a mirror is no violation: it awaits the next refresh.
var invariants = slices.Concat(onPosts.invariants(), siteWide.invariants(), []feature.Invariant{
	{
		Name: "a poll's totals are the sum of its tallies",
		Over: pollRows,
		Violations: `
			SELECT CONCAT(poll, '/', choice, ' has ', total, ', and tallies that sum to ', tallied) FROM (
				SELECT o.*, ` + sumOfPoll(countIn("t.counts", "o.path"), "{tally_poll_totals}") + ` AS total,
					` + sumOfPoll(countIn("t.counts", "o.path"), "{tally_poll_tallies}") + ` AS tallied FROM (
					SELECT DISTINCT p.poll, ` + keyOfOption + ` AS choice, ` + pathOfOption + ` AS path
					FROM {tally_polls} p` + eachOption + ` WHERE p.id BETWEEN ? AND ?
				) o
			) totals WHERE total <> tallied`,
	},
	{
		Name: "a poll's voters are the sum of its tallies' voters",
		Over: pollRows,
		Violations: `
			SELECT CONCAT(o.poll, ' has a wrong number of voters') FROM {tally_polls} o WHERE o.id BETWEEN ? AND ?
			AND ` + sumOfPoll("t.extra_choices", "{tally_poll_totals}") + ` <>
				` + sumOfPoll("t.extra_choices", "{tally_poll_tallies}"),
	},
	{
		Name: "a site-wide tally has its poll",
		Violations: `
			SELECT CONCAT('there is a tally for ', t.poll, ', which is no poll') FROM {tally_poll_tallies} t
			LEFT JOIN {tally_polls} p ON p.poll = t.poll WHERE t.post_id = 0 AND p.poll IS NULL`,
	},
})
