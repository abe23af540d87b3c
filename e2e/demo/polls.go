package main

import (
	"fmt"
	"net/http"
	"slices"

	"wptally/e2e/site"
)

const (
	knitAlongPoll = `{"question": "What shall we knit together next?", "scope": "site", "voters": "anyone",
		"max_choices": 2, "options": [{"key": "mittens", "label": "Mittens"}, {"key": "shawl", "label": "A lace shawl"},
		{"key": "cosy", "label": "A tea cosy"}, {"key": "jumper", "label": "A jumper, at last"}]}`
	eveningPoll = `{"question": "On which evening shall we meet?", "scope": "site", "voters": "anyone", "open": %t,
		"options": [{"key": "tue", "label": "Tuesday"}, {"key": "thu", "label": "Thursday"},
		{"key": "sun", "label": "Sunday"}]}`
	colourPoll = `{"question": "Which colour for the border of our blanket?", "scope": "site", "voters": "anyone",
		"results": "after_close", "options": [{"key": "moss", "label": "Moss"}, {"key": "rust", "label": "Rust"}]}`
)

// ballots are the votes of one guest each in a site-wide poll.
func ballots(poll string, choices [][]string) (calls []call) {
	for i, options := range choices {
		calls = append(calls, call{guest(i), http.MethodPut, "/polls/" + poll + "/vote",
			map[string]any{"options": options}})
	}
	return calls
}

// addPollPage shows two site-wide polls that guests can vote in, and the built-in one, which is for members.
func addPollPage(d *demo) error {
	const text = `Guests have a say too. Vote in a second window, and watch the bars move in this one.

[tally_poll poll="knit-along" live="yes"]

The colour stays a surprise until the poll closes. The administrator can close it under Tally, Polls.

[tally_poll poll="border"]

<h2>For members</h2>
We are trying out a cabled cowl. Log in to tell us how you got on, and earn a point.

[tally_poll]`
	post, err := d.addPage(site.Post{Slug: "polls", Title: "Polls", Content: text})
	if err != nil {
		return err
	}
	vote := fmt.Sprintf("/posts/%d/polls/difficulty/vote", post)
	return d.send(slices.Concat(
		[]call{
			adminPut("polls/border", colourPoll),
			adminPut("polls/knit-along", knitAlongPoll),
			{d.Author.ID, http.MethodPut, vote, map[string]any{"option": "easy"}},
			{d.Reader.ID, http.MethodPut, vote, map[string]any{"option": "mid"}},
		},
		ballots("border", [][]string{{"moss"}, {"rust"}, {"moss"}}),
		ballots("knit-along", [][]string{{"mittens", "shawl"}, {"mittens"}, {"cosy", "mittens"}, {"shawl", "jumper"}}),
	)...)
}

// addPollArchive lists the site-wide polls, with one that is over.
func addPollArchive(d *demo) error {
	err := d.send(slices.Concat(
		[]call{adminPut("polls/evening", fmt.Sprintf(eveningPoll, true))},
		ballots("evening", [][]string{{"thu"}, {"tue"}, {"thu"}, {"sun"}, {"thu"}}),
		[]call{adminPut("polls/evening", fmt.Sprintf(eveningPoll, false))},
	)...)
	if err != nil {
		return err
	}
	_, err = d.addPage(site.Post{Slug: "poll-archive", Title: "What we decided", Type: "page", Content: `
<!-- wp:paragraph --><p>All that we have asked the circle. <a href="/polls/">Have your say</a> in the open polls.</p>
<!-- /wp:paragraph -->
<!-- wp:wptally/poll-archive /-->`})
	return err
}
