package api

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/wpdb"
)

func TestACrowdNeitherFillsTheRateLimiterNorFreesAFlooder(t *testing.T) {
	limiter, flooder, now := newRateLimiter(), wpdb.Visitor{UserID: 1}, time.Now()
	for range requestBurst {
		require.NoError(t, limiter.admit(flooder, now))
	}
	for id := range int64(3 * maxLimitedVisitors) {
		require.NoError(t, limiter.admit(wpdb.Visitor{UserID: 2 + id}, now))
	}
	require.LessOrEqual(t, len(limiter.fullAt), maxLimitedVisitors)
	require.ErrorIs(t, limiter.admit(flooder, now), errRateLimited)
	require.NoError(t, limiter.admit(flooder, now.Add(requestCost)))
	require.ErrorIs(t, limiter.admit(flooder, now.Add(requestCost)), errRateLimited)
}
