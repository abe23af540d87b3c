package points

import "wptally/wpdb"

var ledgerRows = wpdb.Span{Table: "{tally_ledger}", ID: "id"}

// A difference in community_points or a marker is no breach: it awaits the next refresh.
var invariants = []wpdb.Invariant{
	{
		Name: "a balance is the sum of its entries",
		Over: accountRows,
		Breaches: `
			SELECT CONCAT('user ', a.user_id, ' has ', a.balance, ', and entries that sum to ', COALESCE(SUM(l.delta), 0))
			FROM {tally_accounts} a LEFT JOIN {tally_ledger} l ON l.user_id = a.user_id
			WHERE a.user_id BETWEEN :first AND :last GROUP BY a.user_id, a.balance HAVING a.balance <> COALESCE(SUM(l.delta), 0)`,
	},
	{
		Name: "each entry carries on from the member's last",
		Over: wpdb.Span{Table: "{tally_ledger}", ID: "user_id"},
		Breaches: `
			SELECT CONCAT('entry ', id, ' of user ', user_id, ' says ', balance, ', not ', expected) FROM (
				SELECT id, user_id, balance, delta + COALESCE(LAG(balance) OVER (PARTITION BY user_id ORDER BY id), 0) AS expected
				FROM {tally_ledger} WHERE user_id BETWEEN :first AND :last
			) entries WHERE balance <> expected`,
	},
	{
		Name: "an entry has its account and its subject",
		Over: ledgerRows,
		Breaches: `
			SELECT CONCAT('entry ', l.id, ' of user ', l.user_id, IF(a.user_id IS NULL, ' has no account', ' is for nothing that the user holds'))
			FROM {tally_ledger} l
			LEFT JOIN {tally_accounts} a ON a.user_id = l.user_id
			LEFT JOIN {tally_subjects} s ON s.object = l.object AND s.object_id = l.object_id AND s.user_id = l.user_id
			WHERE l.id BETWEEN :first AND :last
			AND (a.user_id IS NULL OR (l.kind IN ('credit', 'reversal', 'restoration') AND s.object_id IS NULL))`,
	},
	paidOnce(Post),
	paidOnce(Comment),
}

// paidOnce holds a subject's entries against its record. What the old code paid has no credit of ours, so its entries
// sum to less by its amount.
func paidOnce(object Object) wpdb.Invariant {
	return wpdb.Invariant{
		Name: "a " + string(object) + " is credited once, and reversed and restored by that amount",
		Over: object.records(),
		Breaches: object.sql(`
			SELECT CONCAT($object, ' ', object_id, ' is ', state, ' at ', amount, ', with ', credits, ' credits and entries that sum to ', net) FROM (
				SELECT s.object_id, s.state, s.amount, s.inherited, COALESCE(SUM(l.delta), 0) AS net, COALESCE(SUM(l.kind = 'credit'), 0) AS credits,
					COALESCE(SUM(l.delta <> IF(l.kind = 'reversal', -s.amount, s.amount)), 0) AS mispriced
				FROM {tally_subjects} s LEFT JOIN {tally_ledger} l ON l.object_id = s.object_id AND l.object = s.object
				WHERE s.object = $object AND s.object_id BETWEEN :first AND :last GROUP BY s.object_id, s.state, s.amount, s.inherited
			) subjects
			WHERE state = 'open' OR mispriced > 0 OR credits <> (amount > 0 AND NOT inherited)
			OR net <> amount * ((state IN ('paid', 'kept')) - inherited)`),
	}
}
