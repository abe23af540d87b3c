package wpdb_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"wptally/wpdb"
	"wptally/wpdb/errno"
	"wptally/wpdb/features"
	"wptally/wpdb/ledger"
	"wptally/wpdb/members"
	"wptally/wpdb/points"
	"wptally/wpdb/polls"
	"wptally/wpdb/serials"
	"wptally/wpdb/stats"
	"wptally/wpdb/wp"
	"wptally/wpdb/wpdbtest"
)

// The test in this file makes the server fail each statement of a write's transactions in turn. It counts statements as
// they go over the wire, so it needs no change when a feature's statements do.

// statementFault returns what the server gets instead of a statement, or "" if it does not apply to that statement.
type statementFault func(site *wpdbtest.Site, statement string) string

func replaceBy(sql string) statementFault { return func(*wpdbtest.Site, string) string { return sql } }

var statementFaults = map[string]statementFault{
	"error":             replaceBy("SIGNAL SQLSTATE '45000'"),
	"deadlock":          replaceBy("ROLLBACK; SIGNAL SQLSTATE '40001' SET MYSQL_ERRNO = 1213"),
	"killed query":      replaceBy("KILL QUERY CONNECTION_ID()"),
	"killed connection": replaceBy("KILL CONNECTION_ID()"),
	"error after rows":  failAfterRows,
}

