package points

import (
	"context"

	"wptally/wpdb"
)

// adoption records what the site already has, and moves no balance.
func (s *Store) adoption() []wpdb.AdoptionStep {
	return []wpdb.AdoptionStep{
		{Name: "posts", Over: wpdb.Posts, Adopt: s.adoptSubjects(Post, "$status IN ('publish', 'trash', 'spam') OR $marked")},
		{Name: "comments", Over: wpdb.Comments, Adopt: s.adoptSubjects(Comment, "TRUE")},
		// Small chunks, because this step locks rows that WordPress writes too.
		{Name: "balances", Over: wpdb.Span{Table: "{users}", ID: "ID", Rows: 250}, Adopt: s.adoptBalances},
	}
}

func (s *Store) adoptSubjects(object Object, condition string) func(context.Context, *wpdb.Tx, wpdb.Chunk) error {
	return func(ctx context.Context, tx *wpdb.Tx, chunk wpdb.Chunk) error {
		ids, err := wpdb.Column[int64](ctx, tx, chunk.SQL(object.sql("SELECT $id FROM $table WHERE $id BETWEEN :first AND :last AND ("+condition+")")))
		if err != nil {
			return err
		}
		// No site: it is needed only to pay, which this judge never does.
		_, err = s.settle(ctx, tx, nil, object.subjects(ids), judgeHistory)
		return err
	}
}

func (s *Store) adoptBalances(ctx context.Context, tx *wpdb.Tx, chunk wpdb.Chunk) error {
	users, err := wpdb.Column[int64](ctx, tx, chunk.SQL(`
		SELECT DISTINCT u.ID FROM {users} u JOIN {usermeta} m ON m.user_id = u.ID AND CAST(m.meta_key AS BINARY) = ?
		WHERE u.ID BETWEEN :first AND :last`), balanceKey)
	if err != nil {
		return err
	}
	return s.bookDifferences(ctx, tx, users, Opening)
}
