package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"wptally/api/auth"
	"wptally/api/problem"
	"wptally/wpdb"
	"wptally/wpdb/batch"
)

const sessionCookie = "wptally_session"

var (
	errNoToken   = problem.New(http.StatusUnauthorized, "unauthorized", "This route needs a token: log in first.")
	errNotMember = problem.New(http.StatusForbidden, "forbidden", "This route is about a member, and the token names no user.")
)

func badToken(cause error) error {
	return problem.New(http.StatusUnauthorized, "invalid_token", "The token is not valid: %s.", cause)
}

// admit works out who is calling, applies the rate limit, and refuses a caller whose role is below need.
func (s *Server) admit(r *request, need auth.Role) error {
	r.address, r.forwarded = s.Proxies.client(r.Request)
	bearer, isBearer := bearerToken(r.Request)
	var tokenErr error
	if isBearer {
		r.caller, tokenErr = s.checkToken(r.Context(), bearer, need)
	} else if cookie, err := r.Cookie(sessionCookie); err == nil {
		r.caller, tokenErr = s.checkToken(r.Context(), cookie.Value, auth.Guest)
		// A browser sends its cookies unasked, so one never has an admin's power.
		r.caller.Role = min(r.caller.Role, auth.Staff)
	}

	if r.caller.Role != auth.Admin {
		if err := s.limiter.admit(s.visitor(r), s.DB.Now()); err != nil {
			return err
		}
	}
	if tokenErr == nil && r.caller.UserID != 0 && !r.checksOwnUser {
		tokenErr = s.checkUserExists(r)
	}
	if _, isBad := errors.AsType[*problem.Problem](tokenErr); isBad && !isBearer && need == auth.Guest {
		return nil
	}

	switch {
	case tokenErr != nil:
		return tokenErr
	case r.caller.Role == auth.Guest && need != auth.Guest:
		return errNoToken
	case r.caller.Role < need:
		return problem.New(http.StatusForbidden, "forbidden", "This route needs an %s token, sent as Bearer.", need)
	case need == auth.Member && r.caller.UserID == 0:
		return errNotMember
	}
	return nil
}

// bearerToken ignores other schemes, such as the Basic login of a site that is behind a password.
func bearerToken(r *http.Request) (token string, found bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(token), strings.EqualFold(scheme, "Bearer")
}

// checkToken returns a guest along with any error.
func (s *Server) checkToken(ctx context.Context, token string, need auth.Role) (auth.Identity, error) {
	identity, err := s.tokens.Check(token)
	if err != nil {
		return auth.Identity{}, badToken(err)
	}
	if identity.Site == "" {
		return identity, nil
	}
	site, err := s.DB.Site(ctx)
	switch {
	case err != nil:
		return auth.Identity{}, err
	case identity.Site == site.Name:
		return identity, nil
	case identity.Role == auth.Admin || need == auth.Admin:
		return auth.Identity{}, problem.WrongSite(identity.Site, site.Name)
	}
	return auth.Identity{}, badToken(errors.New("another site issued it"))
}

// checkUserExists makes a guest of a caller whose user has been deleted.
func (s *Server) checkUserExists(r *request) error {
	exists, err := s.userExists.Do(r.Context(), r.caller.UserID)
	if err != nil || exists {
		return err
	}
	r.caller = auth.Identity{}
	return badToken(errors.New("its user has been deleted"))
}

// newUserCheck batches the look-ups, because the answer may not be cached and every request with a token needs one.
func newUserCheck(db *wpdb.DB) *batch.Batcher[int64, bool] {
	return batch.New(db, "users", func(ctx context.Context, ids []int64) ([]batch.Result[bool], error) {
		exists, err := wpdb.ExistingUsers(ctx, db, ids)
		results := make([]batch.Result[bool], len(ids))
		for i, id := range ids {
			results[i].Value = exists[id]
		}
		return results, err
	})
}

// visitor is the member if the token names one, else the guest at the request's address.
func (s *Server) visitor(r *request) wpdb.Visitor {
	if r.caller.UserID != 0 {
		return wpdb.Visitor{UserID: r.caller.UserID}
	}
	if r.guest == (wpdb.Visitor{}) {
		r.guest = s.guests.At(r.address)
	}
	return r.guest
}
