package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/wpdbtest"
)

func TestImportPrintsASummaryApartFromItsProgress(t *testing.T) {
	site := configure(t, wpdbtest.NewUnmigrated(t))
	_, stderr := wptally(t, 1, "import", "mycred")
	require.Contains(t, stderr, "not been adopted")
	firstStart(t, site)
	stdout, stderr := wptally(t, 1, "import", "mycred")
	require.Empty(t, stdout)
	require.Contains(t, stderr, "found nothing of mycred")

	site.AddMeta("user", 1, "mycred_default", "12.5")
	stdout, stderr = wptally(t, 0, "import", "myCred", "--round", "Up", "--dry-run")
	require.Contains(t, stdout, "import mycred (dry run): points imported: 13\n")
	require.Contains(t, stderr, "100%")
	require.Empty(t, site.Meta("user", 1, "community_points"))
	wptally(t, 0, "import", "mycred", "--round", "down")
	require.Equal(t, []string{"12"}, site.Meta("user", 1, "community_points"))

	wptally(t, 2, "import", "koko")
	wptally(t, 2, "import", "wp-ulike", "--type", "gold")
	wptally(t, 2, "import", "mycred", "--round", "sideways")
	wptally(t, 2, "import", "recipes", "--views-key", "_tally_views")
}
