package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"

	"wptally/e2e/site"
)

// ledger is how far one member's entries have been printed.
type ledger struct {
	name    string
	userID  int64
	printed int64 // the id of the newest printed entry
}

// earnPoints acts in WordPress only. The plugin's webhooks make the sidecar move the points.
func (d *demo) earnPoints() (err error) {
	d.Author, err = d.AddMember("Sample Author", "author")
	if err != nil {
		return err
	}
	d.Reader, err = d.AddMember("Sample Reader", "subscriber")
	if err != nil {
		return err
	}
	d.ledgers = []*ledger{
		{name: "Author", userID: d.Author.ID},
		{name: "Reader", userID: d.Reader.ID},
		{name: "admin", userID: d.Admin.ID},
	}
	d.addLink("Leaderboard (JSON)", "/tally/v1/leaderboard")

	var post, comment int64
	steps := []struct {
		story string
		act   func() error
	}{
		{"Author publishes a post.", func() (err error) {
			const text = "Publishing this earned its author 10 points. Log in and comment to earn 2."
			post, err = d.addPage(site.Post{Slug: "points", Title: "Points", Content: text})
			return err
		}},
		{"Author withdraws it and publishes it again.", func() error {
			return d.PHP(nil,
				`foreach (['draft', 'publish'] as $to) wp_update_post(['ID' => $args[0], 'post_status' => $to]);`, post)
		}},
		{"Reader comments, and the comment is held.", func() (err error) {
			comment, err = d.AddComment(post, d.Reader.ID, "0", "Cheap watches!")
			return err
		}},
		{"A moderator approves it.", func() error {
			return d.PHP(nil, `wp_set_comment_status($args[0], 'approve');`, comment)
		}},
		{"The moderator marks it as spam.", func() error { return d.PHP(nil, `wp_spam_comment($args[0]);`, comment) }},
	}
	fmt.Println()
	for _, step := range steps {
		fmt.Println(step.story)
		if err := step.act(); err != nil {
			return err
		}
		if err := d.printNewEntries(os.Stdout); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) printNewEntries(out io.Writer) error {
	admin := d.client(0)
	for _, l := range d.ledgers {
		reply, err := admin.Do(http.MethodGet, fmt.Sprintf("/tally/v1/admin/users/%d/ledger", l.userID), nil)
		if err != nil {
			return err
		}
		if reply.Status == http.StatusNotFound {
			continue // deleted in wp-admin
		}
		var page struct {
			Entries []struct {
				ID, Delta, Balance int64
				Kind               string
			}
		}
		if err := reply.Decode(&page); err != nil {
			return err
		}
		for _, entry := range slices.Backward(page.Entries) {
			if entry.ID > l.printed {
				fmt.Fprintf(out, "    ledger: %-6s %-11s %+4d  balance %d\n",
					l.name, entry.Kind, entry.Delta, entry.Balance)
				l.printed = entry.ID
			}
		}
	}
	return nil
}
