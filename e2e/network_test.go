package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/e2e/site"
)

func TestEveryFeatureWorksOnASecondSiteAndLeavesTheMainOneAlone(t *testing.T) {
	t.Parallel()
	options := site.Options{ObjectCache: true, SidecarEnv: fakeWeChat(t), MUPlugins: onlyOurHealthTests}
	main, sites := newNetwork(t, options, "/second")
	s := sites[0]
	s.exec("CREATE TABLE heard (id SERIAL, listener TEXT, what TEXT)")
	require.NoError(t, s.AddMUPlugin("listeners.php", `<?php if (!is_main_site()) add_action('wptally_event',
		fn ($event) => $GLOBALS['wpdb']->insert('heard', ['listener' => 'first', 'what' => $event['type']]));`))
	author, reader := s.member("Ann", "author"), s.member("Li", "subscriber")
	owner := s.adminOwner()
	main.wptally("reconcile")
	untouched := main.rowCounts()
	// The main site may note who the network's users are.
	delete(untouched, "wp_tally_identities")

	// Earning, and taking it back.
	post := s.post(site.Post{Author: author.ID, Title: "Hat", Slug: "hat", Content: everyPart()})
	s.setPostStatus(s.publish(author), "trash")
	comment := s.comment(post, author, "1")
	s.requirePoints(author, 12, "credit +10", "credit +10", "reversal -10", "credit +2")

	// Adjustments, another type, a check-in, a tip, a paid part, ranks and badges.
	for _, part := range moreParts {
		if part.setUp != nil {
			part.setUp(s)
		}
	}
	s.adminPut("points/rules", `{"transfers":true,"check_in":[1]}`)
	s.adminPut("point-types/gems", `{"name":"Gem","plural":"Gems"}`)
	owner.save("adjust", owner.form("adjust", "member", reader.Login, "delta", "40", "reason", "A prize"))
	s.php(`return wptally_award_points($args[0], 3, 'Shiny', 'gems-1', 'gems');`, reader.ID)
	require.Equal(t, "ok", s.queuePoints([]any{reader.ID, 4, "Later", "queued-1"}))
	s.wptally("reconcile")
	s.do(s.as(reader), http.MethodPost, "/tally/v1/me/check-in", nil, http.StatusOK)
	s.sendPoints(reader, author, "points", 5, "Thanks")
	s.setPaidPart(post, paidText, 30)
	s.unlock(reader, post, 30)
	s.requirePoints(reader, 10, "adjustment +40", "adjustment +4", "credit +1", "transfer -5", "unlock -30")
	require.Contains(t, s.get(s.as(reader), fmt.Sprint("/wp-json/wptally/v1/unlocked/", post)).Body, paidWord)
	s.honour(reader)

	// Polls, views, likes and numbers.
	s.adminPut("counters/thanks", `{"mode":"live"}`)
	s.countOn(post, reader)
	s.do(s.as(reader), http.MethodPut, fmt.Sprintf("/tally/v1/comments/%d/reaction", comment),
		map[string]string{"reaction": "like"}, http.StatusOK)
	require.Equal(t, "000001", s.takeNumber(s.as(reader)))
	require.Equal(t, "000002", phpValue[string](s,
		`return wptally_issue_number('thanks', 'order-0000000001')['formatted'];`))
	s.wptally("reconcile")
	require.Equal(t, postCounts{Views: 5, Likes: 1, Votes: 1}, s.countsOf(post))
	require.JSONEq(t, `{"tally":{"views":5,"likes":1,"dislikes":0}}`,
		s.get(s.Guest(), fmt.Sprintf("/wp-json/wp/v2/posts/%d?_fields=tally", post)).Body)
	require.Equal(t, "Hat ~/hat/", s.listedLink(post))
	require.Equal(t, []int{10, 3, 5}, phpValue[[]int](s, `return [wptally_get_points($args[0]),
		wptally_get_points($args[0], 'gems'), wptally_get_stats($args[1])['views']];`, reader.ID, post))
	require.Contains(t, s.deliverEvents(), "post.unlocked")

	// A page, and wp-admin.
	b := s.browser()
	b.Open("/wp-login.php?redirect_to=/second/hat/")
	b.Fill("#user_login", reader.Login)
	b.Fill("#user_pass", reader.Password)
	b.Follow("#wp-submit")
	b.WaitText(".tally-my-points", "10")
	b.WaitText(".tally-leaderboard", "Ann")
	b.WaitFor(`!document.querySelector('.tally-part:not([data-state=ready], [data-state=empty], .tally-view)')`)
	b.Click(".tally-poll-option:nth-child(3)")
	b.WaitText(".tally-poll-status", "Your vote: Hard")
	eventually(t, 6, func() int64 { return s.countsOf(post).Views })
	for _, screen := range slices.Sorted(maps.Keys(adminScreens)) {
		require.NotContains(t, adminNotice(owner.open(adminPath(screen)), "error"), "wptally", screen)
	}
	for name, result := range owner.health() {
		require.NotRegexp(t, "^critical", result, name)
	}
	require.Contains(t, s.get(owner.client, owner.exportPath("ledger")).Body, "A prize")
	require.Contains(t, fmt.Sprint(privacyExport(s, reader.Login+"@example.com")), "A prize")

	after := main.rowCounts()
	delete(after, "wp_tally_identities")
	require.Equal(t, untouched, after)
	main.requirePoints(reader, 0)
	require.Zero(t, sqlValue[int](main, `SELECT COUNT(*) FROM {p}usermeta
		WHERE meta_key = 'community_points' OR meta_key LIKE '\_tally\_points%' OR meta_key LIKE '\_wptally%'`))

	// A WeChat account is the network's, and comments on any site.
	app, id := s.wechatMember("oUpF8uMuAJO_M2pxb1Q9zNjWeS6o")
	require.Equal(t, id, main.wechatLogin("oUpF8uMuAJO_M2pxb1Q9zNjWeS6o"))
	s.restComment(app, post, "Lovely")
	require.Equal(t, id, sqlValue[int64](s, "SELECT user_id FROM {p}comments WHERE comment_content = 'Lovely'"))
	s.requireSettled(author, reader)
}

