package stats

import (
	"context"
	"slices"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// Reaction is what a visitor thinks of a post.
type Reaction string

// The reactions.
const (
	NoReaction Reaction = ""
	Like       Reaction = "like"
	Dislike    Reaction = "dislike"
)

// anonymizeRows is how many reactions a job or an erasure takes while it keeps visits waiting.
const anonymizeRows = 200

// ParseReaction reads "like" or "dislike".
func ParseReaction(text string) (Reaction, error) {
	reaction := Reaction(strings.ToLower(strings.TrimSpace(text)))
	if reaction != Like && reaction != Dislike {
		return NoReaction, wpdb.InvalidValue("reaction must be like or dislike. To clear it, send DELETE.")
	}
	return reaction, nil
}

func (r Reaction) counts() Counts {
	switch r {
	case Like:
		return Counts{Likes: 1}
	case Dislike:
		return Counts{Dislikes: 1}
	}
	return Counts{}
}

// reactionRow is a row of tally_reactions.
type reactionRow struct {
	postVisitor
	moment
	reaction Reaction
}

const reactionsWhere = `SELECT post_id, visitor, reaction, reacted_at, CAST(day AS CHAR)
	FROM {tally_reactions} FORCE INDEX (PRIMARY) WHERE `

func reactionRowFields(r *reactionRow) []any {
	return []any{&r.post, &r.visitor, &r.reaction, &r.at, &r.day}
}

func selectReactions(ctx context.Context, q wpdb.Querier, condition string, args ...any) ([]reactionRow, error) {
	return wpdb.Select(ctx, q, reactionRowFields, reactionsWhere+condition, args...)
}

// ownReactions is some visitors' reactions. It is read and written under the posts' locks.
type ownReactions struct {
	rows    map[postVisitor]reactionRow
	changed map[postVisitor]bool
}

func newOwnReactions() *ownReactions {
	return &ownReactions{rows: map[postVisitor]reactionRow{}, changed: map[postVisitor]bool{}}
}

// read adds the pairs' reactions. Without pairs it sends nothing.
func (own *ownReactions) read(ctx context.Context, tx *wpdb.Tx, pairs []postVisitor) error {
	if len(pairs) == 0 {
		return nil
	}
	rows, err := selectReactions(ctx, tx, "(post_id, visitor) IN (?)", pairRows(pairs))
	for _, row := range rows {
		own.rows[row.postVisitor] = row
	}
	return err
}

// get returns the reaction that is still the visitor's own.
func (own *ownReactions) get(p postVisitor, now time.Time) Reaction {
	row, found := own.rows[p]
	if !found || p.isGuest() && now.Sub(row.at) >= wp.GuestMemory {
		return NoReaction
	}
	return row.reaction
}

// set changes a visitor's reaction, and the totals with it.
func (own *ownReactions) set(locked *lockedTotals, p postVisitor, reaction Reaction, now moment) {
	current := own.get(p, now.at)
	if reaction == current {
		locked.tx.AwaitDisk()
		return
	}
	if previous := own.rows[p]; current != NoReaction {
		locked.add(p.post, previous.day, current.counts().negated())
	} else {
		locked.countAsAnonymous(p.post, previous.reaction) // A row that has expired, if any.
	}
	if reaction != NoReaction {
		locked.add(p.post, now.day, reaction.counts())
	}
	own.rows[p], own.changed[p] = reactionRow{p, now, reaction}, true
}

func (own *ownReactions) save(tx *wpdb.Tx) {
	var kept wpdb.Rows
	var cleared []postVisitor
	var changed []reactionRow
	for p := range own.changed {
		changed = append(changed, own.rows[p])
		if row := own.rows[p]; row.reaction == NoReaction {
			cleared = append(cleared, p)
		} else {
			kept.Add(p.post, []byte(p.visitor), string(row.reaction), row.at.Truncate(time.Second), row.day)
		}
	}
	deletePairs(tx, "{tally_reactions}", cleared)
	saveMemberLikes(tx, changed)
	noteCleared(tx, cleared)
	tx.Queue(`INSERT INTO {tally_reactions} (post_id, visitor, reaction, reacted_at, day) VALUES ?
		ON DUPLICATE KEY UPDATE reaction = VALUES(reaction), reacted_at = VALUES(reacted_at), day = VALUES(day)`, kept)
}

func deletePairs(tx *wpdb.Tx, table string, pairs []postVisitor) {
	if len(pairs) > 0 {
		// Written in full, because MariaDB may scan the whole table for a DELETE that lists rows.
		var args []any
		for _, p := range pairs {
			args = append(args, p.post, []byte(p.visitor))
		}
		anyOfThem := strings.Repeat(" OR post_id = ? AND visitor = ?", len(pairs))
		tx.Queue("DELETE FROM "+table+" WHERE FALSE"+anyOfThem, args...)
	}
}

// countAsAnonymous keeps a reaction in the totals although its row is going.
func (locked *lockedTotals) countAsAnonymous(post int64, reaction Reaction) {
	t := locked.edit(post)
	t.anonymous = t.anonymous.plus(reaction.counts())
}

// anonymize makes the reactions that meet a condition anonymous, a few at a time: their rows go and the totals stay.
func (s *Store) anonymize(ctx context.Context, condition string, args ...any) error {
	for after := (postVisitor{}); ; {
		found, err := selectReactions(ctx, s.db,
			condition+" AND (post_id > ? OR post_id = ? AND visitor > ?) ORDER BY post_id, visitor LIMIT ?",
			append(slices.Clip(args), after.post, after.post, []byte(after.visitor), anonymizeRows)...)
		if err != nil || len(found) == 0 {
			return err
		}
		posts, pairs := make([]int64, len(found)), make([]postVisitor, len(found))
		for i, row := range found {
			posts[i], pairs[i] = row.post, row.postVisitor
		}
		after = pairs[len(pairs)-1]
		err = s.change(ctx, posts, func(locked *lockedTotals) error {
			rows, err := selectReactions(ctx, locked.tx, condition+" AND (post_id, visitor) IN (?)",
				append(slices.Clip(args), pairRows(pairs))...)
			if err != nil {
				return err
			}
			anonymized := make([]postVisitor, len(rows))
			for i, row := range rows {
				locked.countAsAnonymous(row.post, row.reaction)
				anonymized[i] = row.postVisitor
			}
			deletePairs(locked.tx, "{tally_reactions}", anonymized)
			deletePairs(locked.tx, "{tally_member_likes}", slices.DeleteFunc(anonymized, postVisitor.isGuest))
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// noteCleared remembers that members cleared these reactions, because nothing else would show that they had one.
func noteCleared(tx *wpdb.Tx, pairs []postVisitor) {
	var rows wpdb.Rows
	for _, p := range pairs {
		if !p.isGuest() {
			rows.Add(p.post, []byte(p.visitor))
		}
	}
	tx.Queue(`INSERT INTO {tally_reactions_cleared} (post_id, visitor) VALUES ?
		ON DUPLICATE KEY UPDATE post_id = post_id`, rows)
}
