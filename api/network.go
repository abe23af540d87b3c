package api

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"wptally/api/auth"
	"wptally/api/problem"
	"wptally/wpdb/wp"
)

const defaultSitesPerPage = 50

var errNotNetworkAdmin = problem.New(http.StatusForbidden, "forbidden",
	"This route is for the network's administrators, on the main site.")

// shared is what all sites of the process have in common, so that its memory does not grow with their number.
type shared struct {
	routes routeTable
	// viewers is for live polls, and apart from limiter so that a hall full of viewers can still vote.
	limiter, viewers rateLimiter
	sites            siteList
}

// siteList is the sites that the process serves or is trying to.
type siteList struct {
	mu   sync.RWMutex
	byID map[int64]*listedSite
}

type listedSite struct {
	db *wp.DB
	// api is nil until the site is ready.
	api http.Handler
	// failure is why the site cannot start, or once it is ready, why a job fails. It may return nil.
	failure func() error
	// lastRequest is in Unix seconds.
	lastRequest atomic.Int64
	inFlight    atomic.Int64
}

func (l *siteList) get(id int64) *listedSite {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.byID[id]
}

func (l *siteList) put(site *listedSite) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byID[site.db.SiteID()] = site
}

func (l *siteList) remove(id int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byID, id)
}

func (l *siteList) count() int {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return len(l.byID)
}

// isOpen and whyClosed take a nil site as one that is still to be listed.
func (s *listedSite) isOpen() bool { return s != nil && s.api != nil }

func (s *listedSite) whyClosed() error {
	if s == nil || s.failure() == nil {
		return errStarting
	}
	return errSiteFailed
}

func (s *listedSite) noteRequest() {
	if now := s.db.Now().Unix(); s.lastRequest.Load() != now {
		s.lastRequest.Store(now)
	}
}

// LastRequest returns when a site was last asked for anything.
func (g *Gate) LastRequest(id int64) time.Time {
	site := g.sites.get(id)
	if site == nil {
		return time.Time{}
	}
	return time.Unix(site.lastRequest.Load(), 0)
}

type siteState struct {
	ID    int64  `json:"id"`
	State string `json:"state"`
	Error string `json:"error,omitempty"`
}

func (s *listedSite) state() siteState {
	state := siteState{ID: s.db.SiteID(), State: "starting"}
	if err := s.failure(); err != nil {
		state.State, state.Error = "failed", err.Error()
	}
	if s.isOpen() {
		state.State = "ready"
	}
	return state
}

type sitesPage struct {
	Sites []siteState `json:"sites"`
	Next  *int64      `json:"next"`
}

func (l *siteList) page(after int64, limit int) sitesPage {
	l.mu.RLock()
	defer l.mu.RUnlock()
	page := sitesPage{Sites: []siteState{}}
	for _, id := range slices.Sorted(maps.Keys(l.byID)) {
		if len(page.Sites) == limit {
			page.Next = &page.Sites[limit-1].ID
			break
		}
		if id > after {
			page.Sites = append(page.Sites, l.byID[id].state())
		}
	}
	return page
}

func init() { routeFiles = append(routeFiles, addNetworkRoutes) }

func addNetworkRoutes(s *Server) {
	s.route(http.MethodGet, "/v1/admin/sites", auth.Admin, func(r *request) (any, error) {
		isScript := r.caller.UserID == 0
		if !s.DB.IsMainSite() || !r.caller.NetworkAdmin && !isScript {
			return nil, errNotNetworkAdmin
		}
		after, afterErr := r.number("after")
		limit, limitErr := r.limit(defaultSitesPerPage)
		if err := cmp.Or(afterErr, limitErr); err != nil {
			return nil, err
		}
		return s.sites.page(after, limit), nil
	})
}
