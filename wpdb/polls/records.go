package polls

import (
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// record is a member's or a guest's stored ballot.
type record struct {
	voter
	poll      string
	choice    choice
	inherited bool
	at        time.Time
}

// walk visits some of the records, a bounded number of rows at a time.
type walk func(ctx context.Context, visit func([]record) error) error

// where leaves out the records that are not wanted.
func (each walk) where(isWanted func(record) bool) walk {
	return func(ctx context.Context, visit func([]record) error) error {
		return each(ctx, func(records []record) error {
			return visit(slices.DeleteFunc(slices.Clone(records), func(r record) bool { return !isWanted(r) }))
		})
	}
}

func (s *Store) selectRecords(ctx context.Context, source string, args ...any) ([]record, error) {
	fields := func(r *record) []any { return []any{&r.post, &r.poll, &r.user, &r.choice, &r.inherited, &r.at} }
	return wpdb.Select(ctx, s.db, fields,
		"SELECT v.post_id, v.poll, v.user_id, v.choice, v.inherited, v.at FROM "+source, args...)
}

func (s *Store) selectGuests(ctx context.Context, ending string, args ...any) ([]record, error) {
	fields := func(r *record) []any { return []any{&r.post, &r.poll, &r.guest, &r.choice, &r.at} }
	return wpdb.Select(ctx, s.db, fields,
		"SELECT v.post_id, v.poll, v.guest, v.choice, v.at FROM {tally_poll_guests} v "+ending, args...)
}

// eachVoteWhere visits members' ballots, then guests'. It pages by the whole key, because one post can have any number.
func (s *Store) eachVoteWhere(condition string, args ...any) walk {
	after := func(column string) string {
		return "WHERE " + condition + " AND (v.post_id > ? OR v.post_id = ? AND (v.poll > ? OR v.poll = ? AND " +
			column + " > ?)) ORDER BY v.post_id, v.poll, " + column + " LIMIT ?"
	}
	argsAfter := func(last record, id any) []any {
		return slices.Concat(args, []any{last.post, last.post, last.poll, last.poll, id, wpdb.ChunkRows})
	}
	return func(ctx context.Context, visit func([]record) error) error {
		if err := s.recognizeVotes(ctx); err != nil {
			return err
		}
		err := eachPage(visit, func(last record) ([]record, error) {
			return s.selectRecords(ctx, "{tally_poll_votes} v "+after("v.user_id"), argsAfter(last, last.user)...)
		})
		if err != nil {
			return err
		}
		return eachPage(visit, func(last record) ([]record, error) {
			return s.selectGuests(ctx, after("v.guest"), argsAfter(last, last.guest[:])...)
		})
	}
}

func eachPage(visit func([]record) error, pageAfter func(last record) ([]record, error)) error {
	for last := (record{}); ; {
		records, err := pageAfter(last)
		if err != nil || len(records) == 0 {
			return err
		}
		if err := visit(records); err != nil {
			return err
		}
		last = records[len(records)-1]
	}
}

// recognizeVotes moves the votes whose post's or voter's id has passed to a newcomer.
func (s *Store) recognizeVotes(ctx context.Context) error {
	return s.eachChunkOfTallies(ctx, func(chunk wpdb.Chunk) error {
		for kind, query := range map[wp.Kind]string{
			wp.Post: "SELECT DISTINCT post_id FROM {tally_poll_tallies} WHERE post_id BETWEEN ? AND ? AND post_id > 0",
			wp.User: "SELECT DISTINCT user_id FROM {tally_poll_votes} WHERE post_id BETWEEN ? AND ?",
		} {
			ids, err := wpdb.Column[int64](ctx, s.db, query, chunk.First, chunk.Last)
			if err != nil {
				return err
			}
			if _, err := s.identities.Recognize(ctx, kind, ids); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachChunkOfTallies visits the site-wide tallies, and then those of posts.
func (s *Store) eachChunkOfTallies(ctx context.Context, visit func(wpdb.Chunk) error) error {
	if err := visit(wpdb.Chunk{First: SiteWide, Last: SiteWide}); err != nil {
		return err
	}
	return tallyRows.Each(ctx, s.db, visit)
}

// eachVoteOf probes each tally for the member. An index by member would speed this rare search, and slow every vote.
func (s *Store) eachVoteOf(userID int64) walk {
	return func(ctx context.Context, visit func([]record) error) error {
		return s.eachChunkOfTallies(ctx, func(chunk wpdb.Chunk) error {
			records, err := s.selectRecords(ctx, `{tally_poll_tallies} t
				STRAIGHT_JOIN {tally_poll_votes} v ON v.post_id = t.post_id AND v.poll = t.poll AND v.user_id = ?
				WHERE t.post_id BETWEEN ? AND ? ORDER BY t.post_id, t.poll`, userID, chunk.First, chunk.Last)
			if err != nil || len(records) == 0 {
				return err
			}
			return visit(records)
		})
	}
}
