package api

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"wptally/api/problem"
	"wptally/wpdb"
	"wptally/wpdb/batch"
	"wptally/wpdb/features"
	"wptally/wpdb/wp"
)

const (
	pingTimeout = 2 * time.Second
	// maxInFlight bounds all that can wait for a slow database. It is well above one batcher's queue, so that one
	// feature's locked row leaves room for the others.
	maxInFlight = 4000
	// maxInFlightOfSite does the same for a network's sites.
	maxInFlightOfSite = 3000
)

var (
	errStarting = problem.New(http.StatusServiceUnavailable, "starting",
		"wptally is starting: it is waiting for the database, migrating, or adopting the site. Its log says which.")
	errSiteFailed = problem.New(http.StatusServiceUnavailable, "site_failed",
		"wptally cannot serve this site, and keeps trying. Its log and Network Admin say why.")
	errUnknownSite = problem.New(http.StatusNotFound, "unknown_site",
		"The network has no such site, or it is archived, deleted, or only a few seconds old.")
)

// Gate answers the health checks from the moment the process listens, and hands each other request to its site, or
// answers 503 until that is opened. It also turns away what is more than the process should hold at once.
type Gate struct {
	shared

	main     *wp.DB
	opening  sync.Mutex
	inFlight atomic.Int64
	refused  routeMeter
	// knowsAllSites is set once a site that is not listed is known not to exist.
	knowsAllSites atomic.Bool
}

// NewGate returns a gate that is closed to the main site, and knows no other.
func NewGate(main *wp.DB) *Gate {
	g := &Gate{main: main, refused: routeMeter{route: "any"}, shared: shared{
		routes: newRouteTable(), limiter: newRateLimiter(), viewers: newRateLimiter(),
		sites: siteList{byID: map[int64]*listedSite{}},
	}}
	g.Close(main, nil)
	return g
}

// Open lets requests through to a site that has been prepared. jobFailure says why one of its jobs fails.
func (g *Gate) Open(set *features.Set, config Config, jobFailure func() error) {
	g.opening.Lock()
	defer g.opening.Unlock()
	g.sites.put(&listedSite{db: set.DB, api: newServer(set, config, &g.shared), failure: jobFailure})
}

// Close lists a site as starting, or with an error as failed.
func (g *Gate) Close(db *wp.DB, failure error) {
	g.sites.put(&listedSite{db: db, failure: func() error { return failure }})
}

// Remove forgets a site.
func (g *Gate) Remove(id int64) { g.sites.remove(id) }

// AllSitesListed makes the gate answer 404 for any other site, and no longer 503.
func (g *Gate) AllSitesListed() { g.knowsAllSites.Store(true) }

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, r := g.cutSite(r)
	site := g.sites.get(id)
	switch {
	case site == nil && g.knowsAllSites.Load():
		problem.Write(w, g.main.Log, errUnknownSite)
	case r.URL.Path == "/healthz":
		problem.JSON(w, http.StatusOK, map[string]string{"status": "alive"})
	case !site.isOpen():
		problem.Write(w, g.main.Log, site.whyClosed())
	default:
		g.serveSite(w, r, site)
	}
}

func (g *Gate) serveSite(w http.ResponseWriter, r *http.Request, site *listedSite) {
	inFlight, ofSite := g.inFlight.Add(1), site.inFlight.Add(1)
	defer g.inFlight.Add(-1)
	defer site.inFlight.Add(-1)
	switch {
	case inFlight > maxInFlight || ofSite > maxInFlightOfSite && g.sites.count() > 1:
		g.refused.record(problem.Write(w, g.main.Log, batch.ErrBusy), time.Now())
	case r.URL.Path == "/readyz":
		ready(w, r, site.db)
	default:
		site.noteRequest()
		site.api.ServeHTTP(w, r)
	}
}

var sitePath = regexp.MustCompile(`^/sites/([0-9]{1,18})(/.*)$`)

// cutSite returns the id in a path that begins with /sites/{id}, and the request without that. Any other request is the
// main site's.
func (g *Gate) cutSite(r *http.Request) (int64, *http.Request) {
	match := sitePath.FindStringSubmatch(r.URL.Path)
	if match == nil {
		return g.main.SiteID(), r
	}
	id, _ := strconv.ParseInt(match[1], 10, 64) // The pattern matches only what fits.
	request, address := *r, *r.URL
	request.URL, address.Path, address.RawPath = &address, match[2], ""
	return id, &request
}

func ready(w http.ResponseWriter, r *http.Request, db *wp.DB) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	err := db.Ping(ctx)
	if err == nil {
		_, err = db.Site(ctx) // A node that is cut off from its cluster still answers a ping.
	}
	if err == nil {
		err = db.CheckMayWrite(ctx)
	}
	if errors.Is(err, wpdb.ErrNewerSchema) {
		problem.Write(w, db.Log, err)
		return
	}
	if err != nil {
		problem.Write(w, db.Log,
			problem.New(http.StatusServiceUnavailable, "database_unavailable", "The database does not answer."))
		return
	}
	problem.JSON(w, http.StatusOK, map[string]string{"status": "ready"})
}
