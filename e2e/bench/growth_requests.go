package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"wptally/wpdb/cache"
)

// latency is the median time of a request that has the sidecar to itself: one of a stream, and the first after the
// one-second cache has lapsed.
type latency struct {
	steady, cold time.Duration
	// rows is how many the database reads for a cold request, and pages how many it fetches from disk for a steady one.
	rows, pages int
}

const steadyRequests = 40

func coldRequests(o options) int { return 2*o.rounds + 1 }

// warmUpRequests is how many of each kind come before the timed ones, about other posts and members. The database then
// has in memory what a site in use would, and not what the building of the site left there.
func warmUpRequests(o options) int { return o.posts / 40 }

func (v *survey) timeRequests(ctx context.Context, s *stage, o options) error {
	// Fresh entries slow /v1/me, and only on the small site would those of the first reconcile still be fresh.
	if err := s.exec("UPDATE wp_tally_ledger SET at = at - INTERVAL 2 MINUTE WHERE at > NOW() - INTERVAL 2 " +
		"MINUTE"); err != nil {
		return err
	}
	// Refresh would give every member a rank meanwhile, and cut the time just after midnight short.
	if err := s.Sidecar.Start("WPTALLY_SCHEDULE_REFRESH=off"); err != nil {
		return err
	}
	if err := s.openCounter(); err != nil {
		return err
	}
	if err := s.define("ranks", `{"ranks":[{"key":"new","name":"New","min":0},`+
		`{"key":"regular","name":"Regular","min":1000}]}`); err != nil {
		return err
	}
	timed := steadyRequests + coldRequests(o)
	firstComment, err := s.addComments(timed + warmUpRequests(o))
	if err != nil {
		return err
	}
	probes := s.probes(o, firstComment)
	for n := range warmUpRequests(o) {
		for _, probe := range probes {
			if _, err := s.send(ctx, probe.value(timed+n)); err != nil {
				return err
			}
		}
	}
	return v.timeProbes(ctx, s, o, probes)
}

// timeMidnight moves the site's time zone to where tomorrow has just begun, and counts a little on the new day.
func (v *survey) timeMidnight(ctx context.Context, s *stage, o options) error {
	time.Sleep(2 * time.Second) // So that no entry so far is in the new day's first second.
	if err := s.exec(`UPDATE wp_options SET option_value = (86400.5 - TIME_TO_SEC(UTC_TIME())) / 3600e0
		WHERE option_name = 'gmt_offset'`); err != nil {
		return err
	}
	time.Sleep(cache.Freshness + 100*time.Millisecond)
	for n := range 20 {
		id := s.scatter(n)
		for _, c := range []call{s.view(id), s.like(id), s.asMember(id, http.MethodPost, "/v1/me/check-in", "")} {
			if _, err := s.send(ctx, c); err != nil {
				return err
			}
		}
	}
	if counted, err := s.count("SELECT COUNT(*) FROM wp_tally_days WHERE day > UTC_DATE()"); err != nil {
		return err
	} else if counted == 0 {
		return errors.New("the site's day has not changed")
	}
	return v.timeProbes(ctx, s, o, chosen(o, s.midnightProbes()))
}

func (v *survey) timeProbes(ctx context.Context, s *stage, o options, probes []probe) error {
	type samples struct {
		times       []time.Duration
		rows, pages []int
	}
	all := make([]samples, len(probes))
	for n := range steadyRequests + coldRequests(o) {
		if n >= steadyRequests {
			time.Sleep(cache.Freshness + 100*time.Millisecond)
		}
		for i, probe := range probes {
			rowsBefore, pagesBefore, errBefore := s.rowsAndPagesRead()
			took, err := s.send(ctx, probe.value(n))
			rows, pages, errAfter := s.rowsAndPagesRead()
			if err := cmp.Or(errBefore, err, errAfter); err != nil {
				return err
			}
			of := &all[i]
			of.times = append(of.times, took)
			of.rows, of.pages = append(of.rows, rows-rowsBefore), append(of.pages, pages-pagesBefore)
		}
	}
	for i, probe := range probes {
		of := all[i]
		v.requests = append(v.requests, named[latency]{probe.name, latency{
			steady: median(of.times[:steadyRequests]), cold: median(of.times[steadyRequests:]),
			rows: median(of.rows[steadyRequests:]), pages: median(of.pages[:steadyRequests]),
		}})
	}
	return nil
}

// rowsAndPagesRead returns how many rows the server has read, including those that it rejected inside an index, and how
// many pages it has fetched from disk. Asking reads a few rows itself.
func (s *stage) rowsAndPagesRead() (rows, pages int, err error) {
	err = s.DB.QueryRow(`
		SELECT SUM(CASE WHEN variable_name LIKE 'innodb%' THEN 0 WHEN variable_name LIKE '%match' THEN -1 ELSE 1 END
				* CAST(variable_value AS SIGNED)),
			SUM((variable_name LIKE 'innodb%') * CAST(variable_value AS SIGNED))
		FROM information_schema.GLOBAL_STATUS WHERE variable_name IN ('handler_read_key', 'handler_read_next',
			'handler_read_prev', 'handler_read_rnd_next', 'handler_icp_attempts', 'handler_icp_match',
			'innodb_buffer_pool_reads')`).Scan(&rows, &pages)
	return rows, pages, err
}

// timeBurst sends webhooks and asks for serials, one at a time, while 256 connections send views.
func (v *survey) timeBurst(ctx context.Context, s *stage, duration time.Duration) error {
	const most = 2000
	firstComment, err := s.addComments(most)
	if err != nil {
		return err
	}
	burst, err := (&run{stage: s, trial: trial{views, true, 256}}).prepare(views.prepared(duration))
	if err != nil {
		return err
	}
	checkStored, err := s.expectWrites(views)
	if err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() {
		result, err := burst.run(ctx, 256, duration)
		if err == nil {
			err = checkStored(result.Sent) // So none was refused either.
		}
		ended <- err
	}()
	v.inBurst = []named[[]time.Duration]{{name: "webhook"}, {name: "serial"}}
	for n := 0; n == 0 || n < most && len(ended) == 0; n++ {
		for i, c := range []call{s.webhook(firstComment + n), s.serial(counterKey)} {
			took, err := s.send(ctx, c)
			if err != nil {
				return err
			}
			v.inBurst[i].value = append(v.inBurst[i].value, took)
		}
	}
	return <-ended
}

// send times one request to the sidecar, and fails if it is refused.
func (s *stage) send(ctx context.Context, c call) (time.Duration, error) {
	client := s.Sidecar.Client()
	for _, header := range c.headers {
		name, value, _ := strings.Cut(header, ": ")
		client = client.With(name, value)
	}
	start := time.Now()
	reply, err := client.Do(c.method, c.path, []byte(c.body))
	took := time.Since(start)
	if err != nil {
		return 0, err
	} else if reply.Status/100 != 2 {
		return 0, fmt.Errorf("%s %s: %s", c.method, c.path, reply)
	}
	return took, ctx.Err()
}
