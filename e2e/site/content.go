package site

// Post is a post to create.
type Post struct {
	Author  int64  `json:"post_author"`
	Title   string `json:"post_title"`
	Content string `json:"post_content"`
	Slug    string `json:"post_name,omitempty"`   // it is served at /slug/
	Type    string `json:"post_type,omitempty"`   // default "post"
	Status  string `json:"post_status,omitempty"` // default "publish"
}

// AddPost creates a post through WordPress and returns its id. Its content is not filtered.
func (s *Site) AddPost(post Post) (id int64, err error) {
	err = s.PHP(&id, `
		kses_remove_filters();
		return wp_insert_post(wp_slash($args[0] + ['post_status' => 'publish']), true);`, post)
	return id, err
}

// AddComment creates a comment through WordPress and returns its id.
// Author 0 is a guest. status is "1" for approved, "0" for held, "spam" or "trash".
func (s *Site) AddComment(postID, author int64, status, text string) (id int64, err error) {
	err = s.PHP(&id, `
		[$post, $author, $status, $text] = $args;
		return wp_insert_comment(wp_slash([
			'comment_post_ID' => $post, 'user_id' => $author, 'comment_approved' => $status, 'comment_content' => $text,
			'comment_author' => get_userdata($author)->display_name ?? 'A guest',
		]));`, postID, author, status, text)
	return id, err
}
