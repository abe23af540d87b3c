package api

import (
	"errors"
	"net/http"

	"wptally/api/auth"
	"wptally/api/problem"
	"wptally/wpdb/wp"
)

var (
	errLoginRequired = problem.New(http.StatusUnauthorized, "login_required",
		"This site shows its titles and names only after a login.")
	errStaffOnly = problem.New(http.StatusForbidden, "site_private",
		"This site shows its titles and names only to its staff.")
	errMemberElsewhere = problem.New(http.StatusForbidden, "site_private",
		"This site shows its titles and names only to those who have a role on it.")
	errWeChatMember = problem.New(http.StatusForbidden, "site_private",
		"This site is for its members, and a WeChat login does not count, because anyone can get one.")
)

// forReaders wraps a route whose reply has titles or names.
func (s *Server) forReaders(serve handler) handler {
	return func(r *request) (any, error) {
		if err := s.requireReader(r); err != nil {
			return nil, err
		}
		return serve(r)
	}
}

// isReader is for a route that answers every member, and leaves out titles and names where the site withholds them.
func (s *Server) isReader(r *request) (bool, error) {
	err := s.requireReader(r)
	if _, isWithheld := errors.AsType[*problem.Problem](err); isWithheld {
		return false, nil
	}
	return err == nil, err
}

// requireReader returns a *problem.Problem if the site withholds its titles and names from the caller.
func (s *Server) requireReader(r *request) error {
	site, err := s.DB.Site(r.Context())
	if err != nil {
		return err
	}
	readers := site.CurrentReaders()
	switch {
	case readers == wp.ReadersEveryone || r.caller.Role >= auth.Staff:
		return nil
	case r.caller.UserID == 0:
		return errLoginRequired
	case readers == wp.ReadersStaff:
		return errStaffOnly
	case r.caller.AccountHash != "" && r.caller.RolesHash == "":
		// Only a WeChat login gives such a token, which lasts even after an erasure has removed the link.
		return errWeChatMember
	}
	isFromWeChat, err := s.members.WasMadeByWeChat(r.Context(), r.caller.UserID)
	if isFromWeChat {
		return errWeChatMember
	}
	if err != nil || !s.DB.InNetwork() {
		return err
	}
	hasRole, err := s.DB.HasRole(r.Context(), r.caller.UserID)
	if err == nil && !hasRole {
		return errMemberElsewhere
	}
	return err
}
