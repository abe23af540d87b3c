package main

import (
	"fmt"
	"net/http"

	"wptally/e2e/site"
)

// callers is who sends a kind of request.
type callers int

const (
	guests   callers = iota
	programs         // for members, with a token that has only sub, role and exp
	browsers         // of members, with the cookies of a WordPress login
)

// work is a kind of request.
type work struct {
	name string
	// baseline is the work that this one is compared with, if any. target is the ratio to it that is wanted.
	baseline *work
	target   float64
	viaNginx bool
	// onSocket puts it on a second site, whose sidecar listens on a Unix socket.
	onSocket bool
	callers  callers
	// ceiling is a rate that it is not expected to reach, and decides how many requests are prepared. A run that uses
	// them up ends early.
	ceiling int
	// setUp, if there is one, makes what a run of count requests needs.
	setUp func(r *run, count int) error
	// nth makes a run's nth request.
	nth func(r *run, n int) call
	// stored has queries that each count the writes that the database holds. It is empty for a read.
	stored []string
	// storedFile, if there is one, has a line for each write.
	storedFile string
	// check, if there is one, fails if what is read after a run is wrong.
	check func(r *run) error
}

const (
	ajax        = "/wp-admin/admin-ajax.php?action="
	storedVotes = "SELECT COUNT(*) FROM wp_tally_poll_votes"
	// talliedVotes adds up the polls' own totals.
	talliedVotes = `SELECT SUM(COALESCE(JSON_VALUE(counts, '$.easy'), 0) + COALESCE(JSON_VALUE(counts, '$.mid'), 0) +
		COALESCE(JSON_VALUE(counts, '$.hard'), 0)) FROM wp_tally_poll_totals`
	storedBalances = "SELECT COALESCE(SUM(balance), 0) FROM wp_tally_accounts"
)

// The baselines.
var (
	phpWrite = &work{
		name: "php-write", viaNginx: true, ceiling: 5_000,
		nth: func(r *run, n int) call {
			return r.asGuest(http.MethodPost, fmt.Sprint(ajax, "bench_view&post=", r.post(n)), "")
		},
		stored: []string{"SELECT SUM(meta_value) FROM wp_postmeta WHERE meta_key = 'views'"},
	}
	phpRead = &work{
		name: "php-read", viaNginx: true, ceiling: 5_000,
		nth: func(r *run, n int) call {
			return r.asGuest(http.MethodGet, ajax+"bench_stats&posts="+r.thirtyPosts(n), "")
		},
	}
	phpAppend = &work{
		name: "php-append", viaNginx: true, onSocket: true, ceiling: 50_000, storedFile: appendedFile,
		nth: func(r *run, n int) call {
			return r.asGuest(http.MethodPost, fmt.Sprint("/append.php?post=", r.post(n)), "")
		},
	}
)

// Views, by each way that they can come.
var (
	storedViews = []string{
		"SELECT COALESCE(SUM(views), 0) FROM wp_tally_stats", "SELECT COUNT(*) FROM wp_tally_last_views",
	}

	views = &work{
		name: "view", baseline: phpWrite, target: 80, ceiling: 50_000, stored: storedViews,
		nth: func(r *run, n int) call { return r.view(r.post(n)) },
	}
	proxiedViews = &work{
		name: "view-via-nginx", baseline: phpAppend, target: 0.7, viaNginx: true, onSocket: true, ceiling: 50_000,
		stored: storedViews,
		nth:    func(r *run, n int) call { return r.view(r.post(n)).under("/tally") },
	}
	relayedViews = &work{
		name: "view-via-relay", baseline: phpWrite, target: 5, viaNginx: true, onSocket: true, ceiling: 15_000,
		stored: storedViews,
		nth: func(r *run, n int) call {
			return r.view(r.post(n)).under(site.RelayURL)
		},
	}
	memberViews = &work{
		name: "member-view", baseline: phpWrite, target: 60, callers: browsers, ceiling: 30_000,
		stored: append([]string{"SELECT COUNT(*) FROM wp_tally_last_views WHERE LENGTH(visitor) = 8"}, storedViews...),
		nth: func(r *run, n int) call {
			return r.asBrowser(r.member(n), fmt.Sprintf("/v1/posts/%d/views", r.memberPost(n)), "")
		},
	}
)

