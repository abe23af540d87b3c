package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
)

// growthFactor is how much larger the second site is.
const growthFactor = 10

// oldSite is what the site's earlier code left for adoption: balances, and a hundred votes on every tenth post.
const oldSite = `
	INSERT INTO wp_usermeta (user_id, meta_key, meta_value) SELECT seq, 'community_points', 1 + CRC32(seq) MOD 2000 FROM :members;
	INSERT INTO wp_postmeta (post_id, meta_key, meta_value)
		SELECT p.seq, 'difficulty_votes', (SELECT CONCAT('a:100:{', GROUP_CONCAT('i:', 1000 + v.seq, ';s:3:"mid";' SEPARATOR ''), '}') FROM seq_1_to_100 v)
		FROM :posts p WHERE p.seq MOD 10 = 0`

// pastUse is what two months with wptally would leave: each member has earned on one of those days; each post was
// viewed on three of them, a few posts far more than the rest, and has ten live marks; as many serials were issued.
const pastUse = `
	UPDATE wp_tally_ledger SET kind = 'adjustment', at = at - INTERVAL user_id MOD 60 DAY;
	INSERT INTO wp_tally_days (post_id, day, views, likes, dislikes)
		SELECT p.seq, CURDATE() - INTERVAL (p.seq + 20 * d.seq) MOD 60 DAY, 10 + 100000 DIV (1 + CRC32(p.seq) MOD 10000), p.seq MOD 7, 0
		FROM :posts p JOIN seq_1_to_3 d ORDER BY 1, 2;
	INSERT INTO wp_tally_stats (post_id, views, likes, anonymous_likes, unmirrored)
		SELECT post_id, SUM(views), SUM(likes), SUM(likes), TRUE FROM wp_tally_days GROUP BY post_id;
	INSERT INTO wp_tally_days (post_id, day, views, likes, dislikes) SELECT 0, day, SUM(views), SUM(likes), 0 FROM wp_tally_days GROUP BY day;
	INSERT INTO wp_tally_view_marks (visitor, post_id, viewed_at)
		SELECT UNHEX(MD5(p.seq * 10 + v.seq)), p.seq, NOW() FROM :posts p JOIN seq_0_to_9 v ORDER BY 1;
	INSERT INTO wp_tally_issues (counter_key, mode, number, issue_id, formatted, issued_at)
		SELECT 'earlier', 'live', seq - 1000, MD5(seq), seq - 1000, NOW() FROM :posts;
	INSERT INTO wp_tally_counters (counter_key, mode, live_current) SELECT 'earlier', 'live', COUNT(*) FROM wp_tally_issues`

// named is a figure and what it is of.
type named[T any] struct {
	name  string
	value T
}

// survey is what was measured on a site of one size.
type survey struct {
	posts    int
	commands []named[cost]
	requests []named[latency]
	// jobShare is the part of one core that the database spends on the scheduled jobs.
	jobShare []named[float64]
	// longestWait is that of a WordPress write while jobs ran.
	longestWait time.Duration
	// inBurst is the latency of other writes during a burst of views.
	inBurst []named[[]time.Duration]
}

func measureGrowth(ctx context.Context, o options) error {
	small, large := &survey{posts: o.posts}, &survey{posts: o.posts * growthFactor}
	for _, v := range []*survey{small, large} {
		if err := v.take(ctx, o); err != nil {
			return fmt.Errorf("%d posts: %w", v.posts, err)
		}
	}
	printGrowth(small, large)
	return nil
}

func (v *survey) take(ctx context.Context, o options) error {
	progress("%d posts and members, %d comments, votes and marks", v.posts, 10*v.posts)
	s, err := newStage(o, v.posts, v.posts, v.posts)
	if err != nil {
		return err
	}
	defer s.Close()
	command := func(name string, args ...string) error {
		c, err := s.command(ctx, io.Discard, args...)
		v.commands = append(v.commands, named[cost]{name, c})
		return err
	}
	steps := []named[func() error]{
		{"building", func() error { return s.giveHistory() }},
		{"adoption", func() error { return v.adopt(s) }},
		{"ageing", func() error { return s.exec(pastUse) }},
		{"first reconcile", func() error {
			return v.whileWordPressWrites(s, func() error { return command("first reconcile", "reconcile") })
		}},
		{"second reconcile", func() error { return command("second reconcile", "reconcile") }},
		{"verify", func() error { return command("verify", "verify") }},
	}
	for _, what := range strings.Fields("ledger votes stats issues") {
		steps = append(steps, named[func() error]{"export " + what, func() error { return command("export "+what, "export", what) }})
	}
	for _, step := range append(steps, []named[func() error]{
		{"scheduled jobs", func() error { return v.timeJobs(ctx, s) }},
		{"requests", func() error { return v.timeRequests(ctx, s, o) }},
		{"burst", func() error { return v.timeBurst(ctx, s, o.duration) }},
	}...) {
		start := time.Now()
		if err := step.value(); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		progress("  %-18s %5.1f s", step.name, time.Since(start).Seconds())
	}
	return ctx.Err()
}

func (s *stage) giveHistory() error {
	if _, err := s.addComments(10 * s.posts); err != nil {
		return err
	}
	return s.exec(oldSite)
}

// adopt times the first start, and leaves the sidecar stopped.
func (v *survey) adopt(s *stage) error {
	if _, err := s.Sidecar.Run("version"); err != nil { // So that building the program is not timed.
		return err
	}
	start := time.Now()
	if err := s.Sidecar.Start(); err != nil {
		return err
	}
	v.commands = append(v.commands, named[cost]{"adoption", cost{time.Since(start), s.sidecar().peakMB()}})
	if adopted, err := s.count(votes.stored); err != nil {
		return err
	} else if want := s.posts / 10 * 100; adopted != want {
		return fmt.Errorf("%d of %d votes were adopted", adopted, want)
	}
	return s.Sidecar.Stop()
}
