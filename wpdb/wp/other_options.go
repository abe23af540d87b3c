package wp

import (
	"context"
	"fmt"

	"wptally/wpdb"
)

// These options are in other tables than the site's own. They have no value if there is no such table, or if we may
// not see it.

// NetworkOption returns an option's value for each network of the install.
func (db *DB) NetworkOption(ctx context.Context, q wpdb.Querier, name string) ([]string, error) {
	return readIfTableExists(ctx, q, db.BasePrefix()+"sitemeta", "meta_value", "meta_key", name)
}

// OptionUnderPrefix returns an option of the site with this table prefix, which must be only letters, digits and
// underscores.
func OptionUnderPrefix(ctx context.Context, q wpdb.Querier, prefix, name string) ([]string, error) {
	return readIfTableExists(ctx, q, prefix+"options", "option_value", "option_name", name)
}

func readIfTableExists(
	ctx context.Context, q wpdb.Querier, table, valueColumn, keyColumn, key string,
) ([]string, error) {
	exists, err := wpdb.Value[bool](ctx, q,
		"SELECT TRUE FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?", table)
	if err != nil || !exists {
		return nil, err
	}
	return wpdb.Column[string](ctx, q,
		fmt.Sprintf("SELECT COALESCE(%s, '') FROM `%s` WHERE %s = ?", valueColumn, table, keyColumn), key)
}