func TestChangesUnderSwitchToBlogCountForThatSite(t *testing.T) {
	t.Parallel()
	main, sites := newNetwork(t, site.Options{ObjectCache: true, MUPlugins: map[string]string{
		"members.php": "<?php if (!is_main_site()) {" + strings.TrimPrefix(membership, "<?php") + "}",
		"amount.php": `<?php add_filter('wptally_post_points',
			fn ($points, $post) => $points + (int) get_post_meta($post->ID, 'bonus', true), 10, 2);`,
	}}, "/second")
	second, ann := sites[0], main.member("Ann", "author")
	second.adminPut("points/rules", `{"posts":{"post":7}}`)

	// Both posts have the same id, and the request ends with the other site switched in.
	main.php(`
		$post = ['import_id' => 50, 'post_author' => $args[0], 'post_title' => 'Hat', 'post_status' => 'publish'];
		wp_insert_post($post);
		switch_to_blog(2);
		wp_insert_post($post, false, false);
		add_post_meta(50, 'bonus', 100);
		wp_insert_comment(['comment_post_ID' => 50, 'user_id' => $args[0], 'comment_approved' => 1]);
		restore_current_blog();
		wp_update_post(['ID' => 50, 'post_status' => 'draft']);
		switch_to_blog(2);`, ann.ID)
	main.requirePoints(ann, 0)
	second.requirePoints(ann, 109, "credit +107", "credit +2")

	second.visit(50, 3)
	second.adminPut("counters/thanks", `{"mode":"live","current":27}`)
	main.wptally("reconcile")
	require.Equal(t, "0 0 | 109 3 114 000028 | 0 0 114", phpValue[string](main, `
		$read = fn () => wptally_get_points($args[0]) . ' ' . wptally_get_stats(50)['views'];
		$before = $read();
		switch_to_blog(2);
		$there = $read();
		wptally_award_points($args[0], 5, 'From afar', 'award-1');
		$there .= ' ' . wptally_get_points($args[0]);
		$there .= ' ' . wptally_issue_number('thanks', 'order-0000000001')['formatted'];
		restore_current_blog();
		return "$before | $there | {$read()} " . get_user_meta($args[0], 'wp_2_community_points', true);`, ann.ID))

	// Only the second site's own plugins know that it withholds this post.
	second.waitForTop(second.Guest(), "Hat")
	main.php(`switch_to_blog(2); add_post_meta(50, 'paid', 'query'); restore_current_blog();`)
	second.waitForTop(second.Guest(), "")

	// A page lists the other site's post, which has the id of the page's own.
	require.NoError(t, main.AddMUPlugin("list.php", `<?php add_shortcode('other', function () {
		switch_to_blog(2);
		ob_start();
		wptally_the_stats();
		for ($query = new WP_Query('p=1'); $query->have_posts(); wptally_the_stats()) $query->the_post();
		restore_current_blog();
		wp_reset_postdata();
		return ob_get_clean();
	});`))
	path := phpValue[string](main, `wp_update_post(['ID' => 1, 'post_content' => '[other]']);
		return wp_make_link_relative(get_permalink(1));`)
	page := main.get(main.Guest(), path).Body
	require.Len(t, matchedTexts(page, `(/tally/sites/2/v1)`), 1, "the bar in the loop")
	main.requireSettled(ann)
}

