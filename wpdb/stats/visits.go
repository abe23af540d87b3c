package stats

import (
	"context"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/batch"
)

// Seen is a post's totals as one visitor sees them.
type Seen struct {
	Totals
	MyReaction *Reaction `json:"my_reaction"`
}

// Outcome is what came of a view.
type Outcome struct {
	Seen
	Counted bool `json:"counted"`
}

type action int

const (
	look action = iota // get the numbers and change nothing
	view
	react
)

// pair is a visitor at a post. visitor is a wpdb.Visitor's key.
type pair struct {
	post    int64
	visitor string
}

type visit struct {
	pair
	userID   int64
	action   action
	reaction Reaction
}

func newVisit(post int64, visitor wpdb.Visitor, action action, reaction Reaction) visit {
	return visit{pair{post, string(visitor.Key())}, visitor.UserID, action, reaction}
}

// View counts a view, unless the visitor wrote the post or was counted within the window. It refuses a post that is not
// public, as Look and React do.
func (s *Store) View(ctx context.Context, post int64, visitor wpdb.Visitor) (Outcome, error) {
	return s.visits.Do(ctx, newVisit(post, visitor, view, NoReaction))
}

// Look is View for a caller who must not be counted, and who uses up nobody's slot.
func (s *Store) Look(ctx context.Context, post int64, visitor wpdb.Visitor) (Outcome, error) {
	return s.visits.Do(ctx, newVisit(post, visitor, look, NoReaction))
}

// React sets the visitor's reaction, or with NoReaction clears it.
func (s *Store) React(ctx context.Context, post int64, visitor wpdb.Visitor, reaction Reaction) (Seen, error) {
	outcome, err := s.visits.Do(ctx, newVisit(post, visitor, react, reaction))
	return outcome.Seen, err
}

// flush commits a batch of visits, which take effect in order.
func (s *Store) flush(ctx context.Context, visits []visit) ([]batch.Result[Outcome], error) {
	site, err := s.db.Site(ctx)
	if err != nil {
		return nil, err
	}
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	var sh *sheet
	var authors map[int64]int64
	posts := postsOf(visits)
	results := make([]batch.Result[Outcome], len(visits))
	err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		authors = site.QueuePublicPosts(tx, posts)
		if sh, err = openSheet(ctx, tx, posts); err != nil {
			return err
		}
		admitted := admit(visits, authors)
		if err := sh.start(ctx, postsOf(admitted)); err != nil {
			return err
		}
		now := s.db.Now()
		outcomes, err := sh.receive(ctx, admitted, moment{now, site.Day(now)}, settings.windowStart(now))
		if err != nil {
			return err
		}
		for i, v := range visits {
			if _, isPublic := authors[v.post]; isPublic {
				results[i], outcomes = batch.Result[Outcome]{Value: outcomes[0]}, outcomes[1:]
			} else {
				results[i] = batch.Result[Outcome]{Err: wpdb.ErrPostNotFound}
			}
		}
		return sh.save(ctx)
	})
	if err != nil {
		return nil, err
	}
	recent := s.recent()
	for post := range authors {
		recent.written(sh.lines[post].Totals)
	}
	return results, nil
}

// admit returns the visits to public posts, with an author's view of their own made a look.
func admit(visits []visit, authors map[int64]int64) []visit {
	admitted := make([]visit, 0, len(visits))
	for _, v := range visits {
		author, isPublic := authors[v.post]
		if v.action == view && v.userID != 0 && v.userID == author {
			v.action = look
		}
		if isPublic {
			admitted = append(admitted, v)
		}
	}
	return admitted
}

// moment is a time, and the site's day at that time.
type moment struct {
	at  time.Time
	day string
}

// receive decides each visit, and writes the marks and reactions that follow.
func (sh *sheet) receive(ctx context.Context, visits []visit, now moment, windowStart time.Time) ([]Outcome, error) {
	var viewers, choosers []pair
	for _, v := range visits {
		if v.action == view {
			viewers = append(viewers, v.pair)
		}
		if l := sh.lines[v.post]; l.Likes != l.anonymous.Likes || l.Dislikes != l.anonymous.Dislikes {
			choosers = append(choosers, v.pair) // Otherwise the post has no reaction rows to look in.
		}
	}
	marks, choices := queueMarks(sh.tx, viewers, windowStart), queueChoices(sh.tx, choosers)
	if err := sh.tx.Send(ctx); err != nil {
		return nil, err
	}

	outcomes := make([]Outcome, len(visits))
	for i, v := range visits {
		outcome := &outcomes[i]
		if v.action == react {
			choices.set(sh, v.pair, v.reaction, now)
		} else if outcome.Counted = v.action == view && marks.claim(v.pair); outcome.Counted {
			sh.add(v.post, now.day, Counts{Views: 1})
		}
		outcome.Totals = sh.lines[v.post].Totals
		if reaction := choices.get(v.pair, now.at); reaction != NoReaction {
			outcome.MyReaction = new(reaction)
		}
	}
	marks.save(sh.tx, now.at)
	return outcomes, choices.save(ctx, sh.tx)
}

func postsOf(visits []visit) []int64 {
	posts := make([]int64, len(visits))
	for i, v := range visits {
		posts[i] = v.post
	}
	return wpdb.Sorted(posts)
}

// matchPairs returns a SELECT's condition for these pairs' rows, of which there must be some.
func matchPairs(pairs []pair) (string, []any) {
	args := make([]any, 0, 2*len(pairs))
	for _, p := range pairs {
		args = append(args, p.post, []byte(p.visitor))
	}
	return "(post_id, visitor) IN (" + strings.Repeat(",(?,?)", len(pairs))[1:] + ")", args
}
