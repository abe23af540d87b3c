package stats

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// maxLikesRead is about how many likes one page looks at, when it has to skip posts that the site no longer shows.
const maxLikesRead = 1000

// LikedPost is a post that a member likes.
type LikedPost struct {
	PostID int64 `json:"post_id"`
	wp.Link
	At time.Time `json:"at"`
}

// LikesCursor is a like's place in a member's list.
type LikesCursor struct {
	at   time.Time
	post int64
}

// ParseLikesCursor reads the `next` of the page before. Nothing means the first page.
func ParseLikesCursor(text string) (cursor LikesCursor, ok bool) {
	top := LikesCursor{time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), math.MaxInt64}
	if text == "" {
		return top, true
	}
	microsText, postText, _ := strings.Cut(text, "_")
	micros, microsErr := strconv.ParseInt(microsText, 10, 64)
	post, postErr := strconv.ParseInt(postText, 10, 64)
	at := time.UnixMicro(micros).UTC()
	return LikesCursor{at, post}, microsErr == nil && postErr == nil && at.Year() > 0 && at.Before(top.at)
}

func (c LikesCursor) String() string { return fmt.Sprintf("%d_%d", c.at.UnixMicro(), c.post) }

// Likes returns a page of the posts that a member likes and that the site shows, the latest like first. next is nil
// on the last page. An earlier page is short only after maxLikesRead likes.
func (s *Store) Likes(
	ctx context.Context, userID int64, after LikesCursor, limit int,
) (page []LikedPost, next *string, err error) {
	member := wp.Visitor{UserID: userID}.Key()
	var shown []LikesCursor
	for read, size := 0, limit+1; len(shown) <= limit; read, size = read+size, min(2*size, maxLikesRead/4) {
		if read >= maxLikesRead {
			next = new(after.String())
			break
		}
		likes, err := wpdb.Select(ctx, s.db, func(c *LikesCursor) []any { return []any{&c.at, &c.post} }, `
			SELECT liked_at, post_id FROM {tally_member_likes} FORCE INDEX (by_member)
			WHERE visitor = ? AND (liked_at < ? OR liked_at = ? AND post_id < ?)
			ORDER BY liked_at DESC, post_id DESC LIMIT ?`, member, after.at, after.at, after.post, size)
		if err != nil {
			return nil, nil, err
		}
		kept, err := s.likesOfShownPosts(ctx, member, likes)
		if err != nil {
			return nil, nil, err
		}
		shown = append(shown, kept...)
		if len(likes) < size {
			break
		}
		after = likes[size-1]
	}
	if len(shown) > limit {
		shown, next = shown[:limit], new(shown[limit-1].String())
	}
	links, err := s.db.Links(ctx, postsOfLikes(shown))
	page = make([]LikedPost, len(shown))
	for i, like := range shown {
		page[i] = LikedPost{like.post, links[like.post], like.at.Truncate(time.Second)}
	}
	return page, next, err
}

func (s *Store) likesOfShownPosts(ctx context.Context, member []byte, likes []LikesCursor) ([]LikesCursor, error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	posts := postsOfLikes(likes)
	// A new post under an old id loses the old likes here, so they are read again.
	if _, err := s.identities.Recognize(ctx, wp.Post, posts); err != nil {
		return nil, err
	}
	posts, err = wpdb.Column[int64](ctx, s.db, `
		SELECT p.ID FROM {tally_member_likes} l FORCE INDEX (PRIMARY) STRAIGHT_JOIN {posts} p ON p.ID = l.post_id
		WHERE `+ofVisitor+" AND "+wp.PostIsPublic, posts, member, site.PostTypes)
	if err != nil {
		return nil, err
	}
	posts, err = site.ShownPosts(ctx, s.db, posts)
	isHidden := func(like LikesCursor) bool { return !slices.Contains(posts, like.post) }
	return slices.DeleteFunc(slices.Clone(likes), isHidden), err
}

func postsOfLikes(likes []LikesCursor) []int64 {
	posts := make([]int64, len(likes))
	for i, like := range likes {
		posts[i] = like.post
	}
	return posts
}

// MemberTotals is Totals with a member's own reactions. Those are current, and so are the totals that include them.
func (s *Store) MemberTotals(ctx context.Context, posts []int64, userID int64) ([]VisitorTotals, error) {
	totals, err := s.Totals(ctx, posts)
	if err != nil {
		return nil, err
	}
	fields := func(t *VisitorTotals) []any { return append(totalsFields(&t.Totals), &t.MyReaction) }
	reacted, err := wpdb.Select(ctx, s.db, fields, `
		SELECT t.post_id, t.views, t.likes, t.dislikes, r.reaction
		FROM {tally_reactions} r STRAIGHT_JOIN {tally_stats} t ON t.post_id = r.post_id
		WHERE r.post_id IN (?) AND r.visitor = ?`, posts, wp.Visitor{UserID: userID}.Key())
	own := make([]VisitorTotals, len(totals))
	for i, t := range totals {
		own[i].Totals = t
		if at := slices.IndexFunc(reacted, func(r VisitorTotals) bool { return r.PostID == t.PostID }); at >= 0 {
			own[i] = reacted[at]
		}
	}
	return own, err
}

// saveMemberLikes keeps tally_member_likes in step with these changed reactions. For guests it queues nothing.
func saveMemberLikes(tx *wpdb.Tx, changed []reactionRow) {
	var liked wpdb.Rows
	var others []postVisitor
	for _, r := range changed {
		switch {
		case r.isGuest():
		case r.reaction == Like:
			liked.Add(r.post, []byte(r.visitor), r.at.Truncate(time.Microsecond))
		default:
			others = append(others, r.postVisitor)
		}
	}
	deletePairs(tx, "{tally_member_likes}", others)
	tx.Queue(`INSERT INTO {tally_member_likes} (post_id, visitor, liked_at) VALUES ?
		ON DUPLICATE KEY UPDATE liked_at = VALUES(liked_at)`, liked)
}
