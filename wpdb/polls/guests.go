package polls

import (
	"context"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
)

// KeepGuests is how long after its last change a ballot stays its guest's. Then it becomes anonymous.
const KeepGuests = 365 * 24 * time.Hour

// Hash is a keyed hash of a browser's id or of an address. The zero Hash is none.
type Hash [16]byte

// Scan implements sql.Scanner.
func (h *Hash) Scan(source any) error {
	stored, _ := source.([]byte)
	copy(h[:], stored)
	return nil
}

// Caller is who votes or asks: a member, a guest, or a member in a browser that may have voted as a guest.
type Caller struct {
	UserID int64
	// Guest is the hash of the browser's id, or of the address of a guest who sent none.
	Guest Hash
	// Address is only needed for a guest's vote.
	Address Hash
}

// guestOnPost names a guest's ballot to read, and an address whose ballots to count. Either may be none.
type guestOnPost struct {
	post           int64
	guest, address Hash
}

type addressOnPost struct {
	post    int64
	address Hash
}

// queueGuests queues the reads of these guests' ballots and addresses. Call receive once they have been sent.
func (p *lockedPoll) queueGuests(tx *wpdb.Tx, key []byte, guests []guestOnPost) (receive func()) {
	if len(guests) == 0 {
		return func() {}
	}
	ids, addresses := map[int64][][]byte{}, map[int64][][]byte{}
	for i := range guests {
		g := &guests[i]
		ids[g.post], addresses[g.post] = append(ids[g.post], g.guest[:]), append(addresses[g.post], g.address[:])
	}
	idArgs, addressArgs := []any{key}, []any{key}
	for post := range ids {
		idArgs, addressArgs = append(idArgs, post, ids[post]), append(addressArgs, post, addresses[post])
	}
	anyOf := func(column string) string {
		return "WHERE poll = ? AND (FALSE" + strings.Repeat(" OR post_id = ? AND "+column+" IN (?)", len(ids)) + ")"
	}
	type ballotRow struct {
		voter
		vote
	}
	ballots := wpdb.QueueRead(tx, func(r *ballotRow) []any { return []any{&r.post, &r.guest, &r.address, &r.choice} },
		"SELECT post_id, guest, address, choice FROM {tally_poll_guests} FORCE INDEX (PRIMARY) "+anyOf("guest"),
		idArgs...)
	type addressRow struct {
		addressOnPost
		guests int
	}
	counts := wpdb.QueueRead(tx, func(r *addressRow) []any { return []any{&r.post, &r.address, &r.guests} },
		"SELECT post_id, address, COUNT(*) FROM {tally_poll_guests} FORCE INDEX (by_address) "+anyOf("address")+
			" GROUP BY post_id, address", addressArgs...)
	return func() {
		for _, r := range ballots.Rows() {
			p.votes[r.voter] = r.vote
		}
		p.guestsAt = make(map[addressOnPost]int, len(guests))
		for _, r := range counts.Rows() {
			p.guestsAt[r.addressOnPost] = r.guests
		}
	}
}

// castAsGuest keeps a ballot at the address from which it was first cast, so that moving frees no place there.
func (p *lockedPoll) castAsGuest(who voter, address Hash, next choice) error {
	last := p.votes[who]
	switch at := (addressOnPost{who.post, address}); {
	case next == withdrawn:
		p.removeGuest(who)
	case last.choice != withdrawn:
		p.cast(who, vote{choice: next, address: last.address})
	case p.guestsAt[at] >= p.poll.GuestsPerAddress:
		return errTooManyVoters
	default:
		p.guestsAt[at]++
		p.cast(who, vote{choice: next, address: address})
	}
	return nil
}

// removeGuest takes back a guest's ballot, if there is one.
func (p *lockedPoll) removeGuest(who voter) {
	if last, hasVoted := p.votes[who]; hasVoted {
		p.guestsAt[addressOnPost{who.post, last.address}]--
		p.cast(who, vote{})
		delete(p.votes, who)
	}
}

func (p *lockedPoll) saveGuests(tx *wpdb.Tx, voters []voter, at string) {
	var kept wpdb.Rows
	removed := map[int64][][]byte{}
	for i := range voters {
		who := &voters[i]
		if !who.isGuest() {
			continue
		}
		if v, isKept := p.votes[*who]; isKept {
			kept.Add(who.post, p.poll.Key, who.guest[:], v.address[:], string(v.choice), at)
		} else {
			removed[who.post] = append(removed[who.post], who.guest[:])
		}
	}
	for post, guests := range removed {
		tx.Queue("DELETE FROM {tally_poll_guests} WHERE post_id = ? AND poll = ? AND guest IN (?)",
			post, p.poll.Key, guests)
	}
	tx.Queue(`INSERT INTO {tally_poll_guests} (post_id, poll, guest, address, choice, at) VALUES ?
		ON DUPLICATE KEY UPDATE address = VALUES(address), choice = VALUES(choice), at = VALUES(at)`, kept)
}

// anonymizeOldGuests removes the hashes of ballots that are older than KeepGuests. The votes stay in the tallies.
func (s *Store) anonymizeOldGuests(ctx context.Context, run *feature.Run) error {
	const done = "guests' old ballots made anonymous"
	before := s.db.Now().Add(-KeepGuests)
	if run.DryRun {
		old, err := wpdb.Span{Table: "{tally_poll_guests}", Where: "at < ?", Args: []any{before}}.Count(ctx, s.db)
		run.Count(done, old)
		return err
	}
	for budget := pruneBudget; budget > 0 || run.Full; budget -= wpdb.ChunkRows {
		records, err := s.selectGuests(ctx, "WHERE v.at < ? ORDER BY v.at LIMIT ?", before, wpdb.ChunkRows)
		if err != nil || len(records) == 0 {
			return err
		}
		if err := s.anonymize(ctx, records); err != nil {
			return err
		}
		run.Count(done, int64(len(records)))
	}
	return nil
}
