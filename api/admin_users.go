package api

import (
	"context"

	"wptally/api/auth"
	"wptally/wpdb/features"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// isSiteAdmin tells an admin who manages one site from the network's admin, and from a script.
func (r *request) isSiteAdmin() bool { return r.caller.UserID != 0 && !r.caller.NetworkAdmin }

// userRoute adds an admin's route below /v1/admin/users/{id}. For the admin of one site of a network, the other sites'
// users do not exist: to give one a point or a badge would show their name.
func (s *Server) userRoute(method, path string, serve handler) {
	s.route(method, "/v1/admin/users/{id}"+path, auth.Admin, func(r *request) (any, error) {
		if r.isSiteAdmin() && s.DB.InNetwork() {
			if err := s.refuseOtherSitesUser(r.Context(), r.id()); err != nil {
				return nil, err
			}
		}
		return serve(r)
	})
}

// refuseOtherSitesUser admits those whom wp-admin finds, who have a role or an account on the site. It also admits
// deleted users, whose data stays.
func (s *Server) refuseOtherSitesUser(ctx context.Context, userID int64) error {
	user := []int64{userID}
	// The account may be that of an earlier user with this id.
	if _, err := s.Identities.Recognize(ctx, wp.User, user); err != nil {
		return err
	}
	accounts, err := ledger.ReadTotals(ctx, s.DB, ledger.BuiltInType, user)
	if err != nil || len(accounts) > 0 {
		return err
	}
	own, err := features.Get[*ledger.Store](s.Set).OwnUsers(ctx, s.DB, user)
	if err != nil || len(own) > 0 {
		return err
	}
	exists, err := wp.ExistingUsers(ctx, s.DB, user)
	if exists[userID] {
		return wp.ErrUserNotFound
	}
	return err
}
