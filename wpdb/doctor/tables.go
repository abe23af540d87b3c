package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/errno"
	"wptally/wpdb/wp"
)

const (
	setUserTables = "set WPTALLY_USER_TABLE and WPTALLY_USER_META_TABLE to CUSTOM_USER_TABLE and " +
		"CUSTOM_USER_META_TABLE of wp-config.php"
	// maxOtherUserTables is how many other sites' tables in the same database are searched for this site's roles.
	maxOtherUserTables = 100
)

var notInstalled = &wpdb.Fault{
	Problem:   "WordPress is not installed in this database yet",
	Fix:       "finish WordPress's installation, or check the name against DB_NAME in wp-config.php",
	Temporary: true,
}

// tableList is the tables that the account can see. One in another database is named "database.table".
type tableList struct {
	byName map[string]tableInfo
	// ignoresCase is set on a server with lower_case_table_names. The keys of byName are then in lower case.
	ignoresCase bool
}

// tableInfo has no engine for a view.
type tableInfo struct{ name, engine, collation string }

func (l tableList) key(name string) string {
	if l.ignoresCase {
		return strings.ToLower(name)
	}
	return name
}

func (l tableList) get(name string) tableInfo { return l.byName[l.key(name)] }

func (l tableList) has(name string) bool { return l.get(name).name != "" }

func (l tableList) names() []string { return slices.Sorted(maps.Keys(l.byName)) }

func listTables(ctx context.Context, db *wp.DB) (list tableList, err error) {
	list.ignoresCase, err = wpdb.Value[bool](ctx, db, "SELECT @@lower_case_table_names <> 0")
	if err != nil {
		return list, err
	}
	const rest = ", COALESCE(engine, ''), COALESCE(table_collation, '') FROM information_schema.tables WHERE "
	// The server opens each table that it lists, and a network has thousands.
	wanted, args := "(table_name LIKE ? OR table_name NOT REGEXP ?)", []any{
		wpdb.EscapeLike(db.Prefix()+"tally_") + "%", "^" + db.BasePrefix() + "[0-9]+_tally_",
	}
	if !db.IsMainSite() {
		wanted, args = "(table_name LIKE ? OR table_name IN (?))", []any{
			wpdb.EscapeLike(db.Prefix()) + "%", []string{db.TableName("users"), db.TableName("usermeta")},
		}
	}
	query := "SELECT table_name" + rest + "table_schema = DATABASE() AND " + wanted
	for _, table := range []string{"users", "usermeta"} {
		if database, name, found := strings.Cut(db.TableName(table), "."); found {
			query += " UNION ALL SELECT CONCAT(table_schema, '.', table_name)" + rest +
				"table_schema = ? AND table_name = ?"
			args = append(args, list.key(database), list.key(name))
		}
	}
	tables, err := wpdb.Select(ctx, db, func(t *tableInfo) []any { return []any{&t.name, &t.engine, &t.collation} },
		query, args...)
	list.byName = map[string]tableInfo{}
	for _, table := range tables {
		list.byName[list.key(table.name)] = table
	}
	return list, err
}

// CheckTables returns a Fault unless the prefix and the user tables are the ones that WordPress uses.
func CheckTables(ctx context.Context, db *wp.DB) error {
	tables, err := listTables(ctx, db)
	if err == nil {
		err = checkTablesExist(db, tables)
	}
	if err == nil {
		err = checkTablesInUse(ctx, db, tables)
	}
	return err
}

func checkTablesExist(db *wp.DB, tables tableList) error {
	if tables.has(db.Prefix()+"posts") || tables.has(db.Prefix()+"options") {
		return checkUserTablesExist(db, tables)
	}
	var prefixes []string
	for _, table := range tables.names() {
		prefix, found := strings.CutSuffix(table, "postmeta")
		if found && tables.has(prefix+"posts") && tables.has(prefix+"options") {
			prefixes = append(prefixes, prefix)
		}
	}
	isBeingInstalled := slices.ContainsFunc(wpdb.CoreTables, func(table string) bool {
		return tables.has(db.Prefix() + table)
	})
	if len(prefixes) == 0 || isBeingInstalled || !db.IsMainSite() {
		return notInstalled
	}
	return &wpdb.Fault{
		Problem: fmt.Sprintf("no WordPress tables have the prefix %q; prefixes found: %s",
			db.Prefix(), strings.Join(prefixes, ", ")),
		Fix: "set WPTALLY_TABLE_PREFIX to $table_prefix of wp-config.php",
	}
}

func checkUserTablesExist(db *wp.DB, tables tableList) error {
	for _, table := range []string{"users", "usermeta"} {
		if name := db.TableName(table); !tables.has(name) {
			return &wpdb.Fault{
				Problem: "the database account sees no table " + name +
					": WordPress is not installed completely, or keeps its users in another table",
				Fix:       setUserTables + ", and GRANT the account SELECT, INSERT, UPDATE and DELETE on both",
				Temporary: true, // A restore makes these tables last.
			}
		}
	}
	return nil
}

func checkTablesInUse(ctx context.Context, db *wp.DB, tables tableList) error {
	report, err := db.LoadPluginReport(ctx)
	if err != nil {
		return err
	}
	if report == nil && strings.HasPrefix(tables.get(db.Prefix()+"posts").collation, "latin1") {
		db.AssumeLatin1()
	}
	switch {
	case report != nil && !report.UsesSameTables(db):
		users, userMeta := report.UserTables(db.BasePrefix())
		return &wpdb.Fault{
			Problem: fmt.Sprintf("WordPress keeps its users in %s and %s, but wptally is set to %s and %s",
				users, userMeta, db.TableName("users"), db.TableName("usermeta")),
			Fix: fmt.Sprintf("set WPTALLY_USER_TABLE=%s and WPTALLY_USER_META_TABLE=%s", users, userMeta),
		}
	case report == nil && db.Options().UserMetaTable == "" && db.IsMainSite():
		err = checkRolesAreNotElsewhere(ctx, db, tables)
	}
	if err != nil || !tables.ignoresCase || !db.IsMainSite() {
		return err
	}
	return checkPrefixCase(ctx, db)
}

