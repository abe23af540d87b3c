package stats

import (
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/feature"
)

// Prune would take such rows for the counts of posts that have gone missing.
func TestAnImportLeavesNoTotalsForDeletedPosts(t *testing.T) {
	f := newFixture(t)
	post, member := f.AddPost(1, "publish"), f.AddUser("ann")
	run := feature.NewRun(f.DB, feature.RunOptions{})
	counted := &SourceCounts{Total: Counts{Views: 5}}
	require.NoError(t, f.store.ImportCounts(t.Context(), run, "other",
		map[int64]*SourceCounts{post: counted, post + 1: counted}))
	_, err := f.store.ImportChoices(t.Context(), run, []SourceReaction{
		{PostID: post, UserID: member, Reaction: Like}, {PostID: post + 2, UserID: member, Reaction: Like},
	})
	require.NoError(t, err)

	require.Equal(t, []string{"5/1"}, f.Strings("SELECT CONCAT(views, '/', likes) FROM {tally_stats}"))
	require.EqualValues(t, 1, run.Counts["skipped, counts of deleted posts"])
	require.EqualValues(t, 1, run.Counts["skipped, members' reactions to deleted posts"])
	f.requireVerified()
}
