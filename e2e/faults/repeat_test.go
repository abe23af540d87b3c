package faults_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wptally/e2e/faults"
	"wptally/wpdb/wpdbtest/mariadb"
)

// Between a commit and its write to disk, others can already read it. Switching the write off holds that moment open.
func TestARepeatIsAcknowledgedOnlyOnceTheFirstIsOnDisk(t *testing.T) {
	t.Parallel()
	server, err := mariadb.Start(t.TempDir(), "--innodb-flush-log-at-timeout=2700")
	require.NoError(t, err)
	t.Cleanup(server.Kill)
	rig := faults.NewRig(t, server)
	sidecar := rig.Serve(server.Addr, faults.NoJobs...)
	send := newWriter(rig, sidecar)
	logPosition := func(which string) int64 {
		return rig.Int("SELECT variable_value FROM information_schema.global_status WHERE variable_name = ?",
			"INNODB_LSN_"+which)
	}
	withoutDisk := func(work func()) {
		rig.Exec("SET GLOBAL innodb_flush_log_at_trx_commit = 0")
		work()
		rig.Exec("SET GLOBAL innodb_flush_log_at_trx_commit = 1")
	}
	crash := func() {
		server.Kill()
		require.NoError(t, server.Restart())
	}

	heldOpen := 0
	for _, w := range everyWrite {
		acknowledge := func() {
			reply, err := send(w)
			require.NoError(t, err)
			assert.Less(t, reply.Status, 300, "%s: %s", w.route, reply)
		}
		if slices.Contains(goneOnARepeat, w.route) {
			acknowledge()
			continue
		}
		withoutDisk(acknowledge)
		committed := logPosition("CURRENT")
		if logPosition("FLUSHED") < committed {
			heldOpen++
		}
		acknowledge()
		assert.GreaterOrEqual(t, logPosition("FLUSHED"), committed, w.route)
	}
	require.Greater(t, heldOpen, len(everyWrite)/2, "the server seldom writes its log unasked")
	acknowledged := rig.Checksums()
	crash()
	require.Equal(t, acknowledged, rig.Checksums())
	sidecar.RequireVerified()

	// Nor may a request that is refused raise the mark to such a number, which would stop the counter after the crash.
	withoutDisk(func() {
		rig.Exec("UPDATE {tally_counters} SET live_current = 500, enabled = FALSE WHERE counter_key = 'spare'")
	})
	call(t, http.StatusConflict, sidecar.Client().With("Idempotency-Key", writersKey+"-2"),
		http.MethodPost, "/v1/counters/spare/issues", nil)
	crash()
	require.Contains(t,
		call(t, http.StatusOK, sidecar.Admin, http.MethodGet, "/v1/admin/counters/spare", nil).Body, `"raise_to":null`)
}
