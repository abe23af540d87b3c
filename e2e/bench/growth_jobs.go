package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"wptally/jobs"
	"wptally/wpdb"
	"wptally/wpdb/features"
)

// defaultPeriods are those of the jobs' default schedules.
var defaultPeriods = map[wpdb.Job]time.Duration{
	wpdb.Credit: 5 * time.Minute, wpdb.Reverse: time.Minute, wpdb.Refresh: time.Minute, wpdb.Prune: time.Hour,
}

// timeJobs runs each job as the scheduler would, without waiting for its turn, and spreads the database's processor
// time over the job's period.
func (v *survey) timeJobs(ctx context.Context, s *stage) error {
	const runs = 3
	db, err := wpdb.Open(s.DSN(), s.Prefix, slog.Default())
	if err != nil {
		return err
	}
	defer db.Close()
	set := features.New(db, s.Sidecar.StateDir)
	// Once a low position has been asked for, refresh has the members to count too.
	for n := range 10 {
		if _, err := set.Points.Standing(ctx, int64(s.scatter(n))); err != nil {
			return err
		}
	}
	for _, job := range wpdb.Jobs {
		before := s.database.cpu()
		for range runs {
			if err := jobs.Run(ctx, db, set.All(), job, wpdb.RunOptions{}).Err(); err != nil {
				return err
			}
		}
		share := (s.database.cpu() - before).Seconds() / runs / defaultPeriods[job].Seconds()
		v.jobShare = append(v.jobShare, named[float64]{string(job), share})
	}
	return nil
}

// wordPressWrites lock the rows that WordPress would, mirrors included. They change nothing, so that their time is the
// wait for locks and not for the disk.
var wordPressWrites = []string{
	"UPDATE wp_postmeta SET meta_value = meta_value WHERE post_id = %d",
	"UPDATE wp_usermeta SET meta_value = meta_value WHERE user_id = %d",
	"UPDATE wp_posts SET post_status = post_status WHERE ID = %d",
	"UPDATE wp_comments SET comment_approved = comment_approved WHERE comment_post_ID = %d",
}

// whileWordPressWrites runs work, and notes the longest that one of a stream of WordPress's writes takes meanwhile.
func (v *survey) whileWordPressWrites(s *stage, work func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- work() }()
	for n, tick := 0, time.Tick(5*time.Millisecond); ; n++ {
		select {
		case err := <-ended:
			return err
		case <-tick:
		}
		for _, write := range wordPressWrites {
			start := time.Now()
			if _, err := s.DB.Exec(fmt.Sprintf(write, s.scatter(n))); err != nil {
				return cmp.Or(<-ended, err)
			}
			v.longestWait = max(v.longestWait, time.Since(start))
		}
	}
}
