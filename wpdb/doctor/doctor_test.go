package doctor_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/doctor"
	"wptally/wpdb/wpdbtest"
)

func TestMain(m *testing.M) { wpdbtest.Main(m) }

func TestNoTableIsCalledMissingBeforeTheTablesAreListed(t *testing.T) {
	site := wpdbtest.New(t)
	site.SetOption("wptally_database", `{"network":true}`)
	require.Contains(t, doctor.Examine(t.Context(), site.DB).Notices, "this is a network, and the database account "+
		"sees no table xy_blogs, so only the main site is served: GRANT it the privileges on the whole database")

	ended, end := context.WithCancel(t.Context())
	end()
	report := doctor.Examine(ended, site.DB)
	require.ErrorContains(t, report.Err(), "the database cannot be reached")
	require.Empty(t, report.Notices)
}
