package wpdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb"
	"wptally/wpdb/wpdbtest"
)

func TestInstancesThatStartTogetherMigrateOnce(t *testing.T) {
	site := wpdbtest.NewUnmigrated(t)
	require.ErrorIs(t, site.CheckSchema(t.Context()), wpdb.ErrNotMigrated)
	instances := []*wpdb.DB{site.DB, site.SecondInstance(), site.SecondInstance()}

	for _, err := range wpdbtest.AtOnce(len(instances), func(i int) error { return instances[i].Migrate(t.Context()) }) {
		require.NoError(t, err)
	}
	require.NoError(t, site.CheckSchema(t.Context()))
	require.Empty(t, site.Strings("SELECT version_id FROM {tally_migrations} WHERE version_id > 0 GROUP BY version_id HAVING COUNT(*) > 1"))
}

func TestEveryMigrationCanRunAgainAfterBeingCutShort(t *testing.T) {
	site := wpdbtest.New(t)
	before := site.Checksums()
	site.Exec("DELETE FROM {tally_migrations} WHERE version_id > 0")
	require.NoError(t, site.Migrate(t.Context()))

	after := site.Checksums()
	for _, bookkeeping := range []string{"tally_migrations", "tally_migration_lock"} {
		table := site.Database + "." + wpdbtest.Prefix + bookkeeping
		after[table] = before[table]
	}
	require.Equal(t, before, after)
}
