package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"wptally/api"
	"wptally/api/auth"
	"wptally/wpdb"
	"wptally/wpdb/features"
)

const doctorTimeout = 30 * time.Second

type doctorCommand struct{}

func (doctorCommand) Run(ctx context.Context, a *app) error {
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
	defer cancel()
	report := checkReport{app: a}

	secrets, err := a.secrets()
	report.check("the secret is well formed", err)
	_, proxyErr := api.ParseProxies(a.TrustedProxies)
	_, wechatErr := a.wechatSecret()
	_, scheduleErr := a.schedules()
	report.check("the proxies, WeChat settings and schedules can be read", proxyErr, wechatErr, scheduleErr)

	if db, err := a.openDatabase(); err != nil {
		report.check("", err)
	} else {
		defer db.Close()
		report.checkSite(ctx, features.New(db, a.stateDir()), secrets)
	}
	if report.faults > 0 {
		return errReported
	}
	return nil
}

type checkReport struct {
	*app
	faults int
}

func (r *checkReport) checkSite(ctx context.Context, set *features.Set, secrets auth.Secrets) {
	r.check("the state folder can be written to", set.Serials.CheckStateDir())
	checkup := set.DB.Examine(ctx)
	for _, notice := range checkup.Notices {
		r.line("note", notice)
	}
	for _, fault := range checkup.Faults {
		r.check("", fault)
	}
	if len(checkup.Faults) > 0 {
		return
	}
	r.line("ok", "the database answers, with WordPress's tables in InnoDB and the grants that wptally needs")
	if r.WechatAppid != "" {
		r.check("WeChat login may add users", set.DB.CheckMayAddUsers(ctx))
	}

	err := set.CheckPrepared(ctx)
	if errors.Is(err, features.ErrNotAdopted) {
		r.line("note", err.Error())
		return
	}
	if !r.check("the site has been migrated and adopted", err) {
		return
	}
	if secrets != nil {
		r.check("the secret opens the key by which guests are recognised", auth.CheckVisitorKey(ctx, set.DB, secrets))
	}
	r.check("no counter is behind the serials that it has issued", set.Serials.CheckMarks(ctx)...)
	for _, job := range wpdb.Jobs {
		r.noteJob(ctx, set.DB, job)
	}
}

// noteJob is no fault of the set-up: a job is also overdue while serve is simply stopped.
func (r *checkReport) noteJob(ctx context.Context, db *wpdb.DB, job wpdb.Job) {
	status, err := job.Status().Load(ctx, db)
	switch {
	case err != nil:
		r.check("", err)
	case status.Error != "":
		r.line("note", fmt.Sprintf("the last run of the %s job failed: %s", job, status.Error))
	case status.Overdue(db.Now()):
		r.line("note", fmt.Sprintf("the %s job has missed three runs: is `wptally serve` running?", job))
	}
	for _, held := range status.Held {
		r.line("note", fmt.Sprintf("the %s job is holding back: %s", job, held))
	}
}

// check prints each fault, or else what is well.
func (r *checkReport) check(well string, errs ...error) (ok bool) {
	before := r.faults
	for _, err := range errs {
		if fault, hasFix := errors.AsType[*wpdb.Fault](err); hasFix {
			r.line("FAULT", fault.Problem)
			r.line("", "fix: "+fault.Fix)
		} else if err != nil {
			r.line("FAULT", err.Error())
		}
		if err != nil {
			r.faults++
		}
	}
	if ok = r.faults == before; ok {
		r.line("ok", well)
	}
	return ok
}

func (r *checkReport) line(label, text string) { fmt.Fprintf(r.out, "%-6s%s\n", label, text) }
