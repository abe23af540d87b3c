package imports

import (
	"context"
	"fmt"

	"wptally/wpdb"
	"wptally/wpdb/ledger"
	"wptally/wpdb/wp"
)

// community is all that --all brings from a plugin. It is read before the first write, and holds only definitions:
// what there is one of for each member or log entry is read in chunks.
type community struct {
	// plugin is its name as people write it, and folder is that in which WordPress has it.
	plugin, folder string
	site           *wp.Site
	// types has the one that becomes the built-in type first, if there is one.
	types  []*foreignType
	badges []foreignBadge
	// readBadges returns which of the badges some members have.
	readBadges func(ctx context.Context, users []int64) ([]heldBadge, error)
	// log is nil if the plugin's table is gone.
	log *foreignLog
	// sales is nil for a plugin that sells nothing.
	sales *myCredSales
}

// importAll is in the order that keeps its promises at every moment, also if it is cut short. Buyers have their rights
// before anything is locked. What the plugin has paid for is known before a balance or a rule arrives. Ranks are
// decided against the imported balances.
func (im *importer) importAll(ctx context.Context, read func(context.Context, *community) error) (err error) {
	c := &community{}
	if c.site, err = im.DB.Site(ctx); err != nil {
		return err
	}
	if err := im.plan(ctx, c, read); err != nil {
		clear(im.run.Counts) // Nothing was done, so there is no summary.
		return err
	}
	for _, step := range []func(context.Context, *community) error{
		im.importTypes, im.importSales, im.importLog, im.importAccounts, im.importHonours, im.importRules,
		im.warnIfActive,
	} {
		if err := step(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// plan reads the definitions, and refuses whatever would stop the import later. It writes nothing.
func (im *importer) plan(ctx context.Context, c *community, read func(context.Context, *community) error) error {
	if err := read(ctx, c); err != nil {
		return err
	}
	for _, t := range c.types {
		if t.isAdopted() {
			continue
		}
		if err := im.checkWhole(ctx, t.key, t.balanceKey); err != nil {
			return err
		}
	}
	im.checkRules(c)
	return im.checkHonours(ctx, c)
}

func (im *importer) importAccounts(ctx context.Context, c *community) error {
	for _, t := range c.types {
		source := ledger.Source{Name: c.sourceName(t), Into: t.into}
		err := im.importType(ctx, source, t.balanceKey, func(accounts map[int64]ledger.ForeignAccount) error {
			return im.completeAccounts(ctx, c, t, accounts)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// completeAccounts adds what each member has ever earned, and takes away what they already have here.
func (im *importer) completeAccounts(
	ctx context.Context, c *community, t *foreignType, accounts map[int64]ledger.ForeignAccount,
) error {
	users := sortedKeys(accounts)
	earned, err := im.readEarned(ctx, t, users)
	if err != nil {
		return err
	}
	if t.isAdopted() {
		return im.keepOnlyEarned(ctx, accounts, earned)
	}
	// After the balances were read, so that everything in them is known, even if the plugin is still paying.
	if err := im.readNewLog(ctx, c, func(int64) {}); err != nil {
		return err
	}
	for _, user := range users {
		twice := c.log.takePaidTwice(user, t.into)
		im.run.Count("skipped, points that wptally has paid for the same thing", twice)
		account := ledger.ForeignAccount{Balance: accounts[user].Balance - twice}
		if total, isKnown := earned[user]; isKnown {
			account.Earned = new(total - twice)
		}
		accounts[user] = account
	}
	return nil
}

func (im *importer) readEarned(ctx context.Context, t *foreignType, users []int64) (map[int64]int64, error) {
	meta, err := wp.UserMeta.Read(ctx, im.DB, users, t.earnedKey)
	if err != nil {
		return nil, err
	}
	earned := map[int64]int64{}
	var unknown []int64
	for _, user := range users {
		text, _ := meta.Get(user, t.earnedKey)
		if total, isNumber := ledger.ParseNumber(text); isNumber {
			earned[user] = im.round(total)
		} else {
			unknown = append(unknown, user)
		}
	}
	if len(unknown) == 0 || t.sumEarned == nil {
		return earned, nil
	}
	sums, err := t.sumEarned(ctx, unknown)
	for _, sum := range sums {
		earned[sum.user] = im.round(sum.points)
	}
	return earned, err
}

// userSum is a number of points for a member.
type userSum struct {
	user   int64
	points float64
}

func (im *importer) userSums(ctx context.Context, query string, args ...any) ([]userSum, error) {
	return wpdb.Select(ctx, im.DB, func(s *userSum) []any { return []any{&s.user, &s.points} }, query, args...)
}

// keepOnlyEarned is for a type whose balances we share with the plugin, and so have already.
func (im *importer) keepOnlyEarned(
	ctx context.Context, accounts map[int64]ledger.ForeignAccount, earned map[int64]int64,
) error {
	seen, err := im.userSums(ctx, `SELECT user_id, SUM(delta) FROM {tally_ledger}
		WHERE user_id IN (?) AND type = ? AND kind IN (?) AND delta > 0 GROUP BY user_id`,
		sortedKeys(accounts), ledger.BuiltInType, []string{string(ledger.Opening), string(ledger.Outside)})
	for _, sum := range seen {
		earned[sum.user] -= int64(sum.points)
	}
	for user := range accounts {
		accounts[user] = ledger.ForeignAccount{Earned: new(earned[user])}
	}
	return err
}

func (im *importer) warnIfActive(ctx context.Context, c *community) error {
	isActive, err := im.isActive(ctx, c.folder)
	if isActive && !im.DryRun && len(im.run.Held) == 0 {
		im.Warn(fmt.Sprintf("%s is still active, so both plugins pay. Deactivate it now, and then run this import "+
			"once more: that brings what happened in between, and counts nothing twice.", c.plugin))
	}
	return err
}
