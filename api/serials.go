package api

import (
	"net/http"

	"wptally/api/auth"
	"wptally/wpdb/features"
	"wptally/wpdb/serials"
)

func init() { routeFiles = append(routeFiles, addSerialRoutes) }

type serialRoutes struct {
	*Server
	store *serials.Store
}

func addSerialRoutes(server *Server) {
	s := serialRoutes{server, features.Get[*serials.Store](server.Set)}
	s.route(http.MethodPost, "/v1/counters/{key}/issues", auth.Guest, s.issueSerial)
	s.route(http.MethodGet, "/v1/counters/{key}", auth.Guest, s.showCounter)
	s.route(http.MethodGet, "/v1/counters/{key}/issues/{issue_id}", auth.Guest, func(r *request) (any, error) {
		return s.store.LookUp(r.Context(), r.path("key"), r.path("issue_id"))
	})
	s.route(http.MethodGet, "/v1/admin/counters", auth.Admin, s.listCounters)
	s.route(http.MethodGet, "/v1/admin/counters/{key}", auth.Admin, func(r *request) (any, error) {
		year, err := r.number("year")
		if err != nil {
			return nil, err
		}
		return s.store.DetailIn(r.Context(), r.path("key"), int(year))
	})
	s.route(http.MethodPut, "/v1/admin/counters/{key}", auth.Admin, s.putCounter)
	s.route(http.MethodGet, "/v1/admin/counters/{key}/numbers/{id}", auth.Admin, s.findSerial)
	s.route(http.MethodGet, "/v1/admin/counters/{key}/search", auth.Admin, s.searchSerial)
}

func (s serialRoutes) showCounter(r *request) (any, error) {
	counter, err := s.store.Counter(r.Context(), r.path("key"))
	if err != nil {
		return nil, err
	}
	isReader, err := s.isReader(r)
	if err != nil {
		return nil, err
	}
	if !isReader {
		// The site withholds its names from this caller, but the counter must still work on a public page.
		counter.Name = counter.Key
	}
	reply := struct {
		serials.Counter
		serials.Own
		UserID int64 `json:"user_id"`
	}{Counter: counter, UserID: r.caller.UserID}
	if reply.UserID != 0 {
		reply.Own, err = s.store.Own(r.Context(), counter, reply.UserID)
	}
	return reply, err
}

func (s serialRoutes) issueSerial(r *request) (any, error) {
	issueID, err := r.idempotencyKey()
	if err != nil {
		return nil, err
	}
	wanted := serials.Request{CounterKey: r.path("key"), IssueID: issueID}
	if r.caller.Role != auth.Admin {
		wanted.Visitor = new(s.visitor(r))
	}
	grant, err := s.store.Issue(r.Context(), wanted)
	return createdIf(grant.IsNew, grant.Issue), err
}

func (s serialRoutes) listCounters(r *request) (any, error) {
	limit, err := r.limit(maxList)
	if err != nil {
		return nil, err
	}
	return s.store.List(r.Context(), r.query("cursor"), limit)
}

func (s serialRoutes) putCounter(r *request) (any, error) {
	apply, err := decodePatch[serials.Change](r)
	if err != nil {
		return nil, err
	}
	change := serials.Change{MustBeNew: r.createOnly()}
	if err := apply(&change); err != nil {
		return nil, err
	}
	counter, isNew, err := s.store.Put(r.Context(), r.path("key"), change)
	return createdIf(isNew, counter), preconditionFailedIf(err, serials.ErrCounterExists)
}

func (s serialRoutes) findSerial(r *request) (any, error) {
	scope, err := serialScope(r)
	if err != nil {
		return nil, err
	}
	return s.store.FindNumber(r.Context(), r.path("key"), scope, r.id())
}

func (s serialRoutes) searchSerial(r *request) (any, error) {
	scope, err := serialScope(r)
	if err != nil {
		return nil, err
	}
	return s.store.Search(r.Context(), r.path("key"), scope, r.query("text"))
}

// serialScope reads the optional ?mode= and ?year=.
func serialScope(r *request) (serials.Scope, error) {
	year, err := r.number("year")
	scope := serials.Scope{Year: int(year)}
	if err == nil && r.query("mode") != "" {
		scope.Mode, err = serials.ParseMode(r.query("mode"))
	}
	return scope, err
}
