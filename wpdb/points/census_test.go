package points_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/wpdb"
	"wptally/wpdb/points"
	"wptally/wpdb/wpdbtest"
)

// crowded has 400 more members, with the ids 101 to 500 and from -9 to 30 points, ten to each balance.
func crowded(t *testing.T) *fixture {
	f := beforeInstall(t)
	f.Exec("INSERT INTO {users} (ID) SELECT n + 100 FROM " + wpdbtest.Series(400))
	f.Exec("INSERT INTO {usermeta} (user_id, meta_key, meta_value) SELECT ID, 'community_points', CAST(ID MOD 40 AS SIGNED) - 9 FROM {users} WHERE ID > 100")
	return f.install()
}

func (f *fixture) position(user int64) int64 {
	f.t.Helper()
	f.store.ForgetPositions()
	standing, err := f.store.Standing(f.t.Context(), user)
	require.NoError(f.t, err)
	return standing.Position
}

func TestLowPositionsFollowEveryEntryAndNewUser(t *testing.T) {
	f, random := crowded(t), rand.New(rand.NewPCG(3, 4))
	for step := range 150 {
		user := 101 + random.Int64N(400)
		switch random.IntN(10) {
		case 0:
			f.AddUser(fmt.Sprint("idle", step))
		case 1:
			_, _, err := f.store.Adjust(t.Context(), fmt.Sprint(step), f.AddUser(fmt.Sprint("keen", step)), 20, "")
			require.NoError(t, err)
		case 2:
			f.Advance(time.Duration(random.IntN(100)) * time.Second)
		case 3:
			f.UpdateMeta("user", user, "community_points", fmt.Sprint(random.IntN(40)-9))
			f.RunJobs(f.store.Feature(), wpdb.RunOptions{}, wpdb.Refresh)
		default:
			_, _, err := f.store.Adjust(t.Context(), fmt.Sprint(step), user, 1+random.Int64N(30), "")
			require.NoError(t, err)
		}
		asker := 101 + random.Int64N(400)
		richer := f.Int(`SELECT COUNT(*) FROM {users} u LEFT JOIN {tally_accounts} a ON a.user_id = u.ID
			WHERE COALESCE(a.balance, 0) > (SELECT COALESCE(MAX(balance), 0) FROM {tally_accounts} WHERE user_id = ?)`, asker)
		require.Equal(t, richer+1, f.position(asker), "step %d", step)
	}
}

func TestADeletedUserLeavesTheLowPositionsAtTheNextCount(t *testing.T) {
	f := crowded(t)
	const high, low = 118, 130 // with 29 points and 1
	f.Advance(time.Hour)
	require.EqualValues(t, 291, f.position(low))

	f.Delete("user", 119)
	require.EqualValues(t, 10, f.position(high))
	f.RunJobs(f.store.Feature(), wpdb.RunOptions{}, wpdb.Refresh)
	require.EqualValues(t, 290, f.position(low))

	_, _, err := f.store.Adjust(t.Context(), "spends it all", 199, -30, "")
	require.NoError(t, err)
	f.Delete("user", 199)
	require.EqualValues(t, 289, f.position(low))

	f.Delete("user", 159)
	f.Advance(5*time.Minute + time.Second)
	require.EqualValues(t, 288, f.position(low), "without the job")
}

func TestAnEntryThatCommitsAfterALaterOneIsCounted(t *testing.T) {
	f := crowded(t)
	const climber, low = 120, 130
	f.Advance(time.Hour)
	slow, err := f.WordPress.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = slow.Exec("INSERT INTO "+wpdbtest.Prefix+"tally_ledger (user_id, kind, delta, balance, at) VALUES (?, 'adjustment', 59, 50, ?)", climber, f.Now())
	require.NoError(t, err)
	_, _, err = f.store.Adjust(t.Context(), "later", 119, 1, "")
	require.NoError(t, err)

	require.EqualValues(t, 291, f.position(low))
	require.NoError(t, slow.Commit())
	require.EqualValues(t, 292, f.position(low))
}

func TestOnlyTheFirstLowPositionReadsEveryMember(t *testing.T) {
	f := installed(t)
	f.Exec("INSERT INTO {users} (ID) SELECT n + 100 FROM " + wpdbtest.Series(9000))
	f.Exec(`INSERT INTO {tally_accounts} (user_id, balance) SELECT ID, ID FROM {users};
		INSERT INTO {tally_ledger} (user_id, kind, delta, balance, at) SELECT ID, 'opening', ID, ID, NOW() - INTERVAL 2 DAY FROM {users} ORDER BY ID;
		ANALYZE TABLE {users}, {tally_accounts}, {tally_ledger}`)
	ask := func(times int) int64 {
		return f.RowsRead(func(db *wpdb.DB) {
			store := points.New(db)
			for range times {
				store.ForgetPositions()
				standing, err := store.Standing(t.Context(), 101)
				require.NoError(t, err)
				require.EqualValues(t, 9000, standing.Position)
			}
		})
	}
	require.Less(t, ask(2)-ask(1), int64(1000))
}
