package main

import "wptally/e2e/site"

// addLeaderboardPage is made of blocks, so that it also shows them in the editor.
func addLeaderboardPage(d *demo) error {
	_, err := d.addPage(site.Post{Slug: "leaderboard", Title: "Leaderboard", Type: "page", Content: `
<!-- wp:paragraph --><p>This page is cached, and its numbers are live.
Log in to see your own, or edit the page to see the blocks.</p><!-- /wp:paragraph -->
<!-- wp:wptally/my-points /-->
<!-- wp:wptally/leaderboard /-->
<!-- wp:heading --><h2>The biggest yarn baskets</h2><!-- /wp:heading -->
<!-- wp:wptally/leaderboard {"type":"skeins","limit":3,"rank":false,"badges":false} /-->`})
	return err
}
