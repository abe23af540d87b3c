package imports

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
)

var roundings = map[string]func(float64) float64{"nearest": math.Round, "down": math.Floor, "up": math.Ceil}

// round is for numbers other than balances. A fraction in those does not make the owner choose a --round.
func (im *importer) round(number float64) int64 {
	return int64(roundings[cmp.Or(im.Round, "nearest")](max(min(number, 1e15), -1e15)))
}

// pointTypes maps the name of each of a plugin's point types to the user meta that holds its balances. The balance is
// what the member saw; the sum of the plugin's log may be another number.
type pointTypes map[string]string

// balances is an import without --all. Whatever it refuses, it refuses before the first write.
func (im *importer) balances(ctx context.Context, plugin string, types pointTypes) error {
	chosen, err := im.chooseTypes(ctx, plugin, types)
	if err != nil {
		return err
	}
	chosen = slices.DeleteFunc(chosen, func(name string) bool { return types[name] == ledger.BalanceKey })
	for _, name := range chosen {
		if err := im.checkWhole(ctx, name, types[name]); err != nil {
			return err
		}
	}
	for name, key := range types {
		if key == ledger.BalanceKey {
			im.run.Count("skipped, point types that the first start adopted ("+name+")", 1)
		} else if !slices.Contains(chosen, name) {
			im.run.Count("skipped, point types not chosen ("+name+")", 1)
		}
	}
	done, err := storedProgress.Load(ctx, im.DB)
	if err != nil {
		return err
	}
	for _, name := range chosen {
		source := ledger.Source{Name: plugin + ": " + name, Into: ledger.BuiltInType}
		if slices.Contains(done.Types, source.Name) { // Only --all knows what both plugins have paid for.
			im.run.Count("skipped, point types that came with --all, and need it again ("+name+")", 1)
			continue
		}
		if err := im.importType(ctx, source, types[name], nil); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) chooseTypes(ctx context.Context, plugin string, types pointTypes) (chosen []string, err error) {
	names := sortedKeys(types)
	for _, typed := range im.Types {
		i := slices.IndexFunc(names, func(name string) bool {
			return strings.EqualFold(name, strings.TrimSpace(typed))
		})
		if i < 0 {
			return nil, wpdb.InvalidValue("%s has no balances of the type %q. It has: %s",
				plugin, typed, strings.Join(names, ", "))
		}
		if !slices.Contains(chosen, names[i]) {
			chosen = append(chosen, names[i])
		}
	}
	if len(chosen) > 0 {
		return chosen, nil
	}
	if len(names) == 1 {
		return names, nil
	}
	var list strings.Builder
	for _, name := range names {
		found, err := im.summarize(ctx, name, types[name])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&list, "\n  %s: balances: %d, with a fraction: %d, points: %.15g",
			name, found.balances, found.fractional, found.sum)
		if types[name] == ledger.BalanceKey {
			list.WriteString(" (adopted at the first start, and never imported)")
		}
	}
	return nil, wpdb.InvalidValue("%s has %d point types. Nothing was imported.%s\n"+
		"Bring them all with --all, choose one with --type NAME, or add several together with --type NAME,NAME",
		plugin, len(names), &list)
}

func (im *importer) checkWhole(ctx context.Context, name, key string) error {
	if im.Round != "" {
		return nil
	}
	found, err := im.summarize(ctx, name, key)
	if err != nil || found.fractional == 0 {
		return err
	}
	return wpdb.InvalidValue("%d of %d balances of %s have a fraction (%s), and wptally's points are whole. "+
		"Nothing was imported.\n"+
		"Choose --round nearest, --round down or --round up", found.fractional, found.balances, name, found.example)
}

type balanceSummary struct {
	balances, fractional int64
	sum                  float64
	example              string
}

func (im *importer) summarize(ctx context.Context, name, key string) (found balanceSummary, err error) {
	err = im.eachMeta(ctx, "checking "+name, users, key, func(user int64, value string, _ int64) error {
		if balance, ok := ledger.ParseNumber(value); ok {
			found.balances, found.sum = found.balances+1, found.sum+balance
			if balance != math.Trunc(balance) {
				found.fractional, found.example = found.fractional+1, fmt.Sprintf("user %d has %.15g", user, balance)
			}
		}
		return nil
	})
	return found, err
}

// importType imports the balances in a user meta. complete, if set, may change each batch before it is written.
func (im *importer) importType(
	ctx context.Context, source ledger.Source, key string, complete func(map[int64]ledger.ForeignAccount) error,
) error {
	batch := map[int64]ledger.ForeignAccount{}
	flush := func() error {
		defer clear(batch)
		if complete != nil && len(batch) > 0 {
			if err := complete(batch); err != nil {
				return err
			}
		}
		return im.ledger.ImportBalances(ctx, im.run, source, batch)
	}
	err := im.eachMeta(ctx, "importing "+source.Name, users, key, func(user int64, value string, copies int64) error {
		im.run.Count(skippedCopies, copies)
		balance, ok := ledger.ParseNumber(value)
		if key == ledger.BalanceKey { // Only what was earned is imported.
			balance, ok = 0, true
		}
		if round := roundings[im.Round]; round != nil && round(balance) != balance {
			balance = round(balance)
			im.run.Count("balances rounded", 1)
		}
		if !ok || balance != math.Trunc(balance) { // A running plugin may have made a fraction since the check.
			im.skipUnreadable("balances", "user_id", user, "key", key)
			return nil
		}
		batch[user] = ledger.ForeignAccount{Balance: int64(balance)}
		if len(batch) < batchRows {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