// The other writes.
var (
	likes = &work{
		name: "like", baseline: phpWrite, target: 80, ceiling: 50_000,
		stored: []string{
			"SELECT COALESCE(SUM(likes), 0) FROM wp_tally_stats", "SELECT COUNT(*) FROM wp_tally_reactions",
		},
		nth: func(r *run, n int) call { return r.like(r.post(n)) },
	}
	commentLikes = &work{
		name: "comment-like", baseline: phpWrite, target: 80, ceiling: 50_000,
		stored: []string{
			"SELECT COALESCE(SUM(likes), 0) FROM wp_tally_comment_stats", "SELECT COUNT(*) FROM wp_tally_comment_likes",
		},
		setUp: func(r *run, _ int) error { return r.needComments(1) },
		nth: func(r *run, _ int) call {
			return r.asGuest(http.MethodPut, fmt.Sprintf("/v1/comments/%d/reaction", r.firstComment), "")
		},
	}
	votes = &work{
		name: "vote", baseline: phpWrite, target: 80, callers: programs, ceiling: 40_000,
		stored: []string{storedVotes, talliedVotes},
		nth:    func(r *run, n int) call { return r.vote(r.memberPost(n), r.member(n)) },
	}
	guestBallots = &work{
		name: "guest-ballot", baseline: phpWrite, target: 80, ceiling: 40_000,
		stored: []string{"SELECT COUNT(*) FROM wp_tally_poll_guests", talliedVotes},
		nth:    func(r *run, n int) call { return r.guestBallot(r.post(n), n) },
	}
	serials = &work{
		name: "serial", baseline: phpWrite, target: 80, ceiling: 40_000,
		stored: []string{
			"SELECT COUNT(*) FROM wp_tally_issues WHERE mode = 'live'",
			"SELECT SUM(live_current) FROM wp_tally_counters",
		},
		nth: func(r *run, n int) call {
			if r.spread {
				return r.serial(fmt.Sprint(counterKey, r.scatter(n)))
			}
			return r.serial(counterKey)
		},
	}
	checkIns = &work{
		name: "check-in", baseline: phpWrite, target: 30, callers: browsers, ceiling: membersPerSecond,
		stored: []string{"SELECT COUNT(*) FROM wp_tally_check_ins", storedBalances}, // The first day pays 1.
		nth:    func(r *run, n int) call { return r.asBrowser(r.member(n), "/v1/me/check-in", "") },
	}
	unlocks = &work{
		name: "unlock", baseline: phpWrite, target: 20, callers: browsers, ceiling: membersPerSecond,
		stored: []string{
			"SELECT COUNT(*) FROM wp_tally_unlocks",
			fmt.Sprintf("SELECT -(%s WHERE user_id <> 1) DIV %d", storedBalances, price),
			fmt.Sprintf("SELECT (%s WHERE user_id = 1) DIV %d", storedBalances, price*authorShare/100),
		},
		nth: func(r *run, n int) call {
			return r.asBrowser(r.member(n), fmt.Sprintf("/v1/posts/%d/unlock", r.post(n)),
				fmt.Sprintf(`{"price":%d}`, price))
		},
	}
	webhooks = &work{
		name: "webhook", baseline: phpWrite, target: 8, ceiling: 8_000,
		stored: []string{"SELECT COUNT(*) FROM wp_tally_ledger WHERE kind = 'credit'"},
		setUp:  (*run).needComments,
		nth:    func(r *run, n int) call { return r.webhook(r.firstComment + n) },
	}
)

// The reads.
var (
	stats = &work{
		name: "stats", baseline: phpRead, target: 200, ceiling: 70_000,
		nth: func(r *run, n int) call { return r.asGuest(http.MethodGet, "/v1/stats?posts="+r.thirtyPosts(n), "") },
	}
	liveViewers = &work{
		name: "live-poll", ceiling: 70_000, setUp: (*run).castLiveBallots, check: (*run).checkLiveResult,
		nth: func(r *run, n int) call { return r.fromGuest(uint32(n%viewers), http.MethodGet, r.livePath(), "") },
	}
)

func (r *run) needComments(count int) (err error) {
	r.firstComment, err = r.addComments(count)
	return err
}
