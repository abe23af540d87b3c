// Package logins reads what WordPress knows about who is logged in, so that a token ends when WordPress's login does.
package logins

import (
	"context"
	"encoding/json"

	"wptally/wpdb"
	"wptally/wpdb/batch"
	"wptally/wpdb/cache"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

// Store looks users up. No answer about a user is cached, so look-ups that come at the same moment share a query.
type Store struct {
	db               *wp.DB
	identities       *identity.Store
	existence, users *batch.Batcher[int64, User]
	plugin           *cache.Recent[struct{}, Plugin]
}

// New returns the store. It does not touch the database.
func New(db *wp.DB, identities *identity.Store) *Store {
	s := &Store{db: db, identities: identities}
	s.existence = batch.New("users", s.readExistence)
	s.users = batch.New("logins", s.readLogins)
	s.plugin = cache.NewRecent(s.loadPlugin)
	return s
}

// Plugin is what the plugin has stored in the option wptally_login. It is empty while the plugin is not active.
type Plugin struct {
	// Cookies are the names of this site's login cookie. A site that has several addresses has several.
	Cookies []string `json:"cookies"`
	// RenewURL is the path on the site, with a query, at which a browser gets a new session cookie.
	RenewURL string `json:"renew_url"`
}

// Plugin returns the option as it was at most a second ago.
func (s *Store) Plugin(ctx context.Context) (Plugin, error) { return s.plugin.Get(ctx, struct{}{}) }

func (s *Store) loadPlugin(ctx context.Context, _ struct{}) (Plugin, error) {
	var plugin Plugin
	text, err := wpdb.Value[[]byte](ctx, s.db, "SELECT option_value FROM {options} WHERE option_name = 'wptally_login'")
	if err != nil || json.Unmarshal(text, &plugin) != nil {
		return Plugin{}, err // The plugin replaces a damaged value in its next request.
	}
	return plugin, nil
}
