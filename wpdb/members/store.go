// Package members knows which WordPress user a WeChat user is, and makes one where there is none.
package members

import (
	"context"
	"sync"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/batch"
)

const pruneBudget = 20_000

var links = wpdb.Span{Table: "{tally_wechat_links}", ID: "user_id"}

// Store is the site's members.
type Store struct {
	db      *wpdb.DB
	signups *batch.Batcher[WeChatID, int64]
}

// New returns the store. It does not touch the database.
func New(db *wpdb.DB) *Store {
	s := &Store{db: db}
	s.signups = batch.New(db, "signups", s.linkAll)
	return s
}

// Feature hands the store to the commands and jobs.
func (s *Store) Feature() wpdb.Feature {
	return wpdb.Feature{
		Name:  "members",
		Tasks: map[wpdb.Job]wpdb.Task{wpdb.Prune: s.prune},
		Invariants: []wpdb.Invariant{{
			Name: "a user is one WeChat user at most",
			Over: links,
			Breaches: `SELECT CONCAT('user ', user_id, ' is linked to ', COUNT(DISTINCT openid), ' openids') FROM {tally_wechat_links}
				WHERE user_id BETWEEN :first AND :last GROUP BY user_id HAVING COUNT(DISTINCT openid) > 1`,
		}},
		PersonalData: func(userID int64) []wpdb.Table { return []wpdb.Table{s.linksTable(userID)} },
		Erase:        func(ctx context.Context, userID int64) error { return s.unlink(ctx, []int64{userID}) },
	}
}

func (s *Store) linksTable(userID int64) wpdb.Table {
	type link struct {
		WeChatID
		at time.Time
	}
	return wpdb.Table{
		Name:    "wechat",
		Columns: []string{"user_id", "appid", "openid", "linked_at"},
		Rows: func(ctx context.Context, emit func(...any) error) error {
			found, err := wpdb.Select(ctx, s.db, func(l *link) []any { return []any{&l.AppID, &l.OpenID, &l.at} },
				"SELECT appid, openid, linked_at FROM {tally_wechat_links} WHERE user_id = ? ORDER BY appid", userID)
			for _, l := range found {
				if err := emit(userID, l.AppID, l.OpenID, l.at); err != nil {
					return err
				}
			}
			return err
		},
	}
}

func (s *Store) unlink(ctx context.Context, users []int64) error {
	return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		_, err := tx.Exec(ctx, "DELETE FROM {tally_wechat_links} WHERE user_id IN "+wpdb.In(users))
		return err
	})
}

// prune forgets the openids of deleted users.
func (s *Store) prune(ctx context.Context, run *wpdb.Run) error {
	const orphans = " FROM {tally_wechat_links} l LEFT JOIN {users} u ON u.ID = l.user_id WHERE u.ID IS NULL"
	heldBack := sync.OnceValues(func() (bool, error) {
		missing, err := wpdb.Value[int64](ctx, s.db, "SELECT COUNT(*)"+orphans)
		if err != nil {
			return false, err
		}
		total, err := links.Count(ctx, s.db)
		return err == nil && run.HoldsBack("WeChat members are missing from WordPress, and their links were kept", missing, total), err
	})
	return run.Sweep(ctx, wpdb.Sweep{Name: "members.prune", Over: links, Budget: pruneBudget}, func(chunk wpdb.Chunk) error {
		users, err := wpdb.Column[int64](ctx, s.db, chunk.SQL("SELECT DISTINCT l.user_id"+orphans+" AND l.user_id BETWEEN :first AND :last"))
		if err != nil || len(users) == 0 {
			return err
		}
		if held, err := heldBack(); err != nil || held {
			return err
		}
		return run.Do("deleted users' WeChat links removed", int64(len(users)), func() error { return s.unlink(ctx, users) })
	})
}
