package api

import (
	"maps"
	"net/http"
	"sync"
	"time"

	"wptally/api/problem"
	"wptally/wpdb"
)

const (
	requestsPerSecond = 50
	requestBurst      = 200
	// requestCost is how long a visitor's allowance takes to recover from one request.
	requestCost = time.Second / requestsPerSecond
	// Beyond this many visitors the least active are forgotten, which only refills their allowance.
	maxLimitedVisitors = 20_000
)

var errRateLimited = problem.New(http.StatusTooManyRequests, "rate_limited",
	"Too many requests: a visitor may make %d a second, in bursts of %d.", requestsPerSecond, requestBurst)

// rateLimiter is a token bucket for each visitor, kept as the moment at which it will be full again. Most visitors
// come once, so a new one must cost no more than an entry in a map.
type rateLimiter struct {
	mu     *sync.Mutex
	fullAt map[wpdb.Visitor]time.Time
}

func newRateLimiter() rateLimiter {
	return rateLimiter{new(sync.Mutex), map[wpdb.Visitor]time.Time{}}
}

func (l rateLimiter) admit(visitor wpdb.Visitor, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	owed := requestCost
	if fullAt := l.fullAt[visitor]; fullAt.After(now) {
		owed += fullAt.Sub(now)
	}
	if owed > requestBurst*requestCost {
		return errRateLimited
	}
	if len(l.fullAt) >= maxLimitedVisitors {
		l.forgetLeastActive(now)
	}
	l.fullAt[visitor] = now.Add(owed)
	return nil
}

// forgetLeastActive drops at least half of the visitors, beginning with those whose buckets are fullest.
func (l rateLimiter) forgetLeastActive(now time.Time) {
	for owed := requestCost; len(l.fullAt) > maxLimitedVisitors/2; owed *= 2 {
		horizon := now.Add(owed)
		maps.DeleteFunc(l.fullAt, func(_ wpdb.Visitor, fullAt time.Time) bool { return !fullAt.After(horizon) })
	}
}
