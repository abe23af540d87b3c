// Package doctor checks that the database server, the account and WordPress's tables are fit for exact counting.
package doctor

import (
	"context"
	"crypto/tls"
	"errors"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/errno"
	"wptally/wpdb/wp"

	"github.com/go-sql-driver/mysql"
)

// Report is what Examine found.
type Report struct {
	Faults []*wpdb.Fault
	// Notices are no faults, but the operator should know.
	Notices []string
}

// Err returns the faults as one error, or nil.
func (r Report) Err() error {
	errs := make([]error, len(r.Faults))
	for i, fault := range r.Faults {
		errs[i] = fault
	}
	return errors.Join(errs...)
}

// Examine runs every check. It writes nothing.
func Examine(ctx context.Context, db *wp.DB) Report {
	var report Report
	var tables tableList
	// A step runs only if those before it found no fault. The checks within a step do not depend on each other.
	steps := [][]func() error{
		{func() (err error) {
			report.Notices, err = checkTopology(ctx, db)
			return err
		}},
		{func() (err error) {
			tables, err = listTables(ctx, db)
			return err
		}},
		{func() error { return checkConnections(db) }, func() error { return checkTablesExist(db, tables) }},
		{
			func() error { return checkEngines(db, tables) },
			func() error { return checkBinlog(ctx, db) },
			func() error { return checkGrants(ctx, db) },
		},
		{func() error { return checkAllTablesExist(db, tables) }},
		{func() error { return checkTablesInUse(ctx, db, tables) }},
		{func() error { return checkInstalled(ctx, db) }, func() error { return checkNotNewer(ctx, db) }},
		{func() error {
			notices, err := ServerNotices(ctx, db)
			report.Notices = slices.Concat(report.Notices, notices, networkNotices(db, tables))
			return err
		}},
	}
	for _, checks := range steps {
		for _, check := range checks {
			if err := check(); err != nil {
				report.Faults = append(report.Faults, explain(err))
			}
		}
		if len(report.Faults) > 0 {
			break
		}
	}
	return report
}

func explain(err error) *wpdb.Fault {
	if fault, ok := errors.AsType[*wpdb.Fault](err); ok {
		return fault
	}
	fault := &wpdb.Fault{Problem: "the database said: " + err.Error(), Fix: "see the database server's log"}
	_, isBadCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isBadCertificate:
		fault.Problem = "the database's TLS certificate is not accepted: " + err.Error()
		fault.Fix = "use the host name that the certificate has, and set SSL_CERT_FILE to the file of its authority; " +
			"or put tls=skip-verify in WPTALLY_DSN"
	case errors.Is(err, mysql.ErrNoTLS):
		fault.Problem = "WPTALLY_DSN asks for TLS, and the database server has none"
		fault.Fix = "give the server a certificate, or remove the tls parameter"
	case errno.Is(err, errno.TLSRequired):
		fault.Problem, fault.Fix = "the database requires TLS: "+err.Error(), "remove tls=false from WPTALLY_DSN"
	case errno.Is(err, errno.LoginDenied, errno.SocketLoginDenied, errno.HostDenied):
		fault.Problem = "the database refused the user name or password: " + err.Error()
		fault.Fix = "put DB_USER and DB_PASSWORD of wp-config.php in WPTALLY_DSN, and check that the account may " +
			"connect from this host. The server gives the same answer if it requires TLS and the DSN has tls=false, " +
			"or if the account requires a client certificate (REQUIRE X509), which wptally cannot send"
	case errno.Is(err, errno.TooManyConnections, errno.UserConnections, errno.UserLimit):
		fault.Fix, fault.Temporary = "wait, or "+allowMoreConnections, true
	case errno.Is(err, errno.DatabaseDenied):
		fault.Fix = "check the name against DB_NAME in wp-config.php, and GRANT the account SELECT, INSERT, UPDATE, " +
			"DELETE, CREATE, ALTER and DROP on that database"
	case errno.Is(err, errno.UnknownDatabase):
		fault.Fix, fault.Temporary = "check the name against DB_NAME in wp-config.php", true
	case wpdb.IsUnavailable(err):
		fault.Problem = "the database cannot be reached: " + err.Error()
		fault.Fix, fault.Temporary = "start it, or check the address against DB_HOST in wp-config.php", true
	}
	return fault
}

func checkBinlog(ctx context.Context, db *wp.DB) error {
	byStatement, err := wpdb.Value[bool](ctx, db, "SELECT @@log_bin AND @@binlog_format = 'STATEMENT'")
	if err != nil || !byStatement {
		return err
	}
	return &wpdb.Fault{
		Problem: "the server has binlog_format=STATEMENT, under which it refuses READ COMMITTED writes",
		Fix:     "run SET GLOBAL binlog_format = 'ROW', and put binlog_format=ROW in the server's configuration",
	}
}

func checkNotNewer(ctx context.Context, db *wp.DB) error {
	if err := db.CheckSchema(ctx); !errors.Is(err, wpdb.ErrNotMigrated) {
		return err
	}
	return nil
}
