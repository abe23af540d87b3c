package faults

import (
	"fmt"
	"strings"
)

// none is the choice that takes another back.
const none = ""

func (c *client) post() int64 { return 1 + c.random.Int64N(Posts) }

func (c *client) view() { c.viewAsGuest(c.post()) }

func (c *client) viewAsGuest(post int64) {
	c.viewAs(c.guest(), post)
	c.record.add(viewers, 1, post)
}

func (c *client) viewAs(who caller, post int64) {
	c.claim(View, who, fmt.Sprintf("POST /v1/posts/%d/views", post), "counted")
	c.record.add(views, 1, post)
}

// choice is something that a visitor can choose, change and take back.
type choice struct {
	fact    fact
	object  int64
	path    string
	options []string
	body    func(option string) any
}

func reactionBody(option string) any { return map[string]string{"reaction": option} }
func ballotBody(option string) any   { return map[string][]string{"options": strings.Split(option, ",")} }

func reactionTo(post int64) choice {
	path := fmt.Sprintf("/v1/posts/%d/reaction", post)
	return choice{reactions, post, path, []string{"like", "dislike"}, reactionBody}
}

func likeOf(comment int64) choice {
	path := fmt.Sprintf("/v1/comments/%d/reaction", comment)
	return choice{commentLikes, comment, path, []string{"like"}, reactionBody}
}

func ballotOfSeveral(f fact) choice {
	return choice{f, 0, "/v1/polls/several/vote", []string{"a", "a,b", "b,c", "a,b,c"}, ballotBody}
}

// change makes two changes in quick succession: on a cluster, the second may reach a node that has not applied the
// first. It calls each for every one, and returns what is chosen in the end.
func (c *client) change(kind Kind, what choice, who caller, name any, now string, each func(from, to string)) string {
	for range 2 {
		next := what.options[c.random.IntN(len(what.options))]
		if next == now {
			next = none
			c.write(kind, who, "DELETE "+what.path, nil)
		} else {
			c.write(kind, who, "PUT "+what.path, what.body(next))
			c.record.add(what.fact, 1, what.object, name, next)
		}
		if now != none {
			c.record.add(what.fact, -1, what.object, name, now)
		}
		each(now, next)
		now = next
	}
	return now
}

func (c *client) changeAsGuest(kind Kind, what choice, who caller) {
	c.change(kind, what, who, "guest", none, func(_, _ string) {})
}

// changeAsMember calls earn with 1 when a choice that earns is made, and with -1 when it is given up.
func (c *client) changeAsMember(kind Kind, what choice, earns func(string) bool, earn func(user, sign int64)) {
	user, who := c.member()
	slot := rowName(what.path, user)
	c.chosen[slot] = c.change(kind, what, who, user, c.chosen[slot], func(from, to string) {
		if earns(to) && !earns(from) {
			earn(user, 1)
		} else if earns(from) && !earns(to) {
			earn(user, -1)
		}
	})
}

func (c *client) reactAsGuest() { c.changeAsGuest(GuestReaction, reactionTo(c.post()), c.guest()) }

func (c *client) react() {
	post := c.post()
	c.reactTo(post, authorOf(post))
}

func (c *client) reactTo(post, author int64) {
	isLike := func(option string) bool { return option == "like" }
	c.changeAsMember(MemberReaction, reactionTo(post), isLike, func(user, sign int64) {
		if user != author {
			c.pay(author, gems, sign*likeGems)
		}
	})
}

func (c *client) likeComment() {
	like, guest := likeOf(c.post()), c.guest()
	if c.random.IntN(4) == 0 {
		c.changeAsMember(CommentLike, like, func(string) bool { return false }, nil)
	} else if c.changeAsGuest(CommentLike, like, guest); c.random.IntN(2) == 0 {
		c.write(CommentLike, guest, "PUT "+like.path, nil)
		c.record.add(commentLikes, 1, like.object, "guest", "like")
	}
}

func (c *client) vote() { c.voteOn(c.post()) }

func (c *client) voteOn(post int64) {
	path := fmt.Sprintf("/v1/posts/%d/polls/difficulty/vote", post)
	c.voteAsMember(Vote, choice{votes, post, path, []string{"easy", "mid", "hard"}, ballotBody})
}

func (c *client) chooseSeveral() { c.voteAsMember(SeveralChoices, ballotOfSeveral(votes)) }

func (c *client) voteAsMember(kind Kind, ballot choice) {
	c.changeAsMember(kind, ballot, func(option string) bool { return option != none },
		func(user, sign int64) { c.pay(user, gems, sign*voteGems) })
}

func (c *client) voteAsGuest() {
	guest := c.guest()
	guest.voter = c.key()
	c.changeAsGuest(GuestBallot, ballotOfSeveral(guestBallots), guest)
}

func (c *client) takeSerial()       { c.takeFrom(Serial, Counter) }
func (c *client) takeYearlySerial() { c.takeFrom(YearlySerial, "yearly") }

func (c *client) takeFrom(kind Kind, counter string) {
	guest := c.guest()
	guest.key = c.key()
	var issue struct{ Number int64 }
	c.decode(c.create(kind, guest, "POST /v1/counters/"+counter+"/issues", nil), &issue)
	c.record.add(serials, 1, counter, guest.key, issue.Number)
}
