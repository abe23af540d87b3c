//go:build cluster

package cluster

import (
	"database/sql"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wptally/e2e/faults"
	"wptally/wpdb/wpdbtest/mariadb"
)

// retries is how many transactions the instances have run again.
func retries(instances ...*faults.Instance) (sum float64) {
	for _, instance := range instances {
		sum += instance.Metric("wptally_transaction_retries_total")
	}
	return sum
}

// conflicts is how many transactions the nodes have ended in favour of another node's.
func conflicts(t *testing.T) (sum int64) {
	for _, node := range nodes {
		pool, err := sql.Open("mysql", node.DSN(""))
		require.NoError(t, err)
		var count int64
		require.NoError(t, pool.QueryRow(`SELECT SUM(variable_value) FROM information_schema.global_status
			WHERE variable_name IN ('WSREP_LOCAL_CERT_FAILURES', 'WSREP_LOCAL_BF_ABORTS')`).Scan(&count))
		require.NoError(t, pool.Close())
		sum += count
	}
	return sum
}

func TestWritesToDifferentPostsDoNotConflict(t *testing.T) {
	rig := faults.NewRig(t, nodes[0])
	a, b := rig.Serve(nodes[1].Addr, faults.NoJobs...), rig.Serve(nodes[2].Addr, faults.NoJobs...)
	load := rig.StartMix(faults.Spread, 16, a, b)
	load.Flow() // Each client has published its post.

	before, refused, goal := conflicts(t), load.Unavailable.Load(), load.Acknowledged.Load()+3000
	faults.Await(t, "writes flow", func() bool { return load.Acknowledged.Load() >= goal })
	assert.Equal(t, before, conflicts(t), "conflicts")
	assert.Equal(t, refused, load.Unavailable.Load(), "503s")
	load.Finish()
	require.EqualValues(t, 2, rig.Int("SELECT COUNT(DISTINCT node) FROM {tally_site_days}"))
	require.EqualValues(t, 2, rig.Int("SELECT COUNT(DISTINCT node) FROM {tally_poll_totals} WHERE version > 0"))
}

// The rates are printed and not judged. What is checked is that these writes are exact too.
func TestRate(t *testing.T) {
	const turns, turnLength = 3, 4 * time.Second
	for name, mix := range map[string]faults.Mix{"spread": faults.Spread, "contended": faults.Contended} {
		t.Run(name, func(t *testing.T) {
			rig := faults.NewRig(t, nodes[0])
			serve := func(node *mariadb.Server) *faults.Instance { return rig.Serve(node.Addr, faults.NoJobs...) }
			first, beside, apart := serve(nodes[1]), serve(nodes[1]), serve(nodes[2])
			load := rig.StartMix(mix, 64, first, beside, apart)
			load.Flow()

			// The two take turns, so that a busy moment of the machine does not pass for a difference.
			var rates [2][]float64
			var refused, conflicted [2]int64
			for turn := range 2 * turns {
				side := turn % 2
				load.Use(first, []*faults.Instance{beside, apart}[side])
				time.Sleep(turnLength / 4) // Tries that went to the third instance end meanwhile.
				refusedBefore, conflictsBefore := load.Unavailable.Load(), conflicts(t)
				start, before := time.Now(), load.Acknowledged.Load()
				time.Sleep(turnLength)
				rates[side] = append(rates[side],
					float64(load.Acknowledged.Load()-before)/time.Since(start).Seconds())
				refused[side] += load.Unavailable.Load() - refusedBefore
				conflicted[side] += conflicts(t) - conflictsBefore
			}
			median := func(i int) float64 { return slices.Sorted(slices.Values(rates[i]))[turns/2] }
			for i, where := range []string{"one node", "two nodes"} {
				t.Logf("RATE %s work on %s: %.0f writes a second (%.0f%%), %d conflicts, %d 503s",
					name, where, median(i), 100*median(i)/median(0), conflicted[i], refused[i])
			}
			load.Finish()
		})
	}
}
