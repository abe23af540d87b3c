package wpdb

import "time"

// JobStatus is the record of a job's scheduled runs, shared by all instances.
type JobStatus struct {
	Schedule    string     `json:"schedule"`
	LastRun     *time.Time `json:"last_run"`
	LastSuccess *time.Time `json:"last_success"`
	// DueBy is when the job will have missed three runs, unless one succeeds before. It is nil for a job that is off.
	DueBy *time.Time `json:"due_by"`
	// Error, Held and Counts are those of the last run.
	Error  string           `json:"error"`
	Held   []string         `json:"held"`
	Counts map[string]int64 `json:"counts"`
}

// Status is where the job's record is stored.
func (j Job) Status() Setting[JobStatus] {
	return Setting[JobStatus]{Name: "job." + string(j), Default: func() JobStatus {
		return JobStatus{Schedule: "off", Held: []string{}, Counts: map[string]int64{}}
	}}
}

// Overdue reports whether the job has gone three runs without a success.
func (s JobStatus) Overdue(now time.Time) bool { return s.DueBy != nil && now.After(*s.DueBy) }
