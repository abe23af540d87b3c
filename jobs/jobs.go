// Package jobs runs the features' periodic work, on a schedule or by hand. It holds no SQL.
package jobs

import (
	"context"

	"wptally/wpdb"
)

// Run does each feature's part in a job. A part that fails or panics is noted in the result, and stops no other.
func Run(ctx context.Context, db *wpdb.DB, features []wpdb.Feature, job wpdb.Job, options wpdb.RunOptions) *wpdb.Run {
	run := db.NewRun(options)
	for _, feature := range features {
		if task := feature.Tasks[job]; task != nil {
			run.Try(feature.Name, func() error { return task(ctx, run) })
		}
	}
	return run
}
