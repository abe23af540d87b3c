package imports

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

// maxTypeName is the most characters that the name of a point type may have.
const maxTypeName = 60

// foreignType is one of a plugin's point types.
type foreignType struct {
	key   string
	names ledger.TypeNames
	// The user meta with each member's balance, and with what they have ever earned.
	balanceKey, earnedKey string
	// sumEarned, if set, adds up the log for members who lack the meta earnedKey.
	sumEarned func(ctx context.Context, users []int64) ([]userSum, error)
	// into is the key of our type.
	into string
	// isMerged says that an earlier import has added it to another type, whose names, rules and ranks are used.
	isMerged bool
	// rules and ranks are nil if the plugin has none for this type.
	rules *foreignRules
	ranks *foreignRanks
}

// isAdopted says that the plugin keeps the balances in our own mirror, so the first start took them over.
func (t *foreignType) isAdopted() bool { return t.balanceKey == ledger.BalanceKey }

func (c *community) sourceName(t *foreignType) string { return c.plugin + ": " + t.key }

// findType returns nil if the plugin has no such type.
func (c *community) findType(key string) *foreignType {
	if i := slices.IndexFunc(c.types, func(t *foreignType) bool { return strings.EqualFold(t.key, key) }); i >= 0 {
		return c.types[i]
	}
	return nil
}

var validTypeKey = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)

func ownTypeKey(key string) string {
	if lower := strings.ToLower(key); validTypeKey.MatchString(lower) {
		return lower
	}
	return fmt.Sprintf("type-%08x", crc32.ChecksumIEEE([]byte(key)))
}

// mapTypes decides which of our types each of the plugin's goes to. One that was imported before stays where it went.
// usualBuiltIn is the key of the one that becomes the built-in type, unless the owner chooses another.
func (im *importer) mapTypes(ctx context.Context, c *community, usualBuiltIn string) error {
	for _, t := range c.types {
		var err error
		t.into, err = wpdb.Value[string](ctx, im.DB,
			"SELECT type FROM {tally_imported_balances} WHERE source = ? LIMIT 1", []byte(c.sourceName(t)))
		if err != nil {
			return err
		}
		if t.isAdopted() {
			t.into = ledger.BuiltInType
		}
	}
	builtIn, err := im.chooseBuiltIn(c, usualBuiltIn)
	if err != nil {
		return err
	}
	for _, t := range c.types {
		switch {
		case t == builtIn:
			t.into = ledger.BuiltInType
		case t.into == ledger.BuiltInType:
			t.isMerged = true
			im.run.Count("left behind, name, rules and ranks of a type that is part of the built-in one ("+t.key+")", 1)
		case t.into == "" && ownTypeKey(t.key) == ledger.BuiltInType:
			return wpdb.InvalidValue("%s and %s would both become the type points. Nothing was imported.\n"+
				"Choose --type %s, and the other keeps its key", builtIn.key, t.key, t.key)
		case t.into == "":
			t.into = ownTypeKey(t.key)
		}
	}
	if i := slices.Index(c.types, builtIn); i > 0 {
		c.types = slices.Insert(slices.Delete(c.types, i, i+1), 0, builtIn)
	}
	return im.checkRoomForTypes(ctx, c)
}

// chooseBuiltIn returns nil if every type keeps its key.
func (im *importer) chooseBuiltIn(c *community, usualKey string) (*foreignType, error) {
	var earlier *foreignType
	var keys []string
	for _, t := range c.types {
		keys = append(keys, t.key)
		if t.into == ledger.BuiltInType && !t.isAdopted() && (earlier == nil || t.key == usualKey) {
			earlier = t
		}
	}
	if len(im.Types) == 0 {
		for _, t := range []*foreignType{
			earlier, c.findType(usualKey), c.findType(ledger.BalanceKey), c.findType(ledger.BuiltInType),
		} {
			if t != nil && cmp.Or(t.into, ledger.BuiltInType) == ledger.BuiltInType {
				return t, nil
			}
		}
		return nil, nil
	}
	chosen := c.findType(strings.TrimSpace(im.Types[0]))
	switch {
	case chosen == nil:
		return nil, wpdb.InvalidValue("%s has no point type %q. It has: %s",
			c.plugin, im.Types[0], strings.Join(keys, ", "))
	case chosen.into != "" && chosen.into != ledger.BuiltInType:
		return nil, wpdb.InvalidValue("an earlier import brought %s as the type %s, so it cannot become the built-in "+
			"one. Nothing was imported.\nLeave out --type", chosen.key, chosen.into)
	case chosen.into == "" && earlier != nil:
		return nil, wpdb.InvalidValue("an earlier import made %s the built-in type, so %s cannot become it. "+
			"Nothing was imported.\nLeave out --type", earlier.key, chosen.key)
	}
	return chosen, nil
}

func (im *importer) checkRoomForTypes(ctx context.Context, c *community) error {
	existing, err := ledger.LoadTypes(ctx, im.DB)
	keys := existing.Keys()
	for _, t := range c.types {
		if !slices.Contains(keys, t.into) {
			keys = append(keys, t.into)
		}
	}
	if len(keys) > ledger.MaxTypes {
		return wpdb.InvalidValue("the site would have %d point types, and it can have %d. Nothing was imported.\n"+
			"Delete those that are not used", len(keys), ledger.MaxTypes)
	}
	return err
}

// importTypes makes the types that are missing, and names the built-in one unless it has or had a name.
func (im *importer) importTypes(ctx context.Context, c *community) error {
	existing, err := ledger.LoadTypes(ctx, im.DB)
	if err != nil {
		return err
	}
	done, err := storedProgress.Load(ctx, im.DB)
	if err != nil {
		return err
	}
	for _, t := range c.types {
		own, notFound := existing.Find(t.into)
		if t.isMerged || notFound == nil && slices.Contains(done.Types, c.sourceName(t)) {
			continue
		}
		err := im.run.Do(fmt.Sprintf("point types imported (%s as %s)", t.key, t.into), 1, func() error {
			if own.Name != "" {
				return nil
			}
			_, _, err := im.ledger.DefineType(ctx, t.into, false, func(names *ledger.TypeNames) error {
				*names = t.names
				if names.Name+names.Plural == "" && t.into != ledger.BuiltInType {
					names.Name = t.into
				}
				return nil
			})
			return err
		})
		if err != nil {
			return err
		}
	}
	if c.types[0].into != ledger.BuiltInType && len(done.Types) == 0 {
		advice := "If you do not want it, set its rules to 0."
		if im.DryRun {
			advice = fmt.Sprintf("To make %[1]s the built-in type, add --type %[1]s. That cannot be done later.",
				c.types[0].key)
		}
		im.Warn("every type keeps its key, so the built-in type, points, is one more. It pays by its own rules, and " +
			"is what pages show by default. " + advice)
	}
	return nil
}
