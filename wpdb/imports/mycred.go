package imports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

const myCredDefault = "mycred_default"

// ofMyCredType returns the name of an option or a meta for a point type. Those of the default type have no suffix.
func ofMyCredType(name, separator, key string) string {
	if key == myCredDefault {
		return name
	}
	return name + separator + key
}

// myCredSettings returns those of a point type. The add-ons keep theirs with the default type's.
func (im *importer) myCredSettings(ctx context.Context, key string) (stored, error) {
	return im.storedOption(ctx, ofMyCredType("mycred_pref_core", "_", key))
}

// myCredKey returns the user meta of this name for our site. myCred gives it the id of any site of a network but the
// first, unless the sites share their points, which then are the first one's to import.
func (im *importer) myCredKey(name string) string {
	if im.DB.SiteID() == 1 {
		return name
	}
	return fmt.Sprint(name, "_", im.DB.SiteID())
}

func (im *importer) myCred(ctx context.Context) error {
	if im.All {
		return im.importAll(ctx, im.readMyCred)
	}
	types, tried, err := im.myCredBalances(ctx)
	if err != nil {
		return err
	}
	if len(types) == 0 {
		return im.noMyCred(tried)
	}
	if err := im.balances(ctx, "myCred", types); err != nil {
		return err
	}
	return im.warnOfSales(ctx)
}

func (im *importer) noMyCred(types []string) error {
	keys := make([]string, len(types))
	for i, name := range types {
		keys[i] = im.myCredKey(name)
	}
	return im.notFound("no user has the meta %s", strings.Join(keys, " or "))
}

// myCredBalances returns the types in which someone has a balance, and all that it looked for.
func (im *importer) myCredBalances(ctx context.Context) (types pointTypes, tried []string, err error) {
	tried = []string{myCredDefault}
	declared, err := im.storedOption(ctx, "mycred_types")
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range declared.entries() {
		tried = append(tried, fmt.Sprint(entry.Key))
	}
	log, err := im.table(ctx, "myCRED_log")
	if err != nil {
		return nil, nil, err
	}
	if log != "" {
		logged, err := wpdb.Column[string](ctx, im.DB, "SELECT DISTINCT ctype FROM "+log+" WHERE ctype <> ''")
		if err != nil {
			return nil, nil, err
		}
		tried = append(tried, logged...)
	}
	types, tried = pointTypes{}, slices.Compact(slices.Sorted(slices.Values(tried)))
	for _, name := range tried {
		if found, err := im.hasMeta(ctx, users, im.myCredKey(name)); err != nil {
			return nil, nil, err
		} else if found {
			types[name] = im.myCredKey(name)
		}
	}
	return types, tried, nil
}

func (im *importer) readMyCred(ctx context.Context, c *community) error {
	c.plugin, c.folder = "myCred", "mycred"
	log, err := im.table(ctx, "myCRED_log")
	if err != nil {
		return err
	}
	if log != "" {
		c.log = im.myCredLog(c, log)
	}
	if err := im.readMyCredTypes(ctx, c); err != nil {
		return err
	}
	if err := im.mapTypes(ctx, c, myCredDefault); err != nil {
		return err
	}
	for _, read := range []func(context.Context, *community) error{
		im.planSales, im.readMyCredRules, im.readMyCredRanks, im.readMyCredBadges,
	} {
		if err := read(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readMyCredTypes(ctx context.Context, c *community) error {
	withBalances, keys, err := im.myCredBalances(ctx)
	if err != nil {
		return err
	}
	labels, err := im.storedOption(ctx, "mycred_types")
	if err != nil {
		return err
	}
	for _, key := range keys {
		settings, err := im.myCredSettings(ctx, key)
		if err != nil {
			return err
		}
		isOnlyType := key == myCredDefault && !labels.exists() && settings.exists()
		if withBalances[key] == "" && !labels.at(key).exists() && !isOnlyType {
			continue
		}
		meta := im.myCredKey(key)
		t := &foreignType{key: key, balanceKey: meta, earnedKey: meta + "_total", names: ledger.TypeNames{
			Name:   plainText(settings.at("name", "singular").text(), maxTypeName),
			Plural: plainText(cmp.Or(settings.at("name", "plural").text(), labels.at(key).text()), maxTypeName),
		}}
		if c.log != nil {
			// As myCred does for a member whose total it has not stored.
			t.sumEarned = func(ctx context.Context, users []int64) ([]userSum, error) {
				return im.userSums(ctx, "SELECT user_id, SUM(creds) FROM "+c.log.rows.Table+`
					WHERE user_id IN (?) AND ctype = ? AND (creds > 0 OR creds < 0 AND ref = 'manual')
					GROUP BY user_id`, users, key)
			}
		}
		c.types = append(c.types, t)
	}
	if len(c.types) == 0 {
		return im.noMyCred(keys)
	}
	return nil
}
