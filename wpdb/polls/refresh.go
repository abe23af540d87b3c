package polls

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/phpvalue"
)

const (
	mirrorPrefix = "_tally_poll_"
	// The job runs every minute by default. A post costs the server a look at each of its meta rows.
	repairBudget = 2_000
)

// mirrorWrites is the row that mirror writers lock and raise. It is not the poll's, so that waiting for one of
// WordPress's rows never holds up a vote.
var mirrorWrites = wpdb.Setting[int64]{Name: "polls.mirror_writes"}

func mirrorKeys(poll string) (stats, total string) {
	if poll != Difficulty {
		poll = mirrorPrefix + poll
	}
	return poll + "_stats", poll + "_total"
}

// refresh mirrors the tallies that changed since it last ran, then looks over posts for rows that other code edited,
// copied or doubled.
func (s *Store) refresh(ctx context.Context, run *wpdb.Run) error {
	polls, err := s.All(ctx)
	if err != nil {
		return err
	}
	for _, poll := range polls {
		// A full run covers every post below, and a dry one would count them twice.
		if poll.mirrored != poll.version && (!run.Full || !run.DryRun) {
			run.Try("poll "+poll.Key, func() error { return s.mirrorChanges(ctx, run, poll) })
		}
	}
	return run.Sweep(ctx, wpdb.Sweep{Name: "polls.mirrors", Over: wpdb.Posts, Budget: repairBudget}, func(chunk wpdb.Chunk) error {
		return s.mend(ctx, run, chunk.SQL("BETWEEN :first AND :last"))
	})
}

func (s *Store) mirrorChanges(ctx context.Context, run *wpdb.Run, poll Poll) error {
	for after := int64(0); ; {
		posts, err := wpdb.Column[int64](ctx, s.db,
			"SELECT post_id FROM {tally_poll_tallies} WHERE post_id > ? AND poll = ? AND version > ? ORDER BY post_id LIMIT ?",
			after, poll.Key, poll.mirrored, wpdb.ChunkRows)
		if err != nil {
			return err
		}
		if len(posts) == 0 {
			break
		}
		if err := s.mend(ctx, run, "IN "+wpdb.In(posts)); err != nil {
			return err
		}
		after = posts[len(posts)-1]
	}
	if run.DryRun || run.Err() != nil {
		return nil // After a failure the next run tries these posts again.
	}
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		_, err := tx.Exec(ctx, "UPDATE {tally_polls} SET mirrored = ? WHERE poll = ? AND mirrored = ?", poll.version, poll.Key, poll.mirrored)
		return err
	})
}

// mend rewrites the mirrors that are wrong among the posts whose id meets a condition. It looks first without a lock.
func (s *Store) mend(ctx context.Context, run *wpdb.Run, ids string) error {
	_, wrong, err := s.planMirrors(ctx, s.db, ids)
	if err != nil {
		return err
	}
	run.Apply(ctx, "post", wrong, func(posts []int64) error {
		if !run.DryRun {
			if err := s.db.Tx(ctx, func(tx *wpdb.Tx) error { return s.writeMirrors(ctx, tx, posts) }); err != nil {
				return err
			}
		}
		run.Count("posts' poll results mirrored", int64(len(posts)))
		return nil
	})
	return nil
}

func (s *Store) writeMirrors(ctx context.Context, tx *wpdb.Tx, posts []int64) error {
	return changeMeta(ctx, tx, func() (*wpdb.Meta, error) {
		meta, _, err := s.planMirrors(ctx, tx, "IN "+wpdb.In(posts))
		return meta, err
	})
}

// changeMeta saves what plan returns, which it calls under the mirror writers' lock.
func changeMeta(ctx context.Context, tx *wpdb.Tx, plan func() (*wpdb.Meta, error)) error {
	writes, err := mirrorWrites.Lock(ctx, tx)
	if err != nil {
		return err
	}
	meta, err := plan()
	if err != nil {
		return err
	}
	if err := meta.Save(ctx, tx); err != nil {
		return err
	}
	return mirrorWrites.Save(ctx, tx, writes+1)
}

// planMirrors returns the changes that make these posts' meta right, and the posts that they are about.
func (s *Store) planMirrors(ctx context.Context, q wpdb.Querier, ids string) (*wpdb.Meta, []int64, error) {
	wanted, err := s.wantedMirrors(ctx, q, ids)
	if err != nil {
		return nil, nil, err
	}
	// Selected by post and not by key, so the cost does not grow with the site. This also finds a deleted poll's rows.
	stats, total := mirrorKeys(Difficulty)
	present, err := wpdb.Select(ctx, q, func(m *mirror) []any { return []any{&m.post, &m.key} }, `
		SELECT DISTINCT post_id, meta_key FROM {postmeta} WHERE post_id `+ids+`
		AND (CAST(meta_key AS BINARY) IN (?, ?, ?) OR LEFT(CAST(meta_key AS BINARY), ?) = ?)`, stats, total, oldVotesKey, len(mirrorPrefix), mirrorPrefix)
	if err != nil {
		return nil, nil, err
	}
	posts, keys := map[int64]bool{}, map[string]bool{lineageKey: true}
	for _, m := range slices.AppendSeq(slices.Clone(present), maps.Keys(wanted)) {
		posts[m.post], keys[m.key] = true, true
	}
	delete(keys, oldVotesKey)
	meta, err := wpdb.PostMeta.Read(ctx, q, slices.Collect(maps.Keys(posts)), slices.Collect(maps.Keys(keys))...)
	if err != nil {
		return nil, nil, err
	}

	var wrong []int64
	for m, value := range wanted {
		if meta.Set(m.post, m.key, value) {
			wrong = append(wrong, m.post)
		}
	}
	for _, m := range present {
		_, isWanted := wanted[m]
		isMirror := strings.HasSuffix(m.key, "_stats") || strings.HasSuffix(m.key, "_total")
		if m.key == oldVotesKey && noteLineage(meta, m.post) || isMirror && !isWanted && meta.Delete(m.post, m.key) {
			wrong = append(wrong, m.post)
		}
	}
	return meta, wpdb.Sorted(wrong), nil
}

// mirror is one meta key of one post.
type mirror struct {
	post int64
	key  string
}

// wantedMirrors has nothing for a post without votes, or one that is gone.
func (s *Store) wantedMirrors(ctx context.Context, q wpdb.Querier, ids string) (map[mirror]string, error) {
	type row struct {
		post   int64
		poll   string
		counts Counts
	}
	rows, err := wpdb.Select(ctx, q, func(r *row) []any { return []any{&r.post, &r.poll, jsonColumn{&r.counts}} },
		"SELECT t.post_id, t.poll, t.counts FROM {tally_poll_tallies} t JOIN {posts} p ON p.ID = t.post_id WHERE t.post_id "+ids)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	polls, err := s.selectPolls(ctx, q, "")
	options := map[string][]Option{}
	for _, poll := range polls {
		options[poll.Key] = poll.Options
	}
	wanted := map[mirror]string{}
	for _, r := range rows {
		var stats phpvalue.Array
		var total int64
		for _, option := range options[r.poll] {
			stats, total = append(stats, phpvalue.Entry{Key: option.Key, Value: r.counts[option.Key]}), total+r.counts[option.Key]
		}
		if statsKey, totalKey := mirrorKeys(r.poll); total > 0 {
			wanted[mirror{r.post, statsKey}], wanted[mirror{r.post, totalKey}] = phpvalue.Encode(stats), strconv.FormatInt(total, 10)
		}
	}
	return wanted, err
}
