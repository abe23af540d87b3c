package polls

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/phpvalue"
	"wptally/wpdb/wp"
)

const (
	// oldVotesKey is the old PHP's array from user id to option. It is only ever read.
	oldVotesKey = "difficulty_votes"
	// votesForKey lists the ids of the posts on which a difficulty_votes row has been seen. It travels with that row
	// when a post is duplicated, so any id but the post's own names a post that it was copied from.
	votesForKey = "_tally_votes_for"
)

// planVotesFor adds each post's own id to its votesForKey, and returns the posts for which that is a change.
func planVotesFor(ctx context.Context, q wpdb.Querier, posts []int64) (meta *wp.Meta, changed []int64, err error) {
	meta, err = wp.PostMeta.Read(ctx, q, posts, votesForKey)
	if err != nil {
		return nil, nil, err
	}
	for _, post := range posts {
		text, _ := meta.Get(post, votesForKey)
		id := strconv.FormatInt(post, 10)
		if !slices.Contains(strings.Fields(text), id) {
			meta.Set(post, votesForKey, strings.TrimSpace(text+" "+id))
			changed = append(changed, post)
		}
	}
	return meta, changed, nil
}

// oldPost reads the old PHP's arrays of one post. It logs and counts what it has to skip.
type oldPost struct {
	id      int64
	meta    *wp.Meta
	db      *wp.DB
	skipped int64
}

func (s *Store) readOldPost(ctx context.Context, q wpdb.Querier, id int64) (*oldPost, error) {
	statsKey, _ := mirrorKeys(Difficulty)
	meta, err := wp.PostMeta.Read(ctx, q, []int64{id}, oldVotesKey, statsKey, votesForKey)
	return &oldPost{id: id, meta: meta, db: s.db}, err
}

// votes returns each voter's option.
func (p *oldPost) votes(poll *Poll) map[int64]string {
	votes := map[int64]string{}
	for place, entry := range p.voteEntries() {
		user, _ := entry.Key.(int64)
		if option, _ := entry.Value.(string); user > 0 && poll.has(option) {
			votes[user] = option
		} else {
			p.skip(oldVotesKey, "entry "+strconv.Itoa(place+1)+" is not a user id and an option")
		}
	}
	return votes
}

// shown returns the counts that the post's visitors saw, and the text that holds them.
func (p *oldPost) shown(poll *Poll) (Counts, string) {
	key, _ := mirrorKeys(Difficulty)
	text, _ := p.meta.Get(p.id, key)
	if text == "" {
		return nil, ""
	}
	counts, faults := poll.parseStats(text)
	for _, fault := range faults {
		if fault != notPHPArray || len(counts) == 0 { // JSON is read too.
			p.skip(key, fault)
		}
	}
	return counts, text
}

func (p *oldPost) voteEntries() phpvalue.Array {
	text, _ := p.meta.Get(p.id, oldVotesKey)
	value, err := phpvalue.DecodeStored(text)
	array, isArray := value.(phpvalue.Array)
	if text != "" && (err != nil || !isArray) {
		p.skip(oldVotesKey, notPHPArray)
	}
	return array
}

// originals returns the posts that this one's votes were copied from.
func (p *oldPost) originals() (posts []int64) {
	text, _ := p.meta.Get(p.id, votesForKey)
	for field := range strings.FieldsSeq(text) {
		if id, err := strconv.ParseInt(field, 10, 64); err == nil && id != p.id {
			posts = append(posts, id)
		}
	}
	return posts
}

// skip does not log the value, in which some back ends keep openids.
func (p *oldPost) skip(key, why string) {
	p.skipped++
	p.db.Log.Warn("skipped an old poll value", "post", p.id, "key", key, "why", why)
}
