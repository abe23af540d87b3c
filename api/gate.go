package api

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"wptally/api/problem"
	"wptally/wpdb"
)

const pingTimeout = 2 * time.Second

var errStarting = problem.New(http.StatusServiceUnavailable, "starting",
	"wptally is starting: it is waiting for the database, migrating, or adopting the site. Its log says which.")

// Gate answers the health checks from the moment the process listens, and everything else with 503 until it is opened.
type Gate struct {
	db  *wpdb.DB
	api atomic.Pointer[http.Handler]
}

// NewGate returns a closed gate.
func NewGate(db *wpdb.DB) *Gate { return &Gate{db: db} }

// Open lets requests through to api.
func (g *Gate) Open(api http.Handler) { g.api.Store(&api) }

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api := g.api.Load()
	switch {
	case r.URL.Path == "/healthz":
		problem.JSON(w, http.StatusOK, map[string]string{"status": "alive"})
	case api == nil:
		problem.Write(w, g.db.Log, errStarting)
	case r.URL.Path == "/readyz":
		g.ready(w, r)
	default:
		(*api).ServeHTTP(w, r)
	}
}

func (g *Gate) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	if err := g.db.Ping(ctx); err != nil {
		problem.Write(w, g.db.Log, problem.New(http.StatusServiceUnavailable, "database_unavailable", "The database does not answer."))
		return
	}
	problem.JSON(w, http.StatusOK, map[string]string{"status": "ready"})
}
