package api

import (
	"cmp"
	"net/http"

	"wptally/api/auth"
	"wptally/wpdb/features"
	"wptally/wpdb/oldlog"
)

func init() { routeFiles = append(routeFiles, addOldLogRoutes) }

func addOldLogRoutes(s *Server) {
	store := features.Get[*oldlog.Store](s.Set)
	page := func(r *request, userID int64, audience oldlog.Audience) (any, error) {
		cursor, cursorErr := r.number("cursor")
		limit, limitErr := r.limit(defaultEntries)
		pointType, typeErr := s.pointType(r)
		if err := cmp.Or(cursorErr, limitErr, typeErr); err != nil {
			return nil, err
		}
		return store.Entries(r.Context(), oldlog.Query{
			UserID: userID, Type: pointType.Key, Cursor: cursor, Limit: limit, Audience: audience,
		})
	}
	s.route(http.MethodGet, "/v1/me/old-log", auth.Member, func(r *request) (any, error) {
		isReader, err := s.isReader(r)
		if err != nil {
			return nil, err
		}
		if !isReader {
			return page(r, r.caller.UserID, oldlog.ForOutsider)
		}
		return page(r, r.caller.UserID, oldlog.ForReader)
	})
	s.userRoute(http.MethodGet, "/old-log", func(r *request) (any, error) {
		return page(r, r.id(), oldlog.ForOwner)
	})
}
