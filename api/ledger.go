package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"wptally/api/auth"
	"wptally/wpdb/features"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

const defaultEntries = 50

func init() { routeFiles = append(routeFiles, addLedgerRoutes) }

type ledgerRoutes struct {
	*Server
	store *ledger.Store
}

func addLedgerRoutes(server *Server) {
	s := ledgerRoutes{server, features.Get[*ledger.Store](server.Set)}
	s.route(http.MethodGet, "/v1/me/ledger", auth.Member, s.ownStatement)
	s.userRoute(http.MethodGet, "/ledger", func(r *request) (any, error) {
		return s.statement(r, r.id(), s.store.Describe)
	})
	s.userRoute(http.MethodPost, "/adjustments", s.adjust)
	s.route(http.MethodGet, "/v1/admin/adjustments/{key}", auth.Admin, func(r *request) (any, error) {
		return s.store.FindAdjustment(r.Context(), r.path("key"))
	})
	s.route(http.MethodGet, "/v1/admin/ledger", auth.Admin, s.searchLedger)
}

type describer func(context.Context, []ledger.Entry) ([]ledger.DescribedEntry, error)

// ownStatement has titles and names only for a member whom the site shows them to.
func (s ledgerRoutes) ownStatement(r *request) (any, error) {
	isReader, err := s.isReader(r)
	if err != nil {
		return nil, err
	}
	if !isReader {
		return s.statement(r, r.caller.UserID, s.store.DescribeWithoutWords)
	}
	return s.statement(r, r.caller.UserID, s.store.DescribeForReader)
}

func (s ledgerRoutes) statement(r *request, userID int64, describe describer) (any, error) {
	cursor, cursorErr := r.number("cursor")
	limit, limitErr := r.limit(defaultEntries)
	pointType, typeErr := s.pointType(r)
	if err := cmp.Or(cursorErr, limitErr, typeErr); err != nil {
		return nil, err
	}
	statement, err := s.store.Statement(r.Context(), userID, pointType.Key, cursor, limit)
	if err != nil {
		return nil, err
	}
	entries, err := describe(r.Context(), statement.Entries)
	return map[string]any{
		"type": pointType, "balance": statement.Balance, "entries": entries, "next": statement.Next,
	}, err
}

func (s ledgerRoutes) adjust(r *request) (any, error) {
	key, err := r.idempotencyKey()
	if err != nil {
		return nil, err
	}
	adjustment := ledger.AdjustRequest{Key: key, UserID: r.id(), Type: r.query("type")}
	if err := r.decode(&adjustment); err != nil {
		return nil, err
	}
	entry, isNew, err := s.store.Adjust(r.Context(), adjustment)
	return createdIf(isNew, entry), err
}

func (s ledgerRoutes) searchLedger(r *request) (any, error) {
	filter, err := s.ledgerFilter(r)
	if err != nil {
		return nil, err
	}
	page, err := s.store.Entries(r.Context(), filter)
	if err != nil {
		return nil, err
	}
	entries, err := s.store.Describe(r.Context(), page.Entries)
	return map[string]any{"entries": entries, "next": page.Next}, err
}

func (s ledgerRoutes) ledgerFilter(r *request) (ledger.Filter, error) {
	f := ledger.Filter{
		Kind:   ledger.Kind(strings.ToLower(r.query("kind"))),
		Object: wp.Kind(strings.ToLower(r.query("object"))),
		Search: r.query("search"),
	}
	site, err := s.DB.Site(r.Context())
	if err != nil {
		return f, err
	}
	pointType, err := s.pointType(r)
	if err != nil {
		return f, err
	}
	f.Type = pointType.Key
	var errs [6]error
	f.UserID, errs[0] = r.number("user_id")
	f.ObjectID, errs[1] = r.number("object_id")
	f.Cursor, errs[2] = r.number("cursor")
	f.Limit, errs[3] = r.limit(defaultEntries)
	f.Since, errs[4] = r.day("from", site.Zone)
	f.Before, errs[5] = r.day("to", time.UTC)
	if !f.Before.IsZero() {
		f.Before = wp.StartOfDay(f.Before.AddDate(0, 0, 1), site.Zone)
	}
	return f, cmp.Or(errs[:]...)
}
