package events_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"wptally/wpdb/events"
	"wptally/wpdb/identity"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

func TestAnEventThatCommitsLateIsNotSkipped(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var meanwhile events.Page

	// Ann's row has the lower id, and Ben's is committed and read before hers.
	require.NoError(t, f.change(f.second(), f.ann, addPoint(f.ann), func() error {
		f.adjust(f.ben, 5)
		meanwhile = f.after(0)
		return nil
	}))

	require.Equal(t, []string{line(1, "points.changed", f.ben)}, outline(meanwhile))
	require.Equal(t, []string{line(2, "points.changed", f.ann)}, outline(f.after(meanwhile.Next)))
	require.Equal(t, []string{"2", "1"}, f.Strings("SELECT position FROM {tally_events} ORDER BY id"))
	f.requireVerified()
}

func TestAnEventThatAnotherReaderPlacesMeanwhileIsShown(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.adjust(f.ann, 5)
	other, err := f.WordPress.Conn(t.Context())
	require.NoError(t, err)
	defer other.Close()
	exec := func(statement string, args ...any) {
		_, err := other.ExecContext(t.Context(), fmt.Sprintf(statement, args...))
		require.NoError(t, err)
	}
	eventsTable := f.TableName("tally_events")
	exec("LOCK TABLES %s WRITE", eventsTable)

	var page events.Page
	var reader errgroup.Group
	reader.Go(func() (err error) {
		page, err = f.feed.After(t.Context(), 0, 100)
		return err
	})
	require.Eventually(t, func() bool {
		return f.Int(`SELECT COUNT(*) FROM information_schema.processlist
			WHERE db = DATABASE() AND state LIKE 'Waiting for table%'`) > 0
	}, time.Minute, 5*time.Millisecond)
	exec("UPDATE %s SET position = 1", eventsTable)
	f.Exec("REPLACE INTO {tally_settings} VALUES ('events.extent', JSON_OBJECT('last', 1))")
	exec("UNLOCK TABLES")

	require.NoError(t, reader.Wait())
	require.Equal(t, []string{line(1, "points.changed", f.ann)}, outline(page))
}

func TestReadersOfTwoInstancesGetEveryEntryOnceAndInEachMembersOrder(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	instances := []instance{f.instance, f.second()}
	members := []int64{f.ann, f.ben, f.AddUser("Cy"), f.AddUser("Di")}
	errGivenUp := errors.New("rolled back")

	var writers, readers errgroup.Group
	for writer := range uint64(6) {
		random := rand.New(rand.NewPCG(15, writer))
		writers.Go(func() error {
			for range 30 {
				member := members[random.IntN(len(members))]
				err := f.change(instances[writer%2], member, addPoint(member), func() error {
					time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
					return []error{errGivenUp, nil, nil, nil, nil}[random.IntN(5)]
				})
				if err != nil && !errors.Is(err, errGivenUp) {
					return err
				}
			}
			return nil
		})
	}
	var isWritten atomic.Bool
	read := make([][]events.Event, 2)
	for reader := range read {
		readers.Go(func() error {
			for turn, cursor := reader, int64(0); ; turn++ {
				isLastChance := isWritten.Load()
				page, err := instances[turn%2].feed.After(t.Context(), cursor, 7)
				if err != nil || isLastChance && len(page.Events) == 0 {
					return err
				}
				read[reader], cursor = append(read[reader], page.Events...), page.Next
				time.Sleep(time.Millisecond)
			}
		})
	}
	writeErr := writers.Wait()
	isWritten.Store(true)
	require.NoError(t, errors.Join(writeErr, readers.Wait()))

	require.Equal(t, read[0], read[1])
	var entries []string
	balances := map[int64]int64{}
	for i, event := range read[0] {
		var entry ledger.Entry
		require.NoError(t, json.Unmarshal(event.Data, &entry))
		balances[event.UserID]++
		require.Equal(t, []int64{int64(i + 1), balances[event.UserID]}, []int64{event.ID, entry.Balance})
		entries = append(entries, fmt.Sprint(entry.ID))
	}
	require.Greater(t, len(entries), 100)
	require.ElementsMatch(t, f.Strings("SELECT id FROM {tally_ledger}"), entries)
	f.requireVerified()
}

func TestAPollThatFindsNothingBeginsNoTransaction(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.adjust(f.ann, 5)
	cursor := f.after(0).Next
	// Every transaction fails from here on.
	f.Exec("RENAME TABLE {tally_settings} TO {tally_settings_kept}")
	f.Exec("CREATE VIEW {tally_settings} AS SELECT DISTINCT name, value FROM {tally_settings_kept}")

	require.Equal(t, events.Page{Events: []events.Event{}, Next: cursor}, f.after(cursor))

	_, err := f.feed.After(t.Context(), 0, 100)
	require.Error(t, err, "showing an event waits for the disk, which takes a write")
}

func TestAReaderWithoutACursorCanBeginAtATime(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.announce(f.ann, "badge.earned", map[string]any{}, 2500)
	f.Advance(2 * time.Hour)
	since := func(ago time.Duration) events.Page {
		page, err := f.feed.Since(t.Context(), f.Now().Add(-ago), 100)
		require.NoError(t, err)
		return page
	}

	require.Equal(t, events.Page{Events: []events.Event{}, Next: 2500}, since(time.Hour))
	f.adjust(f.ben, 1)
	require.Equal(t, []string{line(2501, "points.changed", f.ben)}, outline(since(time.Hour)))
	require.EqualValues(t, 100, since(3*time.Hour).Next)
	f.requireVerified()
}

func TestAPageDoesNotReadAllEventsThatAwaitAPosition(t *testing.T) {
	f := newFixture(t)
	const waiting = 30_000
	f.announce(f.ann, "member.created", map[string]any{}, waiting)
	rows := f.RowsRead(func(db *wp.DB) {
		page, err := newInstance(db, identity.New(db)).feed.After(t.Context(), 0, 1)
		require.NoError(t, err)
		require.Len(t, page.Events, 1)
	})
	require.Less(t, rows, int64(waiting/3))
}

func TestAReaderWhoIsFarBehindReadsOnlyAPage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.announce(f.ann, "badge.earned", map[string]any{}, 990)
	f.after(0) // This gives them their positions.
	f.Exec("ANALYZE TABLE {tally_events}")
	require.Less(t, f.RowsRead(func(db *wp.DB) {
		page, err := newInstance(db, identity.New(db)).feed.After(t.Context(), 1, 100)
		require.NoError(t, err)
		require.EqualValues(t, 101, page.Next)
	}), int64(300))
}

func TestBeginningAtATimeDoesNotReadTheEventsSince(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.announce(f.ann, "badge.earned", map[string]any{}, 7)
	f.Advance(2 * time.Hour)
	f.announce(f.ann, "badge.earned", map[string]any{}, 900)
	f.after(0) // This gives them their positions.
	require.Less(t, f.RowsRead(func(db *wp.DB) {
		page, err := newInstance(db, identity.New(db)).feed.Since(t.Context(), f.Now().Add(-time.Hour), 1)
		require.NoError(t, err)
		require.EqualValues(t, 8, page.Next)
	}), int64(100))
}
