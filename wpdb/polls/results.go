package polls

import (
	"cmp"
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// Result is a poll on one post, or a site-wide one, as one caller sees it.
type Result struct {
	PostID int64  `json:"post_id,omitzero"`
	Poll   string `json:"poll"`
	Summary
	// MyVote is the first of MyVotes.
	MyVote  *string  `json:"my_vote"`
	MyVotes []string `json:"my_votes"`
	// IsForVoters says that the caller sees the results only because they have voted.
	IsForVoters bool `json:"-"`
	// LivePass is for the API to fill in where IsForVoters.
	LivePass string `json:"live_pass,omitzero"`
}

func (p *Poll) result(post int64, ballots sum, mine choice) Result {
	summary := p.shown(p.summarize(ballots), mine != withdrawn)
	result := Result{PostID: post, Poll: p.Key, Summary: summary, MyVotes: p.keysOf(mine)}
	if len(result.MyVotes) > 0 {
		result.MyVote = &result.MyVotes[0]
	}
	result.IsForVoters = summary.Stats != nil && !p.showsResults(false)
	return result
}

// shown is what a visitor gets of a summary.
func (p *Poll) shown(summary Summary, hasVoted bool) Summary {
	if !p.showsResults(hasVoted) {
		summary.Stats, summary.Percent = nil, nil
	}
	return summary
}

// View is a poll as one caller sees it.
type View struct {
	Poll *Poll `json:"definition"`
	// Result is nil unless the poll is site-wide.
	Result *Result `json:"result"`

	siteWide postTally
}

// callersBallot joins the ballot that a caller has in the poll p on a post. A member who has none has their browser's.
// Its arguments are the user's id and the guest's hash.
func callersBallot(poll, post string) string {
	return " LEFT JOIN {tally_poll_votes} v ON v.post_id = " + post + " AND v.poll = " + poll + " AND v.user_id = ?" +
		" LEFT JOIN {tally_poll_guests} g ON g.post_id = " + post + " AND g.poll = " + poll + " AND g.guest = ? "
}

const callersChoice = "COALESCE(NULLIF(v.choice, ''), g.choice, '')"

// selectViews joins the site-wide tally t of each poll p.
func (s *Store) selectViews(ctx context.Context, who Caller, index, ending string, args ...any) ([]View, error) {
	type row struct {
		poll Poll
		postTally
	}
	fields := func(r *row) []any { return append(pollFields(&r.poll), jsonColumn{&r.counts}, &r.extra, &r.mine) }
	rows, err := wpdb.Select(ctx, s.db, fields,
		"SELECT STRAIGHT_JOIN "+pollColumns+", t.counts, COALESCE(t.extra_choices, 0), "+callersChoice+
			" FROM {tally_polls} p FORCE INDEX ("+index+")"+
			" LEFT JOIN {tally_poll_tallies} t ON t.post_id = 0 AND t.poll = p.poll"+
			callersBallot("p.poll", "0")+ending,
		slices.Concat([]any{who.UserID, who.Guest[:]}, args)...)
	views := make([]View, len(rows))
	for i, r := range rows {
		r.poll.setState(s.db.Now())
		views[i] = View{Poll: &r.poll, siteWide: r.postTally}
		if r.poll.Scope == ScopeSite {
			views[i].Result = new(r.poll.result(SiteWide, r.sum, r.mine))
		}
	}
	return views, err
}

// postTally is a post's ballots, and the caller's among them.
type postTally struct {
	post int64
	sum
	mine choice
}

// read returns a poll, and its tally on each of the posts that is public. It takes at most three queries and caches
// nothing, so a voter sees their last write whichever instance took it.
func (s *Store) read(ctx context.Context, key string, posts []int64, who Caller) (View, []postTally, error) {
	tallies, err := s.readTallies(ctx, key, posts, who)
	if err != nil {
		return View{}, nil, err
	}
	// Read second, so that it has any option that was added, and hides any results that were hidden, meanwhile.
	views, err := s.selectViews(ctx, who, "PRIMARY", "WHERE p.poll = ?", []byte(key))
	if err != nil || len(views) == 0 {
		return View{}, nil, cmp.Or[error](err, ErrPollNotFound)
	}
	return views[0], tallies, nil
}

func (s *Store) readTallies(ctx context.Context, key string, posts []int64, who Caller) ([]postTally, error) {
	if !slices.ContainsFunc(posts, func(post int64) bool { return post != SiteWide }) {
		return nil, nil
	}
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := s.identities.Recognize(ctx, wp.Post, posts); err != nil {
		return nil, err
	}
	fields := func(t *postTally) []any { return []any{&t.post, jsonColumn{&t.counts}, &t.extra, &t.mine} }
	return wpdb.Select(ctx, s.db, fields, `
		SELECT p.ID, t.counts, COALESCE(t.extra_choices, 0), `+callersChoice+` FROM {posts} p FORCE INDEX (PRIMARY)
		LEFT JOIN {tally_poll_tallies} t ON t.post_id = p.ID AND t.poll = ?`+callersBallot("t.poll", "p.ID")+`
		WHERE p.ID IN (?) AND `+wp.PostIsPublic, []byte(key), who.UserID, who.Guest[:], posts, site.PostTypes)
}

func (s *Store) readOne(ctx context.Context, key string, post int64, who Caller) (*Poll, postTally, error) {
	view, tallies, err := s.read(ctx, key, []int64{post}, who)
	if err == nil {
		err = view.Poll.checkScope(post)
	}
	switch {
	case err != nil:
		return nil, postTally{}, err
	case post == SiteWide:
		return view.Poll, view.siteWide, nil
	case len(tallies) == 0:
		return nil, postTally{}, wp.ErrPostNotFound
	}
	return view.Poll, tallies[0], nil
}

// Result returns a poll's result on a post or SiteWide.
func (s *Store) Result(ctx context.Context, key string, post int64, who Caller) (Result, error) {
	poll, found, err := s.readOne(ctx, key, post, who)
	if err != nil {
		return Result{}, err
	}
	return poll.result(post, found.sum, found.mine), nil
}

// View returns a poll and, unless it is site-wide, its result on each of the posts that is public, in the order asked.
func (s *Store) View(ctx context.Context, key string, posts []int64, who Caller) (View, []Result, error) {
	view, tallies, err := s.read(ctx, key, posts, who)
	results := make([]Result, 0, len(tallies))
	if err != nil || view.Result != nil {
		return view, results, err
	}
	for _, post := range posts {
		if i := slices.IndexFunc(tallies, func(t postTally) bool { return t.post == post }); i >= 0 {
			results = append(results, view.Poll.result(post, tallies[i].sum, tallies[i].mine))
		}
	}
	return view, results, nil
}
