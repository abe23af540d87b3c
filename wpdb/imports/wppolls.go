package imports

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/mirror"
	"wptally/wpdb/polls"
)

// wpPollsScheduled is the pollq_active of a poll that waits for its start. 1 is open, and 0 closed.
const wpPollsScheduled = -1

// wpPollsSite is WP-Polls's tables, and what all of its polls share. The log may be missing.
type wpPollsSite struct {
	*importer
	questions, answers, log string
	voters                  string
	zone                    *time.Location
}

type wpPollsQuestion struct {
	id, active, mostChoices, voters int64
	// start and end are the site's clock, written as if it were UTC.
	start, end int64
	text       string
}

type wpPollsAnswer struct {
	poll, id, votes int64
	text            string
}

// wpPolls makes a site-wide poll of each. The answers' counts are the truth, and the log only names some voters.
func (im *importer) wpPolls(ctx context.Context) error {
	source, err := im.findWPPolls(ctx)
	if err != nil {
		return err
	}
	questions := owners{Span: wpdb.Span{Table: source.questions, ID: "pollq_id", Rows: batchRows}}
	return im.walk(ctx, "importing polls", questions, func(chunk wpdb.Chunk) error {
		return source.importChunk(ctx, chunk)
	})
}

func (im *importer) findWPPolls(ctx context.Context) (*wpPollsSite, error) {
	questions, questionsErr := im.table(ctx, "pollsq")
	answers, answersErr := im.table(ctx, "pollsa")
	log, logErr := im.table(ctx, "pollsip")
	site, siteErr := im.DB.Site(ctx)
	options, optionsErr := im.storedOption(ctx, "wp_polls_options")
	ofVersion2, oldErr := wpdb.Value[string](ctx, im.DB,
		"SELECT option_value FROM {options} WHERE option_name = 'poll_allowtovote'")
	if err := cmp.Or(questionsErr, answersErr, logErr, siteErr, optionsErr, oldErr); err != nil {
		return nil, err
	}
	if questions == "" || answers == "" {
		return nil, im.notFound("the table %spollsq or %[1]spollsa is missing", im.DB.Prefix())
	}
	voters := polls.VotersAnyone
	switch cmp.Or(options.at("allow_to_vote").text(), ofVersion2) {
	case "0":
		im.Warn("WP-Polls lets only guests vote. In the imported polls members can vote too.")
	case "1":
		voters = polls.VotersMembers
	}
	return &wpPollsSite{im, questions, answers, log, voters, site.Zone}, nil
}

func (s *wpPollsSite) importChunk(ctx context.Context, chunk wpdb.Chunk) error {
	answerFields := func(a *wpPollsAnswer) []any { return []any{&a.poll, &a.id, &a.text, &a.votes} }
	rows, err := wpdb.Select(ctx, s.DB, answerFields,
		"SELECT polla_qid, polla_aid, polla_answers, polla_votes FROM "+s.answers+
			" WHERE polla_qid BETWEEN ? AND ? ORDER BY polla_aid", chunk.First, chunk.Last)
	if err != nil {
		return err
	}
	answers := map[int64][]wpPollsAnswer{}
	for _, a := range rows {
		answers[a.poll] = append(answers[a.poll], a)
	}
	fields := func(q *wpPollsQuestion) []any {
		return []any{&q.id, &q.text, &q.active, &q.mostChoices, &q.voters, &q.start, &q.end}
	}
	importOne := func(q wpPollsQuestion) error {
		if n := len(answers[q.id]); n < 2 || n > polls.MaxImportedOptions {
			s.run.Count("skipped, polls with fewer than 2 or more than 100 answers", 1)
			s.logging.Do(func() { s.DB.Log.Warn("skipped a poll", "id", q.id, "answers", n) })
			return nil
		}
		s.run.Try("poll "+strconv.FormatInt(q.id, 10), func() (err error) {
			poll := s.convert(q, answers[q.id])
			if poll.Members, err = s.readMembers(ctx, q.id, poll.MaxChoices); err != nil {
				return err
			}
			return s.polls.Import(ctx, s.run, poll)
		})
		return ctx.Err()
	}
	return eachRow(ctx, s.DB, fields, importOne, `
		SELECT pollq_id, pollq_question, pollq_active, pollq_multiple, pollq_totalvoters,
			CAST(pollq_timestamp AS SIGNED), COALESCE(CAST(pollq_expiry AS SIGNED), 0)
		FROM `+s.questions+" WHERE pollq_id BETWEEN ? AND ? ORDER BY pollq_id", chunk.First, chunk.Last)
}

