package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"wptally/e2e/site"
)

func TestAnOwnerRunsAYearlyCounter(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	const counters = "/wp-admin/admin.php?page=wptally-counters"
	b := adminBrowser(s)
	b.Open(counters + "&view=edit")
	b.Fill("#wptally-name", "Orders")
	b.Fill("#wptally-key", "orders")
	b.Fill("#wptally-digits", "4")
	b.Click("[name=reset][value=yearly]")
	b.Follow("#submit")
	require.Contains(t, b.Text(".notice-error"), "the prefix needs {year}")
	b.Fill("#wptally-prefix", "{year}-")
	b.Screenshot("counter-yearly-editor")
	b.Follow("#submit")

	year := time.Now().UTC().Year()
	serial := func(year, number int) string { return fmt.Sprintf("%d-%04d", year, number) }
	b.Open(counters + "&view=raise&counter=orders&go_live=1")
	b.Fill("#wptally-last", serial(year, 27))
	b.Follow("#submit")
	b.Follow("#submit")
	require.Contains(t, b.Text(".notice-success"), serial(year, 28))
	b.Open(s.permalink(s.post(site.Post{Title: "Orders", Content: `[tally_counter key="orders" button]`})))
	b.WaitText(".tally-counter-prefix", fmt.Sprint(year, "-"))
	b.Click(".tally-counter-button")
	b.WaitText(".tally-counter-status", "Your number is "+serial(year, 28)+".")

	b.Open(counters + "&view=edit&counter=orders")
	b.Click("[name=reset][value=never]")
	b.Follow("#submit")
	require.Contains(t, b.Text(".notice-error"), "must stay as it was")

	// A restore loses the whole of last year.
	s.adminPut("counters/orders", fmt.Sprintf(`{"current":40,"year":%d}`, year-1))
	s.exec("DELETE FROM {p}tally_counter_years WHERE year = ?", year-1)
	s.exec("DELETE FROM {p}tally_raises WHERE year = ?", year-1)
	b.Open(counters)
	require.Contains(t, b.Text(".wptally-admin .notice-warning"),
		fmt.Sprintf("In %d, “Orders” is at 0, but 40", year-1))
	b.Screenshot("counter-yearly-behind")
	b.Follow(".wptally-admin .notice-warning a")
	b.Follow("#submit")
	b.Follow("#submit")
	require.Zero(t, countElements(b, ".wptally-admin .notice-warning"))

	b.Open(counters + "&view=find&counter=orders&number=28")
	require.Contains(t, b.Text(".wptally-admin"), serial(year, 28))
	b.Exec(fmt.Sprintf("document.querySelector('[name=year]').value = %d", year-1))
	b.Follow("#submit")
	require.Contains(t, b.Text(".wptally-admin .notice-warning"), "That number was skipped")
	b.RequireAccessible(".wptally-admin")
	b.Screenshot("counter-yearly-find")
	s.wptally("verify")
}

func TestAnOwnerMendsACounterThatARestoreMadeNotYearly(t *testing.T) {
	t.Parallel()
	s := newSite(t, site.Options{})
	s.adminPut("counters/orders", `{"name":"Orders","digits":4,"prefix":"{year}-","reset":"yearly"}`)
	s.adminPut("counters/orders", `{"mode":"live","current":27}`)
	s.exec(`DELETE FROM {p}tally_counter_years; DELETE FROM {p}tally_raises;
		UPDATE {p}tally_counters SET reset = 'never', prefix = ''`)

	const warning = ".wptally-admin .notice-warning"
	b := adminBrowser(s)
	b.Open(adminPath("counters"))
	require.Contains(t, b.Text(warning), "“Orders” has stopped")
	b.Screenshot("counter-reset-lost")

	b.Follow(warning + " a")
	require.Contains(t, b.Text(warning), "Choose “Each year, in the site’s time zone” again.")
	require.NotContains(t, b.Text(".wptally-admin"), "cannot be changed")
	b.RequireAccessible(".wptally-admin")
	b.Screenshot("counter-reset-lost-editor")
	b.Click("[name=reset][value=yearly]")
	b.Follow("#submit")
	require.Contains(t, b.Text(".notice-error"), "the prefix needs {year}")
	require.Contains(t, b.Text(warning), "Choose “Each year")
	b.Fill("#wptally-prefix", "{year}-")
	b.Follow("#submit")
	require.Contains(t, b.Text(warning), "it is at 0, but 27 was issued")
}
