package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

const (
	off = "off"
	// A job is overdue when it has missed this many runs.
	missedRuns = 3
)

// Schedule is when a job runs. The zero value is never.
type Schedule struct {
	text  string
	times cron.Schedule
}

// ParseSchedule reads a five-field cron expression, a descriptor such as "@every 5m", or "off". Times are in UTC, which
// skips and repeats no hour, unless the expression begins with CRON_TZ=.
func ParseSchedule(text string) (Schedule, error) {
	text = strings.Join(strings.Fields(text), " ")
	if strings.EqualFold(text, off) {
		return Schedule{}, nil
	}
	zoned := text
	if !strings.HasPrefix(text, "CRON_TZ=") && !strings.HasPrefix(text, "TZ=") {
		zoned = "CRON_TZ=UTC " + text
	}
	// The blank keeps the parser from panicking on a zone with nothing after it.
	times, err := cron.ParseStandard(zoned + " ")
	if err == nil && times.Next(time.Now()).IsZero() {
		err = errors.New("that time never comes")
	}
	if err != nil {
		return Schedule{}, fmt.Errorf(`%q is not a schedule such as "*/5 * * * *", "@every 5m" or "off": %w`, text, err)
	}
	return Schedule{text: text, times: times}, nil
}

func (s Schedule) String() string { return cmp.Or(s.text, off) }

// dueBy returns when a job that last succeeded at a moment becomes overdue, or nil if it is off.
func (s Schedule) dueBy(moment time.Time) *time.Time {
	if s.times == nil {
		return nil
	}
	for range missedRuns {
		moment = s.times.Next(moment)
	}
	return new(moment.UTC())
}
