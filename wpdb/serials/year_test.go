package serials_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wptally/wpdb"
	"wptally/wpdb/serials"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

// In Shanghai these are an hour before and after the start of 2031. In UTC both are in 2030.
var (
	newYearsEve = time.Date(2030, 12, 31, 15, 0, 0, 0, time.UTC)
	newYearsDay = newYearsEve.Add(2 * time.Hour)
)

// newYearlyInstance has a live yearly counter on New Year's Eve.
func newYearlyInstance(t *testing.T) instance {
	t.Parallel()
	site := wpdbtest.New(t)
	site.SetOption("timezone_string", "Asia/Shanghai")
	site.SetClock(newYearsEve)
	a := instance{site: site, t: t}.another(t.TempDir())
	a.put(serials.Change{Reset: new("yearly"), Prefix: new("{year}-"), Digits: new(4), Mode: new("live")})
	return a
}

func (i instance) refuses(change serials.Change, phrase string) {
	i.t.Helper()
	_, _, err := i.Put(i.t.Context(), "thanks", change)
	require.ErrorContains(i.t, err, phrase)
}

func TestAYearlyCounterStartsAgainButKeepsItsIdsAndCooldowns(t *testing.T) {
	a := newYearlyInstance(t)
	member := &wp.Visitor{UserID: a.site.AddUser("Ann")}
	a.take(guest(1))
	last := a.take(member)
	require.Equal(t, "2030-0002", last.Formatted)

	a.site.SetClock(newYearsDay)
	repeat, err := a.Issue(t.Context(), serials.Request{CounterKey: "thanks", IssueID: last.ID, Visitor: member})
	require.NoError(t, err)
	require.Equal(t, serials.IssueResult{Issue: last.Issue}, repeat)
	_, err = a.try(guest(1))
	require.ErrorContains(t, err, "You took a number recently")
	counter, err := a.Counter(t.Context(), "thanks")
	require.NoError(t, err)
	require.Equal(t, "2031-0000", counter.Formatted)
	own, err := a.Own(t.Context(), counter, member.UserID)
	require.NoError(t, err)
	require.Equal(t, last.Issue, *own.Issue)
	require.Equal(t, "2031-0001", a.take(guest(2)).Formatted)

	a.site.SetOption("timezone_string", "UTC")
	require.Equal(t, "2030-0003", a.another(a.stateDir).take(nil).Formatted, "the old year carries on")
	a.site.SetOption("timezone_string", "Asia/Shanghai")
	a = a.another(a.stateDir)
	a.put(serials.Change{Mode: new("test")})
	require.Equal(t, "TEST 2031-0001", a.take(nil).Formatted)

	var exported []any
	for _, row := range a.site.TableRows(a.Feature().Exports[0]) {
		exported = append(exported, row[4], row[9])
	}
	const old, young = int64(2030), int64(2031)
	require.Equal(t, []any{
		"2030-0001", old, "2030-0002", old, "2030-0003", old, "2031-0001", young, "TEST 2031-0001", young,
	}, exported)
	a.site.Advance(400 * 24 * time.Hour)
	require.Equal(t, map[string]int64{"serial visitor hashes dropped": 2, "test serials deleted": 1},
		a.site.Reconcile(a.Feature()).Counts)
	require.Empty(t, a.site.Reconcile(a.Feature()).Counts)
	require.Empty(t, a.site.Violations(a.Feature()))

	a.site.Exec("DELETE FROM {tally_issues} WHERE year = 2030 AND number = 1")
	a.site.Exec("UPDATE {tally_counters} SET reset = 'never'")
	violations := strings.Join(a.site.Violations(a.Feature()), "\n")
	require.Contains(t, violations, "thanks in 2030: live number 1 has no record")
	require.Contains(t, violations, "thanks in 2031: reset is never")
}

