package polls

import (
	"context"
	"maps"
	"slices"
	"time"

	"wptally/wpdb"
)

// save queues what changed, and nothing if nothing did.
func (p *lockedPoll) save(ctx context.Context, tx *wpdb.Tx) error {
	if len(p.changedPosts) == 0 {
		return nil
	}
	var tallies wpdb.Rows
	addsRow := !p.totals.isStored
	for _, post := range slices.Sorted(maps.Keys(p.changedPosts)) {
		t := p.tallies[post]
		tallies.Add(post, p.poll.Key, jsonText(t.counts), t.extra, jsonText(t.anonymous.counts), t.anonymous.extra, 1)
		addsRow = addsRow || !t.isStored
	}
	if addsRow {
		// A row that is absent cannot be locked, so the poll's row has to show a cluster the conflict.
		tx.Queue("UPDATE {tally_polls} SET version = version + 1 WHERE poll = ?", p.poll.Key)
	}
	tx.Queue(`INSERT INTO {tally_poll_tallies}
		(post_id, poll, counts, extra_choices, anonymous, anonymous_extra_choices, version) VALUES ?
		ON DUPLICATE KEY UPDATE counts = VALUES(counts), extra_choices = VALUES(extra_choices),
		anonymous = VALUES(anonymous), anonymous_extra_choices = VALUES(anonymous_extra_choices),
		version = version + 1, unmirrored = TRUE`, tallies)
	p.totals.queueSave(tx, p.poll.Key)
	for voters := range slices.Chunk(slices.Collect(maps.Keys(p.changedVotes)), wpdb.ChunkRows) {
		at := tx.Now().UTC().Format(time.DateTime)
		p.saveVotes(tx, voters, at)
		p.saveGuests(tx, voters, at)
		// One post can inherit more votes than fit in a round trip.
		if len(voters) == wpdb.ChunkRows {
			if err := tx.Send(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *lockedPoll) saveVotes(tx *wpdb.Tx, voters []voter, at string) {
	var kept wpdb.Rows
	anonymized := map[int64][]int64{}
	for _, who := range voters {
		if who.isGuest() {
			continue
		}
		if v, isKept := p.votes[who]; isKept {
			kept.Add(who.post, p.poll.Key, who.user, string(v.choice), v.inherited, at)
		} else {
			anonymized[who.post] = append(anonymized[who.post], who.user)
		}
	}
	for post, users := range anonymized {
		tx.Queue("DELETE FROM {tally_poll_votes} WHERE post_id = ? AND poll = ? AND user_id IN (?)",
			post, p.poll.Key, users)
	}
	tx.Queue(`INSERT INTO {tally_poll_votes} (post_id, poll, user_id, choice, inherited, at) VALUES ?
		ON DUPLICATE KEY UPDATE choice = VALUES(choice), inherited = VALUES(inherited), at = VALUES(at)`, kept)
}
