package wpdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The WordPress tables that we read. The transactional ones must be InnoDB.
var (
	transactionalTables = []string{"posts", "postmeta", "comments", "commentmeta", "users", "usermeta"}
	wordPressTables     = slices.Concat(transactionalTables, []string{"options", "term_relationships", "term_taxonomy"})
)

type grantProbe struct{ privilege, table, statement string }

// checkGrants has the server prepare one statement for each privilege we need. That checks the privilege however it
// was granted, and runs nothing.
func (db *DB) checkGrants(ctx context.Context) error {
	var probes []grantProbe
	for _, table := range wordPressTables {
		probes = append(probes, grantProbe{"SELECT", table, "SELECT * FROM %s"})
	}
	for _, target := range [][2]string{
		{"postmeta", "meta_value"}, {"commentmeta", "meta_value"}, {"usermeta", "meta_value"}, {"tally_settings", "value"},
	} {
		table, column := target[0], target[1]
		probes = append(probes,
			grantProbe{"INSERT", table, "INSERT INTO %s (" + column + ") VALUES ('')"},
			grantProbe{"UPDATE", table, "UPDATE %s SET " + column + " = ''"},
			grantProbe{"DELETE", table, "DELETE FROM %s"})
	}
	if errors.Is(db.CheckSchema(ctx), ErrNotMigrated) {
		probes = append(probes, grantProbe{"CREATE", "tally_settings", "CREATE TABLE %s (id INT)"})
	}

	return db.probeGrants(ctx, probes...)
}

// CheckMayAddUsers returns a Fault if the account lacks the one privilege that only WeChat login needs.
func (db *DB) CheckMayAddUsers(ctx context.Context) error {
	return db.probeGrants(ctx, grantProbe{"INSERT", "users", "INSERT INTO %s (user_login) VALUES ('')"})
}

func (db *DB) probeGrants(ctx context.Context, probes ...grantProbe) error {
	var missing []string
	for _, probe := range probes {
		err := db.prepareOnly(ctx, fmt.Sprintf(probe.statement, "{"+probe.table+"}"))
		switch {
		case IsServerError(err, errTableDenied, errColumnDenied):
			missing = append(missing, probe.privilege+" on "+db.prefix+probe.table)
		case IsServerError(err, errNoSuchTable) && slices.Contains(wordPressTables, probe.table):
			return notInstalled
		case err != nil && !IsServerError(err, errNoSuchTable):
			return err
		}
	}
	if missing == nil {
		return nil
	}
	grant, err := Value[string](ctx, db,
		"SELECT CONCAT('GRANT SELECT, INSERT, UPDATE, DELETE, CREATE ON `', DATABASE(), '`.* TO ''', REPLACE(CURRENT_USER(), '@', '''@'''), ''';')")
	if err != nil {
		return err
	}
	return &Fault{Problem: "the database account lacks " + strings.Join(missing, ", "), Fix: "as the database's administrator, run: " + grant}
}

func (db *DB) prepareOnly(ctx context.Context, statement string) error {
	prepared, err := db.reads.PrepareContext(ctx, db.expand(statement))
	if err != nil {
		return err
	}
	defer prepared.Close()
	return nil
}
