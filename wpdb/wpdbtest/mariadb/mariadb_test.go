package mariadb_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/wpdbtest/mariadb"
)

func TestCommittedDataSurvivesAKill(t *testing.T) {
	server, err := mariadb.Start(t.TempDir(), "--max-connections=77")
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	db, err := sql.Open("mysql", server.DSN("")+"?multiStatements=true")
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE DATABASE d; CREATE TABLE d.t AS SELECT 7 AS n")
	require.NoError(t, err)

	server.Kill()
	require.Error(t, db.Ping())
	require.NoError(t, server.Restart())

	var n, maxConnections int
	require.NoError(t, db.QueryRow("SELECT n, @@max_connections FROM d.t").Scan(&n, &maxConnections))
	require.Equal(t, []int{7, 77}, []int{n, maxConnections})
}
