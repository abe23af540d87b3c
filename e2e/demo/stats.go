package main

import (
	"fmt"
	"net/http"

	"wptally/e2e/site"
)

var like = map[string]string{"reaction": "like"}

// addStatsPage sends a few guests, so that the bar and the list have something to show.
func addStatsPage(d *demo) error {
	const guests, likers = 24, 5
	const text = `nginx keeps this page for a week, and the numbers below are live.
Reload it: you count once in 12 hours, and your like stays. Log in as the administrator: staff never count.

<h2>Most viewed this week</h2>
[tally_top period="7d" limit="3"]

<h2>Our favourite patterns of the past year</h2>
[tally_top by="likes" period="365d" category="patterns" limit="3" images="yes"]`
	post, err := d.addPage(site.Post{Slug: "views", Title: "Views and likes", Content: text})
	if err != nil {
		return err
	}
	var calls []call
	for i := range guests {
		calls = append(calls, call{guest(i), http.MethodPost, fmt.Sprintf("/posts/%d/views", post), nil})
		if i < likers {
			calls = append(calls, call{guest(i), http.MethodPut, fmt.Sprintf("/posts/%d/reaction", post), like})
		}
	}
	return d.send(calls...)
}