func TestPartsOfTwoSitesOnOnePageEachAskTheirOwnSite(t *testing.T) {
	t.Parallel()
	main, sites := newNetwork(t, site.Options{MUPlugins: map[string]string{"second.php": `<?php
		add_shortcode('second', function ($attributes, $content) {
			switch_to_blog(2);
			$html = do_shortcode($content);
			restore_current_blog();
			return "<div id='second'>$html</div>";
		});`}}, "/second")
	second := sites[0]
	const comment = 5000
	for rank, s := range map[string]*testSite{"Knitter": main, "Weaver": second} {
		s.adminPut("ranks", fmt.Sprintf(`{"ranks":[{"key":"first","name":%q,"min":0}]}`, rank))
		s.exec("UPDATE {p}comments SET comment_ID = ? WHERE comment_ID = ?",
			comment, s.comment(s.post(site.Post{Title: "Discussed"}), site.Member{}, "1"))
	}
	parts := fmt.Sprintf(`[tally_rank user="%d"] [tally_comment_like id=%d]`, main.Admin.ID, comment)
	content := fmt.Sprintf("<div id='main'>%s</div>[second]%s[/second]", parts, parts)
	page := main.post(site.Post{Title: "Both", Content: content})

	b := main.browser()
	b.Open(main.permalink(page))
	waitForParts(b, 5) // With the post's own bar.
	b.Click("#second .tally-comment-like-button")
	eventually(t, 1, func() int {
		return sqlValue[int](second, "SELECT COALESCE(SUM(likes), 0) FROM {p}tally_comment_stats")
	})
	b.Reload()
	waitForParts(b, 5)
	require.Equal(t, []string{"Knitter", "0", "Weaver", "1"},
		visibleTexts(b, ":is(#main, #second) :is(.tally-rank-name, .tally-count)"))
}

func TestASingleSiteThatBecomesANetworkKeepsItsData(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	ann := s.member("Ann", "author")
	post := s.publish(ann)
	s.countOn(post, ann)

	require.NoError(t, s.BecomeNetwork(site.SubDirectories))
	second := s.addSite("/second")
	require.NoError(t, second.AwaitServed(), "with no restart")

	require.Equal(t, postCounts{Views: 5, Likes: 1, Votes: 1}, s.countsOf(post))
	second.requirePoints(ann, 0)
	s.publish(ann)
	s.requirePoints(ann, 20, "credit +10", "credit +10")
	s.requireSettled(ann)
}
