package faults

// ownPost returns a post that no other client knows, and that has a comment of the same id. The first call makes it.
func (c *client) ownPost() (post, author int64) {
	post, author = int64(1+c.number)*idsEach, c.firstOwnMember()
	if !c.hasOwnPost {
		c.hasOwnPost = true
		c.publishAs(post, author, "publish")
		c.pay(author, builtIn, postPoints)
		c.asWordPress("INSERT IGNORE INTO ~comments (comment_ID, comment_post_ID) VALUES (?, ?)", post, post)
		c.voteOn(post) // A post's first vote conflicts with the poll's other votes.
	}
	return post, author
}

func (c *client) visitOwnPost() {
	post, author := c.ownPost()
	for range 8 {
		c.viewAsGuest(post)
	}
	c.changeAsGuest(GuestReaction, reactionTo(post), c.guest())
	c.changeAsGuest(CommentLike, likeOf(post), c.guest())
	c.reactTo(post, author)
	c.voteOn(post)
}

func (c *client) rewardOwnMember() {
	_, author := c.ownPost()
	c.adjustBy(author, builtIn, 1)
	c.giveBadge()
}
