package polls

import (
	"context"
	"math"
	"strconv"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// PostResult is one post's poll as an admin sees it.
type PostResult struct {
	PostID int64  `json:"post_id"`
	Title  string `json:"title"`
	// Status is the post's, or "deleted".
	Status string `json:"status"`
	Summary

	sum
}

// Page is some posts' results, and the cursor of the next ones.
type Page struct {
	Posts []PostResult `json:"posts"`
	Next  *string      `json:"next"`
}

// ByPost returns the posts that have votes, whatever their status, from the highest id down. cursor is 0 at first.
func (s *Store) ByPost(ctx context.Context, key string, cursor int64, limit int) (Page, error) {
	if cursor == 0 {
		cursor = math.MaxInt64
	}
	fields := func(r *PostResult) []any { return []any{&r.PostID, &r.Status, jsonColumn{&r.counts}, &r.extra} }
	posts, err := wpdb.Select(ctx, s.db, fields, `
		SELECT t.post_id, COALESCE(p.post_status, 'deleted'), t.counts, t.extra_choices
		FROM {tally_poll_tallies} t LEFT JOIN {posts} p ON p.ID = t.post_id
		WHERE t.post_id > 0 AND t.post_id < ? AND t.poll = ? AND JSON_LENGTH(t.counts) > 0
		ORDER BY t.post_id DESC LIMIT ?`, cursor, []byte(key), limit+1)
	if err != nil {
		return Page{}, err
	}
	ids := make([]int64, len(posts))
	for i, post := range posts {
		ids[i] = post.PostID
	}
	moved, err := s.identities.Recognize(ctx, wp.Post, ids)
	if err != nil {
		return Page{}, err
	}
	if moved {
		return s.ByPost(ctx, key, cursor, limit)
	}
	titles, err := s.db.PostTitles(ctx, ids)
	if err != nil {
		return Page{}, err
	}
	poll, err := s.readPoll(ctx, s.db, key)
	if err != nil {
		return Page{}, err
	}
	page := Page{Posts: posts[:min(len(posts), limit)]}
	for i, post := range page.Posts {
		page.Posts[i].Title, page.Posts[i].Summary = titles[post.PostID], poll.summarize(post.sum)
	}
	if len(posts) > limit {
		page.Next = new(strconv.FormatInt(posts[limit-1].PostID, 10))
	}
	return page, nil
}
