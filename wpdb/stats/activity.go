package stats

import (
	"context"
	"encoding/binary"

	"wptally/wpdb"
	"wptally/wpdb/activity"
	"wptally/wpdb/wp"
)

var allReactions = wpdb.Span{Table: "{tally_reactions}", ID: "post_id"}

// ActivityRows is part of activity.Source.
func (s *Store) ActivityRows() wpdb.Span { return allReactions }

// EachActivity is part of activity.Source. It visits members' likes.
func (s *Store) EachActivity(ctx context.Context, chunk wpdb.Chunk, visit func([]activity.Activity) error) error {
	type row struct {
		activity.Activity
		visitor []byte
	}
	fields := func(r *row) []any { return []any{&r.PostID, &r.visitor, &r.AuthorID, &r.At} }
	for afterPost, afterVisitor := chunk.First, []byte{}; ; {
		rows, err := wpdb.Select(ctx, s.db, fields, `
			SELECT r.post_id, r.visitor, p.post_author, r.reacted_at
			FROM {tally_reactions} r FORCE INDEX (PRIMARY) STRAIGHT_JOIN {posts} p ON p.ID = r.post_id
			WHERE (r.post_id > ? OR r.post_id = ? AND r.visitor > ?) AND r.post_id <= ?
			AND r.reaction = 'like' AND LENGTH(r.visitor) <> ? ORDER BY r.post_id, r.visitor LIMIT ?`,
			afterPost, afterPost, afterVisitor, chunk.Last, wp.GuestKeyBytes, wpdb.ChunkRows)
		if err != nil || len(rows) == 0 {
			return err
		}
		likes := make([]activity.Activity, len(rows))
		for i, r := range rows {
			r.Kind, r.IsGiven, r.UserID = activity.Like, true, int64(binary.BigEndian.Uint64(r.visitor))
			likes[i] = r.Activity
			afterPost, afterVisitor = r.PostID, r.visitor
		}
		if err := visit(likes); err != nil {
			return err
		}
	}
}

// logLike logs that a member's reaction is about to become a like, or to stop being one.
func (b *visitBatch) logLike(v visit, now moment) {
	isLiked := v.reaction == Like
	if v.userID != 0 && isLiked != (b.reactions.get(v.postVisitor, now.at) == Like) {
		b.log.Add(activity.Activity{
			Kind: activity.Like, PostID: v.post, UserID: v.userID, AuthorID: b.authors[v.post],
			IsGiven: isLiked, At: now.at,
		})
	}
}
