package wpdb

import "context"

// ErrPostNotFound refuses a post that is missing, not published, or not of an enabled type.
var ErrPostNotFound = Refuse(NotFound, "post_not_found", "There is no published post with this id, or its type is not enabled.")

// PublicPost returns the condition under which the {posts} row with this alias has views, likes and polls.
func (s *Site) PublicPost(alias string) string {
	types := "NULL"
	for _, name := range s.PostTypes {
		if postTypeName.MatchString(name) { // Nothing that needs escaping gets through.
			types += ",'" + name + "'"
		}
	}
	return "(" + alias + ".post_status = 'publish' AND " + alias + ".post_type IN (" + types + "))"
}

// PublicPosts returns the author of each of these posts that is published and of an enabled type.
func (s *Site) PublicPosts(ctx context.Context, q Querier, ids []int64) (authors map[int64]int64, err error) {
	posts, err := Select(ctx, q, authoredFields, s.selectPublic(ids))
	authors = make(map[int64]int64, len(posts))
	for _, post := range posts {
		authors[post.id] = post.author
	}
	return authors, err
}

// QueuePublicPosts is PublicPosts as a queued read, which fills the map when it is sent.
func (s *Site) QueuePublicPosts(tx *Tx, ids []int64) (authors map[int64]int64) {
	authors = make(map[int64]int64, len(ids))
	QueueSelect(tx, authoredFields, func(post authored) { authors[post.id] = post.author }, s.selectPublic(ids))
	return authors
}

type authored struct{ id, author int64 }

func authoredFields(post *authored) []any { return []any{&post.id, &post.author} }

// The server would otherwise weigh the other indexes by probing them for each id.
func (s *Site) selectPublic(ids []int64) string {
	return "SELECT p.ID, p.post_author FROM {posts} p FORCE INDEX (PRIMARY) WHERE p.ID IN " + In(ids) + " AND " + s.PublicPost("p")
}