func TestEachYearIsGaplessWhileTheClockStepsBackAndForth(t *testing.T) {
	a := newYearlyInstance(t)
	both := []instance{a, a.another(a.stateDir)}
	zone, err := time.LoadLocation("Asia/Shanghai")
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]bool{}
	for range 8 {
		moment := []time.Time{newYearsEve, newYearsDay}[random.IntN(2)]
		for _, issue := range wpdbtest.AtOnce(40, func(n int) serials.Issue {
			if n == 20 {
				a.site.SetClock(moment)
			}
			result, err := both[n%2].try(nil)
			assert.NoError(t, err)
			return result.Issue
		}) {
			require.Equal(t, issue.IssuedAt.In(zone).Year(), issue.Year)
			seen[issue.Formatted] = true
		}
	}
	require.Len(t, seen, 320)
	require.Contains(t, seen, "2030-0001")
	require.Contains(t, seen, "2031-0001")
	require.Empty(t, a.site.Violations(a.Feature()))
}

func TestEachYearIsGuardedAgainstARestore(t *testing.T) {
	a := newYearlyInstance(t)
	a.takeMany(2)
	restore := a.backUp()
	a.takeMany(3)
	a.site.SetClock(newYearsDay)
	a.takeMany(4)
	restore()

	a.requireBehind(4)
	require.ErrorContains(t, a.CheckCounters(t.Context()), `{"current":5,"year":2030}`)
	detail := a.raise(4)
	require.Nil(t, detail.RaiseTo)
	require.Equal(t, []serials.YearDetail{
		{Year: 2031, Sequences: serials.Sequences{LiveCurrent: 4}},
		{Year: 2030, Sequences: serials.Sequences{LiveCurrent: 2, RaiseTo: new(int64(5))}},
	}, detail.Years)
	require.Equal(t, "2031-0005", a.take(nil).Formatted)
	a.site.SetClock(newYearsEve)
	a.requireBehind(5)

	// The database has no row of 2031, and that year is over. The site has also moved.
	restore()
	a.site.SetClock(newYearsDay.AddDate(1, 0, 0))
	a.site.SetOption("home", "https://moved.example")
	for _, file := range a.yearFiles("server.*") {
		require.NoError(t, os.RemoveAll(filepath.Dir(file)))
	}
	a = a.another(a.stateDir)
	require.Equal(t, "2032-0001", a.take(nil).Formatted)
	require.ErrorContains(t, a.another(t.TempDir()).CheckCounters(t.Context()),
		"thanks in 2031 is at 0 but had reached 5")
	for _, year := range []int{2030, 2031} {
		a.put(serials.Change{Current: new(int64(5)), Year: year})
	}
	require.NoError(t, a.CheckCounters(t.Context()))
	require.Empty(t, a.site.Violations(a.Feature()))
}

func (i instance) yearFiles(folder string) []string {
	files, _ := filepath.Glob(filepath.Join(i.stateDir, "*", "database.*", folder, "thanks.2030"))
	require.NotEmpty(i.t, files)
	return files
}

func TestARepeatInTheNextYearRaisesTheFilesOfItsOwn(t *testing.T) {
	a := newYearlyInstance(t)
	issue := a.take(nil)
	for _, file := range a.yearFiles("*") { // As if the process had died after the commit.
		require.NoError(t, os.Remove(file))
	}
	a.site.SetClock(newYearsDay)
	_, err := a.Issue(t.Context(), serials.Request{CounterKey: "thanks", IssueID: issue.ID})
	require.NoError(t, err)
	a.site.Exec("DELETE FROM {tally_issues}; DELETE FROM {tally_counter_years}")
	require.ErrorContains(t, a.CheckCounters(t.Context()), "thanks in 2030 is at 0 but had reached 1")
}

