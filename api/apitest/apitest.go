// Package apitest serves the whole API in-process on a test database, and checks each reply against openapi.yaml.
package apitest

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/api"
	"wptally/api/auth"
	"wptally/hooks"
	"wptally/wpdb/features"
	"wptally/wpdb/points"
	"wptally/wpdb/wpdbtest"
)

// Secret is the one that every test API has.
const Secret = "whsec_dGhpcyBzZWNyZXQgaXMgb25seSBmb3IgdGVzdHMh"

// API is one instance.
type API struct {
	*wpdbtest.Site
	Features *features.Set
	Handler  http.Handler
	Tokens   *auth.Tokens

	t      testing.TB
	gate   *api.Gate
	config api.Config
}

// New starts an instance on a new site.
func New(t testing.TB, configure ...func(*api.Config)) *API {
	t.Helper()
	return Start(t, wpdbtest.New(t), configure...)
}

// Start starts an instance on a site that may have history, or other instances.
func Start(t testing.TB, site *wpdbtest.Site, configure ...func(*api.Config)) *API {
	t.Helper()
	var config api.Config
	var err error
	config.Secrets, err = auth.ParseSecrets(Secret)
	require.NoError(t, err)
	config.Proxies, err = api.ParseProxies("private")
	require.NoError(t, err)
	for _, change := range configure {
		change(&config)
	}

	a := &API{
		Site: site, Features: features.New(site.DB, t.TempDir()), Tokens: auth.NewTokens(config.Secrets, site.Now),
		t: t, gate: api.NewGate(site.DB), config: config,
	}
	a.Handler = a.gate
	a.serve(a.Features)
	return a
}

// AddServedSite is AddSite, and serves the new site under /sites/{id}.
func (a *API) AddServedSite(id int64) (*wpdbtest.Site, *features.Set) {
	a.t.Helper()
	site, set := a.AddSite(id), a.Features.ForSite(id)
	a.serve(set)
	return site, set
}

func (a *API) serve(set *features.Set) {
	a.t.Helper()
	err := set.Prepare(a.t.Context())
	require.NoError(a.t, err)
	config := a.config
	config.VisitorKey, err = auth.OpenVisitorKey(a.t.Context(), set.DB, config.Secrets, false)
	require.NoError(a.t, err)
	config.Webhook, err = hooks.New(set.DB, features.Get[*points.Store](set), config.Secrets)
	require.NoError(a.t, err)
	a.gate.Open(set, config, func() error { return nil })
}

// Token returns a token that lasts ten years, so that tests can move the clock.
func (a *API) Token(userID int64, role auth.Role) string {
	token, err := a.Tokens.Mint(auth.Identity{UserID: userID, Role: role}, time.Now().AddDate(10, 0, 0))
	require.NoError(a.t, err)
	return token
}

// As sends a member's Bearer token.
func (a *API) As(userID int64) Option { return Bearer(a.Token(userID, auth.Member)) }

// AsAdmin sends a script's admin token.
func (a *API) AsAdmin() Option { return Bearer(a.Token(0, auth.Admin)) }

// RequireVerified fails the test if verify would list anything.
func (a *API) RequireVerified() {
	a.t.Helper()
	require.Empty(a.t, a.Violations(a.Features.All()...))
}