// failAfterRows makes a read give its rows and then an error.
func failAfterRows(site *wpdbtest.Site, statement string) string {
	if !strings.HasPrefix(strings.TrimSpace(statement), "SELECT") || strings.Contains(statement, " INTO @") {
		return ""
	}
	rows, err := site.WordPress.Query(strings.Replace(statement, "FOR UPDATE", "", 1))
	if err != nil {
		panic(err)
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	return "(" + statement + ") UNION ALL SELECT NULL" + strings.Repeat(", NULL", len(columns)-1) +
		" FROM (SELECT 1 AS n UNION ALL SELECT 2) two WHERE (SELECT two.n UNION ALL SELECT two.n)"
}

// faultInjector changes one statement on its way to the server.
type faultInjector struct {
	site *wpdbtest.Site

	mu sync.Mutex
	injection
}

// injection is what is to happen in one call, and what did.
type injection struct {
	fault statementFault
	// skip is how many statements are still to pass unchanged.
	skip int
	// failed is the statement that was changed.
	failed string
	// before and after are the tables' checksums around the transaction that it was in.
	before, after map[string]string
}

// swap starts another injection, and returns the last one.
func (f *faultInjector) swap(next injection) injection {
	f.mu.Lock()
	defer f.mu.Unlock()
	last := f.injection
	f.injection = next
	return last
}

func (f *faultInjector) rewrite(statement string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.fault == nil || f.after != nil {
		return statement
	}
	if statement == "START TRANSACTION" && f.failed == "" {
		f.before = f.site.Checksums()
	} else if statement == "START TRANSACTION" {
		f.after = f.site.Checksums()
	}
	if f.failed != "" {
		return statement
	}
	replacement := f.fault(f.site, statement)
	if replacement == "" {
		return statement
	}
	if f.skip > 0 {
		f.skip--
		return statement
	}
	f.failed = statement
	return replacement
}

type faultyConn struct {
	net.Conn
	injector      *faultInjector
	inTransaction bool
}

// Write relies on the driver's writing each packet whole: a length, a sequence number, a command and its text.
func (c *faultyConn) Write(packet []byte) (int, error) {
	const comQuery, tag = "\x00\x03", "/* wptally */ "
	text, isOurs := bytes.CutPrefix(packet[3:], []byte(comQuery+tag))
	if !isOurs {
		return c.Conn.Write(packet)
	}
	// The statement that begins a transaction has a second one inside it.
	text = bytes.Replace(text, []byte("START TRANSACTION; "), []byte("START TRANSACTION;"+tag), 1)
	statements := strings.Split(string(text), ";"+tag)
	for i, statement := range statements {
		c.inTransaction = statement == "START TRANSACTION" || c.inTransaction && statement != "ROLLBACK"
		if c.inTransaction {
			statements[i] = c.injector.rewrite(statement)
		}
		c.inTransaction = c.inTransaction && statement != "COMMIT"
	}
	query := strings.Join(statements, ";")
	length := binary.LittleEndian.AppendUint32(nil, uint32(1+len(query)))[:3]
	_, err := c.Conn.Write(append(length, comQuery+query...))
	return len(packet), err
}

func openWithFaults(t *testing.T, site *wpdbtest.Site) (*wp.DB, *faultInjector) {
	injector := &faultInjector{site: site}
	config, err := mysql.ParseDSN(site.DSN)
	require.NoError(t, err)
	network := config.Net
	config.Net = site.Database
	mysql.RegisterDialContext(config.Net, func(ctx context.Context, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, addr)
		return &faultyConn{Conn: conn, injector: injector}, err
	})
	db, err := wp.Open(wpdb.Options{DSN: config.FormatDSN(), Prefix: wpdbtest.Prefix}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db, injector
}

// newcomers are rows that wptally has not seen yet.
type newcomers struct {
	user, post, comment int64
	key                 string
}

// repeatableWrite has its effect once, however often it is called.
type repeatableWrite struct {
	call func(ctx context.Context, set *features.Set, n newcomers) error
	// total selects a number that the effect raises by one.
	total string
}

var repeatableWrites = map[string]repeatableWrite{
	"view": {func(ctx context.Context, set *features.Set, n newcomers) error {
		_, err := features.Get[*stats.Store](set).View(ctx, n.post, wp.Visitor{UserID: n.user})
		return err
	}, "SELECT COALESCE(SUM(views), 0) FROM {tally_stats} WHERE post_id > 0"},
	"reaction": {func(ctx context.Context, set *features.Set, n newcomers) error {
		_, err := features.Get[*stats.Store](set).React(ctx, n.post, wp.Visitor{UserID: n.user}, stats.Like)
		return err
	}, "SELECT COALESCE(SUM(likes), 0) FROM {tally_stats} WHERE post_id > 0"},
	"vote": {func(ctx context.Context, set *features.Set, n newcomers) error {
		_, err := features.Get[*polls.Store](set).Cast(ctx, "taste", n.post,
			polls.Caller{UserID: n.user}, []string{"good"})
		return err
	}, "SELECT COUNT(*) FROM {tally_poll_votes}"},
	"serial": {func(ctx context.Context, set *features.Set, n newcomers) error {
		visitor := &wp.Visitor{UserID: n.user}
		_, err := features.Get[*serials.Store](set).Issue(ctx,
			serials.Request{CounterKey: "thanks", IssueID: n.key, Visitor: visitor})
		return err
	}, "SELECT live_current FROM {tally_counters}"},
	"webhook": {func(ctx context.Context, set *features.Set, n newcomers) error {
		_, err := features.Get[*points.Store](set).Settle(ctx,
			[]points.Subject{{Object: points.Comment, ID: n.comment}})
		return err
	}, "SELECT COUNT(*) FROM {tally_ledger} WHERE kind = 'credit'"},
	"adjustment": {func(ctx context.Context, set *features.Set, n newcomers) error {
		_, _, err := features.Get[*ledger.Store](set).Adjust(ctx, ledger.AdjustRequest{
			Key: n.key, UserID: n.user, Delta: 1, Reason: "a gift",
		})
		return err
	}, "SELECT COUNT(*) FROM {tally_ledger} WHERE kind = 'adjustment'"},
	"sign-up": {func(ctx context.Context, set *features.Set, n newcomers) error {
		_, err := features.Get[*members.Store](set).UserOf(ctx, members.WeChatID{AppID: "wx1", OpenID: n.key})
		return err
	}, "SELECT COUNT(*) FROM {users}"},
}

func prepareFeatures(t *testing.T, db *wp.DB) *features.Set {
	set := features.New(db, t.TempDir())
	require.NoError(t, set.Prepare(t.Context()))
	_, _, err := features.Get[*serials.Store](set).Put(t.Context(), "thanks", serials.Change{Mode: new("live")})
	require.NoError(t, err)
	_, _, err = features.Get[*polls.Store](set).Define(t.Context(), "taste", func(d *polls.Definition) error {
		d.Question, d.Options = "Well?", []polls.Option{{Key: "good", Label: "Good"}, {Key: "bad", Label: "Bad"}}
		return nil
	})
	require.NoError(t, err)
	return set
}

func TestNoFailedStatementOfAWriteIsPassedOver(t *testing.T) {
	for name, write := range repeatableWrites {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := wpdbtest.New(t)
			db, injector := openWithFaults(t, site)
			set := prepareFeatures(t, db)
			turnOnSpending(t, set)

			// try reports whether the write had a statement at that place.
			try := func(faultName string, place int) bool {
				n := newcomers{user: site.AddUser("Ann"), post: site.AddPost(1, "publish"), key: rand.Text()}
				n.comment = site.AddComment(n.post, n.user, "1")
				n.prepareToSpend(site)
				want := site.Int(write.total) + 1

				injector.swap(injection{fault: statementFaults[faultName], skip: place})
				err := write.call(t.Context(), set, n)
				seen := injector.swap(injection{})
				if seen.failed == "" {
					require.NoError(t, err)
					return false
				}
				about := fmt.Sprintf("%s at %s", faultName, seen.failed)
				if seen.after == nil {
					require.Error(t, err, "neither failed nor tried again: %s", about)
					seen.after = site.Checksums()
				}
				require.Equal(t, seen.before, seen.after, "half written: %s", about)
				switch faultName {
				case "deadlock":
					require.NoError(t, err, about)
				case "error after rows":
					require.True(t, err == nil || errno.Is(err, errSubqueryRows), "%s: %v", about, err)
				}
				if err != nil {
					require.NoError(t, write.call(t.Context(), set, n), about)
				}
				require.Equal(t, want, site.Int(write.total), about)
				return true
			}
			for faultName := range statementFaults {
				place := 0
				for try(faultName, place) {
					place++
				}
				require.Positive(t, place, faultName)
				t.Logf("%s: %d statements", faultName, place)
			}
			require.Empty(t, site.Violations(set.All()...))
		})
	}
}
