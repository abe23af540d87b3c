package faults

// Kind is a kind of write.
type Kind string

// The kinds.
const (
	View           Kind = "views"
	GuestReaction  Kind = "guests' likes and dislikes"
	MemberReaction Kind = "members' likes and dislikes, which earn"
	CommentLike    Kind = "likes of comments"
	Vote           Kind = "members' votes, which earn"
	SeveralChoices Kind = "members' ballots with several choices"
	GuestBallot    Kind = "guests' ballots"
	Serial         Kind = "serials"
	YearlySerial   Kind = "yearly serials"
	Webhook        Kind = "webhooks of posts and comments"
	Adjustment     Kind = "adjustments, in two point types"
	QueuedAward    Kind = "awards that PHP queues"
	Bulk           Kind = "bulk adjustments, by file and by role"
	Tip            Kind = "tips"
	Unlock         Kind = "unlocks"
	Refund         Kind = "refunds"
	Badge          Kind = "badges given and taken by hand"
	SignUp         Kind = "WeChat sign-ups"
	CheckIn        Kind = "check-ins"
	Erasure        Kind = "erasures"
	Definition     Kind = "polls and counters made and changed"
)

// Kinds lists them.
var Kinds = []Kind{
	View, GuestReaction, MemberReaction, CommentLike, Vote, SeveralChoices, GuestBallot, Serial, YearlySerial, Webhook,
	Adjustment, QueuedAward, Bulk, Tip, Unlock, Refund, Badge, SignUp, CheckIn, Erasure, Definition,
}

// A story is a few writes that belong together, such as a purchase and its refund.
type story struct {
	tell  func(*client)
	times int
}

// Mix is the stories that a load tells, in this order and then again.
type Mix []story

var (
	// Busy has them all, and mostly those of guests, in rushes whose writes share transactions.
	Busy = Mix{
		{(*client).view, 5000}, {(*client).moderate, 1}, {(*client).publish, 1}, {(*client).adjust, 1},
		{(*client).reactAsGuest, 400}, {(*client).react, 2}, {(*client).queueAward, 1}, {(*client).tip, 1},
		{(*client).takeSerial, 400}, {(*client).takeYearlySerial, 200}, {(*client).unlock, 1}, {(*client).giveBadge, 1},
		{(*client).voteAsGuest, 200}, {(*client).vote, 2}, {(*client).chooseSeveral, 2}, {(*client).join, 1},
		{(*client).likeComment, 200}, {(*client).adjustInBulk, 1}, {(*client).define, 1},
	}
	// Even tells each as often as another.
	Even = Busy.evenly()
	// Contended is writes that all clients make to the same few posts, poll, counter and accounts.
	Contended = Mix{
		{(*client).view, 1}, {(*client).reactAsGuest, 1}, {(*client).voteAsGuest, 1}, {(*client).takeSerial, 1},
		{(*client).adjust, 1},
	}
	// Spread is mostly views, reactions and votes. No two writes at a time are about one post, comment or member.
	Spread = Mix{{(*client).visitOwnPost, 7}, {(*client).rewardOwnMember, 1}}
)

func (m Mix) evenly() (even Mix) {
	for _, s := range m {
		even = append(even, story{s.tell, 1})
	}
	return even
}

// at returns the index of the story whose turn it is.
func (m Mix) at(turn int) (index int) {
	total := 0
	for _, s := range m {
		total += s.times
	}
	for turn %= total; turn >= m[index].times; index++ {
		turn -= m[index].times
	}
	return index
}