func TestResetIsFixedByLiveNumbersThatARestoreHasLost(t *testing.T) {
	a := newInstance(t)
	a.site.SetClock(newYearsEve)
	a.put(serials.Change{})
	a.take(nil)
	restore := a.backUp()
	a.refuses(serials.Change{Reset: new("monthly")}, "never or yearly")
	a.refuses(serials.Change{Reset: new("yearly")}, "must contain {year}")
	a.refuses(serials.Change{Current: new(int64(3)), Year: 2030}, "only for a counter whose reset is yearly")
	yearly := serials.Change{Reset: new(" Yearly"), Prefix: new("No. ｛YEAR｝/")}
	require.Equal(t, "No. {year}/", a.put(yearly).Prefix)
	require.Equal(t, "TEST No. 2030/000001", a.take(nil).Formatted)
	a.put(serials.Change{Reset: new("never")})
	require.Equal(t, "TEST No. 2030/000002", a.take(nil).Formatted)

	a.put(yearly)
	a.goLive()
	a.take(nil)
	a.refuses(serials.Change{Prefix: new("A")}, "must contain {year}")
	a.refuses(serials.Change{Reset: new("never")}, "its reset must be yearly")
	require.Empty(t, a.site.Violations(a.Feature()))
	restore()
	a.refuses(serials.Change{Mode: new("live")}, "its reset must be yearly")
	require.Equal(t, new(int64(1)), a.put(yearly).RaiseTo)
}

func TestARestoreThatUndoesAChangeOfResetRepeatsNoSerial(t *testing.T) {
	for before, after := range map[string]string{"never": "yearly", "yearly": "never"} {
		t.Run(before, func(t *testing.T) {
			a := newYearlyInstance(t)
			a.put(serials.Change{Reset: &before})
			restore := a.backUp()
			a.put(serials.Change{Reset: &after})
			require.Equal(t, "2030-0001", a.take(nil).Formatted)
			restore()

			_, err := a.Issue(t.Context(), serials.Request{CounterKey: "thanks", IssueID: "after-the-restore"})
			require.ErrorIs(t, err, serials.ErrBehind)
			require.ErrorContains(t, a.CheckCounters(t.Context()), "reset was "+after)
			stopped, err := a.Detail(t.Context(), "thanks")
			require.NoError(t, err)
			require.EqualValues(t, after, stopped.ResetTo)
			changed := a.put(serials.Change{Reset: &after})
			require.Equal(t, new(int64(1)), changed.RaiseTo)
			require.Empty(t, changed.ResetTo)
			a.raise(1)
			require.Equal(t, "2030-0002", a.take(nil).Formatted)
			require.NoError(t, a.CheckCounters(t.Context()))
		})
	}
}

func TestAPrefixFromBeforeYearsStaysPlainText(t *testing.T) {
	a := newInstance(t)
	a.site.SetClock(newYearsEve)
	a.site.Exec("INSERT INTO {tally_counters} (counter_key, prefix, mode) VALUES ('thanks', ?, 'live')", "{year}-")
	a.put(serials.Change{Name: new("Thanks"), Prefix: new("{year}-"), Reset: new("never")})
	require.Equal(t, "{year}-000001", a.take(nil).Formatted)
	a.refuses(serials.Change{Reset: new("yearly")}, "its reset must be never")
	a.put(serials.Change{Prefix: new("{year}/")})
	require.Equal(t, "2030/000002", a.take(nil).Formatted)
}

func TestANumberIsFoundInItsYear(t *testing.T) {
	a := newYearlyInstance(t)
	a.takeMany(2)
	a.raise(3)
	a.site.SetClock(newYearsDay)
	a.put(serials.Change{Prefix: new("A{year}")})
	a.takeMany(5)
	search := func(year int, text string) string {
		issue, err := a.Search(t.Context(), "thanks", serials.Scope{Year: year}, text)
		if refusal, isRefused := errors.AsType[*wpdb.Refusal](err); isRefused {
			return refusal.Code
		}
		require.NoError(t, err)
		return issue.Formatted
	}
	for text, want := range map[string]string{
		"2": "A20310002", "a2031 0002": "A20310002", "２０３０－０００２": "2030-0002", "2030/2": "2030-0002",
		"2030-0003": "number_skipped", "2030-0004": "issue_not_found", "2029-0001": "issue_not_found",
	} {
		require.Equal(t, want, search(0, text), text)
	}
	require.Equal(t, "2030-0002", search(2030, "2"))
	require.Equal(t, "A20310002", search(2030, "A20310002"))
	require.Equal(t, "invalid_value", search(30, "2"))
}
