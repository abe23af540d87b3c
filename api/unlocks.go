package api

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"wptally/api/auth"
	"wptally/wpdb"
	"wptally/wpdb/features"
	"wptally/wpdb/unlocks"
)

const defaultUnlocks = 50

func init() { routeFiles = append(routeFiles, addUnlockRoutes) }

type unlockRoutes struct {
	*Server
	store *unlocks.Store
}

func addUnlockRoutes(server *Server) {
	s := unlockRoutes{server, features.Get[*unlocks.Store](server.Set)}
	s.route(http.MethodGet, "/v1/posts/{id}/unlock", auth.Guest, s.forReaders(func(r *request) (any, error) {
		return s.store.State(r.Context(), visitToPaidPart(r))
	}))
	s.route(http.MethodPost, "/v1/posts/{id}/unlock", auth.Member, s.forReaders(s.buy))
	s.route(http.MethodGet, "/v1/me/unlocks", auth.Member, s.ownUnlocks)
	s.route(http.MethodGet, "/v1/admin/unlocks", auth.Admin, s.sales)
	s.route(http.MethodGet, "/v1/admin/unlocks/{id}", auth.Admin, s.sale)
	s.route(http.MethodPost, "/v1/admin/unlocks/{id}/refund", auth.Admin, func(r *request) (any, error) {
		if err := s.store.Refund(r.Context(), r.id()); err != nil {
			return nil, err
		}
		return s.sale(r)
	})
}

// visitToPaidPart does not take an admin token for an editor's: the plugin makes those in any member's name.
func visitToPaidPart(r *request) unlocks.Visit {
	return unlocks.Visit{UserID: r.caller.UserID, PostID: r.id(), IsStaff: r.caller.Role == auth.Staff}
}

func (s unlockRoutes) buy(r *request) (any, error) {
	body := struct {
		Price *int64 `json:"price"`
		Type  string `json:"type"`
	}{Type: r.query("type")}
	if err := r.decode(&body); err != nil {
		return nil, err
	}
	if body.Price == nil {
		return nil, wpdb.InvalidField("price", "price is missing: send the price that the member was shown.")
	}
	shown := unlocks.Price{Amount: *body.Price, Type: strings.ToLower(strings.TrimSpace(body.Type))}
	receipt, err := s.store.Buy(r.Context(), unlocks.Order{Visit: visitToPaidPart(r), Shown: shown})
	return createdIf(receipt.IsNew, receipt.State), err
}

type ownUnlock struct {
	PostID int64     `json:"post_id"`
	Title  string    `json:"title"`
	Type   string    `json:"type"`
	Price  int64     `json:"price"`
	At     time.Time `json:"at"`
}

// ownUnlocks has titles only for a member whom the site shows them to.
func (s unlockRoutes) ownUnlocks(r *request) (any, error) {
	rights, next, err := s.page(r, unlocks.Filter{UserID: r.caller.UserID, OnlyCurrent: true})
	if err != nil {
		return nil, err
	}
	var titles map[int64]string
	isReader, err := s.isReader(r)
	if isReader {
		titles, err = s.DB.PublishedTitles(r.Context(), unlocks.PostsOf(rights))
	}
	if err != nil {
		return nil, err
	}
	own := make([]ownUnlock, len(rights))
	for i, right := range rights {
		own[i] = ownUnlock{right.PostID, titles[right.PostID], right.Type, right.Price, right.At}
	}
	return map[string]any{"unlocks": own, "next": next}, nil
}

func (s unlockRoutes) sales(r *request) (any, error) {
	user, userErr := r.number("user_id")
	post, postErr := r.number("post_id")
	if err := cmp.Or(userErr, postErr); err != nil {
		return nil, err
	}
	rights, next, err := s.page(r, unlocks.Filter{UserID: user, PostID: post})
	if err != nil {
		return nil, err
	}
	sales, err := s.store.Describe(r.Context(), rights)
	return map[string]any{"unlocks": sales, "next": next}, err
}

func (s unlockRoutes) sale(r *request) (any, error) { return s.store.Sale(r.Context(), r.id()) }

func (s unlockRoutes) page(r *request, filter unlocks.Filter) (rights []unlocks.Right, next *string, err error) {
	var cursorErr, limitErr error
	filter.Cursor, cursorErr = r.number("cursor")
	filter.Limit, limitErr = r.limit(defaultUnlocks)
	if err := cmp.Or(cursorErr, limitErr); err != nil {
		return nil, nil, err
	}
	return s.store.Rights(r.Context(), filter)
}