func (s *wpPollsSite) convert(q wpPollsQuestion, answers []wpPollsAnswer) polls.Imported {
	poll := polls.Imported{Key: "wp-polls-" + strconv.FormatInt(q.id, 10), Counts: polls.Counts{}, VoterCount: q.voters}
	poll.Question = s.text(q.text, q.id)
	poll.Rules = polls.Rules{
		Voters: s.voters, Results: polls.ResultsAlways, MaxChoices: min(max(int(q.mostChoices), 1), len(answers)),
		Open: q.active != 0, ClosesAt: s.time(q.end),
	}
	if q.active == wpPollsScheduled {
		poll.OpensAt = s.time(q.start)
	}
	if poll.OpensAt != nil && poll.ClosesAt != nil && !poll.OpensAt.Before(*poll.ClosesAt) {
		poll.Open, poll.OpensAt = false, nil // It ends before its start, so WP-Polls would never have opened it.
	}
	if q.mostChoices <= 0 {
		poll.VoterCount = mirror.MaxCount // Each vote is a voter, whatever WP-Polls has noted.
	}
	for i, answer := range answers {
		key := wpPollsOption(answer.id)
		poll.Options = append(poll.Options, polls.Option{Key: key, Label: s.text(answer.text, int64(i+1))})
		if answer.votes < 0 {
			s.skipUnreadable("counts", "answer", answer.id)
		}
		poll.Counts[key] = max(answer.votes, 0)
	}
	return poll
}

func wpPollsOption(answer int64) string { return "a" + strconv.FormatInt(answer, 10) }

// text drops the backslashes that WP-Polls stores. What has no words, such as a picture, is named by its number.
func (s *wpPollsSite) text(stored string, number int64) string {
	words := plainText(strings.ReplaceAll(s.DB.DecodeText(stored), `\`, ""), polls.MaxText)
	if words == "" {
		s.run.Count("questions and answers without words, named by their number", 1)
	}
	return cmp.Or(words, "#"+strconv.FormatInt(number, 10))
}

func (s *wpPollsSite) time(clock int64) *time.Time {
	if clock <= 0 {
		return nil
	}
	t := time.Unix(clock, 0).UTC()
	return new(time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, s.zone))
}

// readMembers returns each member's last ballot, because WP-Polls can be set to let them vote again.
func (s *wpPollsSite) readMembers(ctx context.Context, poll int64, mostChoices int) (map[int64][]string, error) {
	if s.log == "" {
		return map[int64][]string{}, nil
	}
	type row struct{ user, answer, at int64 }
	rows, err := wpdb.Select(ctx, s.DB, func(r *row) []any { return []any{&r.user, &r.answer, &r.at} }, `
		SELECT l.pollip_userid, CAST(l.pollip_aid AS SIGNED), CAST(l.pollip_timestamp AS SIGNED) FROM `+s.log+` l
		JOIN {users} u ON u.ID = l.pollip_userid WHERE l.pollip_qid = ? ORDER BY l.pollip_id DESC`,
		strconv.FormatInt(poll, 10)) // As text, so that the index serves where an old version's column is text.
	ballots, castAt := map[int64][]string{}, map[int64]int64{}
	for _, r := range rows {
		if len(ballots[r.user]) == 0 {
			castAt[r.user] = r.at
		}
		// A ballot has a row for each answer, and their times may be a second apart.
		if castAt[r.user]-r.at <= 1 && len(ballots[r.user]) < mostChoices {
			ballots[r.user] = append(ballots[r.user], wpPollsOption(r.answer))
		}
	}
	return ballots, err
}
