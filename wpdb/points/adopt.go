package points

import (
	"context"

	"wptally/wpdb"
)

// adoption records what the site already has, and moves no balance.
func (s *Store) adoption() []wpdb.AdoptionStep {
	return []wpdb.AdoptionStep{
		// These two are quick. The rest may take minutes or be cut short, and what goes live meanwhile is not history.
		noteAwaited("drafts", Post, "post_status NOT IN ('publish', 'trash', 'spam', 'inherit')"),
		noteAwaited("held comments", Comment, "comment_approved = '0'"),
		{Name: "posts", Over: wpdb.Posts, Adopt: s.adoptSubjects(Post, "$status IN ('publish', 'trash', 'spam') AND a.object_id IS NULL")},
		{Name: "comments", Over: wpdb.Comments, Adopt: s.adoptSubjects(Comment, "$status = '0' OR a.object_id IS NULL")},
		// Small chunks, because this step locks rows that WordPress writes too.
		{Name: "balances", Over: wpdb.Span{Table: "{users}", ID: "ID", Rows: 250}, Adopt: s.adoptBalances},
	}
}

func noteAwaited(name string, object Object, condition string) wpdb.AdoptionStep {
	span := storageOf[object].rows
	span.Where = condition
	return wpdb.AdoptionStep{Name: name, Over: span, Adopt: func(ctx context.Context, tx *wpdb.Tx, chunk wpdb.Chunk) error {
		_, err := tx.Exec(ctx, chunk.SQL(object.sql(
			"INSERT INTO {tally_awaited} (object, object_id) SELECT $object, $id FROM $table WHERE $id BETWEEN :first AND :last AND "+condition)))
		return err
	}}
}

// adoptSubjects records what is marked or meets the condition, in which a is the subject's row of tally_awaited.
func (s *Store) adoptSubjects(object Object, condition string) func(context.Context, *wpdb.Tx, wpdb.Chunk) error {
	return func(ctx context.Context, tx *wpdb.Tx, chunk wpdb.Chunk) error {
		ids, err := wpdb.Column[int64](ctx, tx, chunk.SQL(object.sql(`
			SELECT $id FROM $table LEFT JOIN {tally_awaited} a ON a.object = $object AND a.object_id = $id
			WHERE $id BETWEEN :first AND :last AND (`+condition+` OR $marked)`)))
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, chunk.SQL(object.sql("DELETE FROM {tally_awaited} WHERE object = $object AND object_id <= :last"))); err != nil {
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
