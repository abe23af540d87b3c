package api

import (
	"cmp"
	"net/http"

	"wptally/api/auth"
	"wptally/wpdb/features"
	"wptally/wpdb/honours"
)

const defaultHolders = 50

func init() { routeFiles = append(routeFiles, addHonoursRoutes) }

type honoursRoutes struct {
	*Server
	store *honours.Store
}

func addHonoursRoutes(server *Server) {
	s := honoursRoutes{server, features.Get[*honours.Store](server.Set)}
	s.route(http.MethodGet, "/v1/members", auth.Guest, s.forReaders(s.listMembers))
	s.route(http.MethodGet, "/v1/admin/ranks", auth.Admin, func(r *request) (any, error) {
		return s.store.Ranks(r.Context(), r.query("type"))
	})
	s.route(http.MethodPut, "/v1/admin/ranks", auth.Admin, s.putRanks)
	s.route(http.MethodGet, "/v1/admin/badges", auth.Admin, func(r *request) (any, error) {
		badges, err := s.store.Badges(r.Context())
		return map[string]any{"badges": badges}, err
	})
	s.route(http.MethodGet, "/v1/admin/badges/{key}", auth.Admin, func(r *request) (any, error) {
		return s.store.Badge(r.Context(), r.path("key"))
	})
	s.route(http.MethodPut, "/v1/admin/badges/{key}", auth.Admin, s.putBadge)
	s.route(http.MethodDelete, "/v1/admin/badges/{key}", auth.Admin, func(r *request) (any, error) {
		return map[string]bool{"deleted": true}, s.store.DeleteBadge(r.Context(), r.path("key"))
	})
	s.route(http.MethodGet, "/v1/admin/badges/{key}/holders", auth.Admin, s.listHolders)
	s.userRoute(http.MethodPut, "/badges/{key}", func(r *request) (any, error) {
		changed, err := s.store.Give(r.Context(), r.id(), r.path("key"))
		return holding{r.id(), true, changed}, err
	})
	s.userRoute(http.MethodDelete, "/badges/{key}", func(r *request) (any, error) {
		changed, err := s.store.Take(r.Context(), r.id(), r.path("key"))
		return holding{r.id(), false, changed}, err
	})
}

// holding is the reply to giving or taking a badge.
type holding struct {
	UserID  int64 `json:"user_id"`
	IsHeld  bool  `json:"held"`
	Changed bool  `json:"changed"`
}

func (s honoursRoutes) listMembers(r *request) (any, error) {
	ids, idsErr := r.ids("ids")
	pointType, typeErr := s.pointType(r)
	if err := cmp.Or(idsErr, typeErr); err != nil {
		return nil, err
	}
	found, err := s.store.OfMembers(r.Context(), pointType.Key, ids)
	type row struct {
		UserID int64 `json:"user_id"`
		honours.Shown
	}
	members := make([]row, len(found))
	for i, member := range found {
		members[i] = row{member.UserID, member.Shown}
	}
	return map[string]any{"members": members}, err
}

func (s honoursRoutes) putRanks(r *request) (any, error) {
	type body struct {
		*honours.Ranks
		Type string `json:"type"`
		// Imported is ignored. It lets a client send back what it has read.
		Imported bool `json:"imported"`
	}
	apply, err := decodePatch[body](r)
	if err != nil {
		return nil, err
	}
	named := body{Type: r.query("type")}
	if err := apply(&named); err != nil {
		return nil, err
	}
	return s.store.UpdateRanks(r.Context(), named.Type, func(ranks *honours.Ranks) error {
		return apply(&body{Ranks: ranks})
	})
}

func (s honoursRoutes) putBadge(r *request) (any, error) {
	apply, err := decodePatch[honours.BadgeSettings](r)
	if err != nil {
		return nil, err
	}
	defined, isNew, err := s.store.DefineBadge(r.Context(), r.path("key"), r.createOnly(), apply)
	return createdIf(isNew, defined), preconditionFailedIf(err, honours.ErrBadgeExists)
}

func (s honoursRoutes) listHolders(r *request) (any, error) {
	after, cursorErr := r.number("cursor")
	limit, limitErr := r.limit(defaultHolders)
	if err := cmp.Or(cursorErr, limitErr); err != nil {
		return nil, err
	}
	return s.store.Holders(r.Context(), r.path("key"), after, limit)
}
