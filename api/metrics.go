package api

import (
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

var requestDurations = promauto.NewHistogramVec(prometheus.HistogramOpts{
	Name:    "wptally_request_duration_seconds",
	Help:    "Requests that a route answered.",
	Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10},
}, []string{"route", "status"})

// routeMeter records one route's requests. It keeps each status's histogram, which is slow to find by its labels.
type routeMeter struct {
	route    string
	byStatus sync.Map
}

func (m *routeMeter) record(status int, start time.Time) {
	observer, known := m.byStatus.Load(status)
	if !known {
		observer = requestDurations.WithLabelValues(m.route, strconv.Itoa(status))
		m.byStatus.Store(status, observer)
	}
	observer.(prometheus.Observer).Observe(time.Since(start).Seconds())
}
