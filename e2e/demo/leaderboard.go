package main

import "wptally/e2e/site"

func init() { pages = append(pages, addLeaderboardPage) }

// addLeaderboardPage is made of blocks, so that it also shows them in the editor. Two of its members are level.
func addLeaderboardPage(d *demo) error {
	for name, points := range map[string]int{"Knitter": 120, "Weaver": 45, "Spinner": 45} {
		member, err := d.AddMember(name, "subscriber")
		if err != nil {
			return err
		}
		if err := d.PHP(nil, `return wptally_award_points($args[0], $args[1], 'Welcome', "welcome-$args[0]");`, member.ID, points); err != nil {
			return err
		}
	}
	_, err := d.addPage(site.Post{Slug: "leaderboard", Title: "Leaderboard and my points", Type: "page", Content: `
<!-- wp:paragraph --><p>This page is cached, and its numbers are live. Log in to see your own, or edit the page to see the blocks.</p><!-- /wp:paragraph -->
<!-- wp:wptally/my-points /-->
<!-- wp:wptally/leaderboard {"limit":5} /-->`})
	return err
}
