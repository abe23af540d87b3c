package polls_test

import (
	"database/sql/driver"
	"log/slog"
	"testing"

	"github.com/DATA-DOG/go-sqlmock"
	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"wptally/wpdb"
	"wptally/wpdb/polls"
	"wptally/wpdb/wp"
)

// mockStore fails the test on any statement that it was not told to expect, after those that read the site.
func mockStore(t *testing.T) (*polls.Store, sqlmock.Sqlmock) {
	pool, mock, err := sqlmock.New()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, mock.ExpectationsWereMet()) })
	mock.ExpectQuery("wp_options").WillReturnRows(sqlmock.NewRows(nil))
	mock.ExpectQuery("wp_tally_settings").WillReturnRows(sqlmock.NewRows(nil))
	return newStore(wp.New(wpdb.Wrap(pool, pool, "wp_", slog.New(slog.DiscardHandler)))), mock
}

func pollRow(more ...driver.Value) *sqlmock.Rows {
	values := append([]driver.Value{
		"difficulty", 1, "How hard?", []byte(`[{"key":"easy"},{"key":"hard"}]`), "post", "members", 1, "always", 10,
		true, nil, nil, 0,
	}, more...)
	return sqlmock.NewRows(make([]string, len(values))).AddRow(values...)
}

func TestAListOf100PostsTakesThreeQueries(t *testing.T) {
	store, mock := mockStore(t)
	posts, rows := make([]int64, 100), sqlmock.NewRows(make([]string, 4))
	for i := range posts {
		posts[i] = int64(i + 1)
		rows.AddRow(posts[i], []byte(`{"easy":1}`), 0, "easy")
	}
	mock.ExpectQuery("wp_tally_identities").WillReturnRows(sqlmock.NewRows(nil))
	mock.ExpectQuery("wp_posts").WillReturnRows(rows)
	mock.ExpectQuery("wp_tally_polls").WillReturnRows(pollRow(nil, 0, ""))

	_, results, err := store.View(t.Context(), polls.Difficulty, posts, polls.Caller{UserID: 7})
	require.NoError(t, err)
	require.Len(t, results, 100)
}

func TestAVoteWhoseCommitFailsIsNotAcknowledged(t *testing.T) {
	store, mock := mockStore(t)
	mock.ExpectQuery("START "+
		"TRANSACTION.*wp_posts.*wp_tally_identities.*wp_tally_polls.*wp_tally_poll_tallies.*wp_tally_poll_votes").
		WillReturnRows(sqlmock.NewRows(make([]string, 1)), sqlmock.NewRows(make([]string, 3)).AddRow(1, 1, true),
			pollRow(1, []byte("{}"), 0, false), sqlmock.NewRows(nil), sqlmock.NewRows(nil))
	mock.ExpectExec("wp_tally_poll_tallies.*wp_tally_poll_totals.*wp_tally_poll_votes.*COMMIT").
		WillReturnError(mysql.ErrInvalidConn)
	mock.ExpectExec("ROLLBACK").WillReturnError(mysql.ErrInvalidConn)
	mock.ExpectClose()

	_, err := store.Cast(t.Context(), polls.Difficulty, 1, polls.Caller{UserID: 7}, []string{"easy"})
	require.ErrorIs(t, err, mysql.ErrInvalidConn)
}