// checkRolesAreNotElsewhere finds a CUSTOM_USER_META_TABLE before the plugin has reported it: another table holds
// roles of this site. A backup or a view does too, but it has some of the same rows as the site's own table.
func checkRolesAreNotElsewhere(ctx context.Context, db *wp.DB, tables tableList) error {
	others, err := wpdb.Column[string](ctx, db, `SELECT table_name FROM information_schema.columns
		WHERE table_schema = DATABASE() AND column_name IN ('umeta_id', 'user_id', 'meta_key')
		GROUP BY table_name HAVING COUNT(*) = 3 LIMIT ?`, maxOtherUserTables)
	if err != nil {
		return err
	}
	own, key := db.TableName("usermeta"), db.RolesKey()
	for _, other := range others {
		if tables.key(other) == tables.key(own) || !wpdb.ValidTable.MatchString(other) {
			continue
		}
		roles := "SELECT 1 FROM `" + other + "` o WHERE o.meta_key = ?"
		isInUse, err := wpdb.Value[bool](ctx, db, "SELECT EXISTS ("+roles+") AND NOT EXISTS ("+roles+` AND EXISTS (
			SELECT 1 FROM {usermeta} m WHERE m.umeta_id = o.umeta_id AND m.user_id = o.user_id AND m.meta_key = ?))`,
			key, key, key)
		if err != nil && !errno.Is(err, errno.TableDenied, errno.ColumnDenied, errno.NoSuchTable, errno.InvalidView) {
			return err
		}
		if isInUse {
			return &wpdb.Fault{
				Problem: "the table " + other + " holds roles of this site, so WordPress may not be using " + own,
				Fix:     setUserTables + ". If it defines neither, set WPTALLY_USER_META_TABLE=" + own,
			}
		}
	}
	return nil
}

// checkPrefixCase is for a server that finds the tables under any case. The prefix is also part of the roles' meta key,
// which PHP compares exactly. Administrators decide, because an older wptally may have added subscribers wrongly.
func checkPrefixCase(ctx context.Context, db *wp.DB) error {
	const (
		suffix = "capabilities"
		admins = `SELECT meta_key FROM {usermeta} WHERE meta_value LIKE '%"administrator"%' AND `
	)
	key := db.Prefix() + suffix
	found, err := wpdb.Value[string](ctx, db, admins+"meta_key = ? AND CAST(meta_key AS BINARY) = ? LIMIT 1", key, key)
	if err == nil && found == "" {
		found, err = wpdb.Value[string](ctx, db, admins+"LOWER(meta_key) = ? LIMIT 1", strings.ToLower(key))
	}
	if err != nil || found == "" || found == key {
		return err
	}
	right := strings.TrimSuffix(found, suffix)
	return &wpdb.Fault{
		Problem: fmt.Sprintf("WordPress writes its prefix as %q, so with %q no user's role is found",
			right, db.Prefix()),
		Fix: "set WPTALLY_TABLE_PREFIX=" + right,
	}
}

// checkAllTablesExist must follow checkGrants, because an account does not see a table on which it has no privilege.
func checkAllTablesExist(db *wp.DB, tables tableList) error {
	if slices.ContainsFunc(tablesRead, func(table string) bool { return !tables.has(db.TableName(table)) }) {
		return notInstalled
	}
	return nil
}

// networkNotices must follow checkTablesInUse, which learns from the plugin's report whether this is a network.
func networkNotices(db *wp.DB, tables tableList) []string {
	blogs := db.TableName("blogs")
	if !db.IsMainSite() || !db.InNetwork() || tables.has(blogs) {
		return nil
	}
	return []string{"this is a network, and the database account sees no table " + blogs +
		", so only the main site is served: GRANT it the privileges on the whole database"}
}

// checkInstalled waits for the first user, whom WordPress adds after its tables and options.
func checkInstalled(ctx context.Context, db *wp.DB) error {
	installed, err := wpdb.Value[bool](ctx, db,
		"SELECT EXISTS (SELECT 1 FROM {options} WHERE option_name = 'home') AND EXISTS (SELECT 1 FROM {users})")
	if err == nil && !installed {
		return notInstalled
	}
	return err
}

func checkEngines(db *wp.DB, tables tableList) error {
	var problems, fixes []string
	for _, name := range tables.names() {
		matters := strings.HasPrefix(name, tables.key(db.Prefix()+"tally_")) ||
			slices.ContainsFunc(transactionalTables, func(t string) bool { return tables.key(db.TableName(t)) == name })
		engine := tables.get(name).engine
		if matters && engine != "" && engine != "InnoDB" {
			problems = append(problems, name+" is "+engine)
			fixes = append(fixes, "ALTER TABLE "+wpdb.QuoteTable(name)+" ENGINE=InnoDB;")
		}
	}
	if problems == nil {
		return nil
	}
	return &wpdb.Fault{
		Problem: strings.Join(problems, ", ") + ", which cannot roll a transaction back",
		Fix:     "take a backup, then run: SET SESSION sql_mode = ''; " + strings.Join(fixes, " "),
	}
}
