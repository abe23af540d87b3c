package unlocks

import (
	"cmp"
	"context"
	"slices"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/wp"
)

const (
	// rightsPerImport is how many rights one transaction of an import takes.
	rightsPerImport = 100
	rightsImported  = "purchases imported"
)

// ForeignRight is a purchase that was made in another plugin.
type ForeignRight struct {
	UserID, PostID int64
	// At is the time of the purchase. Without it, that is the time of the import.
	At time.Time
}

// ImportRights lets members read what they bought in another plugin. It makes no entry and no event. It skips a
// member who has ever had the right here, so a repeat does not undo a refund.
func (s *Store) ImportRights(ctx context.Context, run *feature.Run, source string, rights []ForeignRight) error {
	for group := range slices.Chunk(rights, rightsPerImport) {
		var report map[string]int64
		attempt := func(isDryRun bool) error {
			return s.db.Tx(ctx, func(tx *wpdb.Tx) (err error) {
				report, err = s.importRights(ctx, tx, source, group, isDryRun)
				return err
			})
		}
		err := attempt(true) // It takes no lock, so that a repeat writes nothing.
		if err == nil && !run.DryRun && report[rightsImported] > 0 {
			err = attempt(false)
		}
		if err != nil {
			return err
		}
		for what, n := range report {
			run.Count(what, n)
		}
	}
	return nil
}

func (s *Store) importRights(ctx context.Context, tx *wpdb.Tx, source string, rights []ForeignRight, isDryRun bool) (
	report map[string]int64, err error,
) {
	var users, posts []int64
	for _, right := range rights {
		users, posts = append(users, right.UserID), append(posts, right.PostID)
	}
	users, err = wpdb.Column[int64](ctx, tx, "SELECT ID FROM {users} WHERE ID IN (?)", users)
	if err != nil {
		return nil, err
	}
	posts, err = wpdb.Column[int64](ctx, tx, "SELECT ID FROM {posts} WHERE ID IN (?)", posts)
	if err != nil {
		return nil, err
	}
	if !isDryRun {
		if _, err := s.ledger.Lock(ctx, tx, users); err != nil {
			return nil, err
		}
		if err := s.identities.RequireRecognized(ctx, tx, wp.Post, posts); err != nil {
			return nil, err
		}
	}
	known, err := wpdb.Select(ctx, tx, memberAndPostFields,
		"SELECT DISTINCT user_id, post_id FROM {tally_unlocks} WHERE user_id IN (?) AND post_id IN (?)", users, posts)
	if err != nil {
		return nil, err
	}

	report = map[string]int64{}
	var rows wpdb.Rows
	for _, right := range rights {
		switch key := (memberAndPost{right.UserID, right.PostID}); {
		case !slices.Contains(users, key.user) || !slices.Contains(posts, key.post):
			report["skipped, purchases of deleted users or posts"]++
		case slices.Contains(known, key):
			report["skipped, purchases already known"]++
		default:
			report[rightsImported]++
			known = append(known, key)
			rows.Add(key.user, key.post, source, cmp.Or(right.At, tx.Now()).UTC().Truncate(time.Second))
		}
	}
	if !isDryRun {
		tx.Queue("INSERT INTO {tally_unlocks} (user_id, post_id, source, at) VALUES ?", rows)
	}
	return report, nil
}
