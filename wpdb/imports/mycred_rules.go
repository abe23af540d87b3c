package imports

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wptally/wpdb"
	"wptally/wpdb/points"
)

func (im *importer) readMyCredRules(ctx context.Context, c *community) error {
	for _, t := range c.types {
		if t.isMerged {
			continue
		}
		if err := im.readMyCredRulesOf(ctx, c, t); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) readMyCredRulesOf(ctx context.Context, c *community, t *foreignType) error {
	hooks, err := im.storedOption(ctx, ofMyCredType("mycred_pref_hooks", "_", t.key))
	if err != nil {
		return err
	}
	settings, err := im.myCredSettings(ctx, t.key)
	if err != nil {
		return err
	}
	allowsTransfers, transferCap, err := im.readMyCredTransfers(ctx, c, t)
	if err != nil {
		return err
	}
	share := c.sales.setups[t.key].at("profit_share").whole()
	if !hooks.exists() && !settings.exists() && !allowsTransfers && share == 0 {
		return nil
	}
	t.rules = &foreignRules{}
	var commentsPerPost int64
	for _, id := range hooks.at("active").list() {
		prefs := hooks.at("hook_prefs", id)
		t.rules.awards = append(t.rules.awards, im.myCredAwards(t, id, prefs)...)
		if id == "comments" {
			commentsPerPost = int64(prefs.at("limits", "per_post").numberOr(10))
		}
	}
	excluded := settings.at("exclude")
	if len(excluded.at("list").list()) > 0 {
		im.leaveRule(t, "excluded users")
	}
	if excluded.at("plugin_editors").whole()+excluded.at("cred_editors").whole() > 0 {
		im.leaveRule(t, "excluded editors of myCred")
	}
	t.rules.adjust = func(rules *points.Rules) {
		rules.ExcludedRoles = slices.Concat(rules.ExcludedRoles, excluded.at("by_roles").list())
		if commentsPerPost > 0 {
			rules.CommentsPerPost = min(commentsPerPost, maxRuleAmount)
		}
		if share > 0 {
			rules.AuthorShare = min(share, 100)
		}
		if allowsTransfers {
			rules.Transfers, rules.DailyTransferCap = true, transferCap
		}
	}
	return nil
}

// myCredAwards reads an active hook. Until its settings are saved, it has myCred's defaults.
func (im *importer) myCredAwards(t *foreignType, id string, prefs stored) []award {
	switch id {
	case "registration":
		return []award{{name: id, rule: points.RegistrationRule, amount: prefs.at("creds").numberOr(10)}}
	case "site_visit":
		return []award{{name: id, rule: points.CheckInRule, amount: prefs.at("creds").numberOr(1)}}
	case "logging_in":
		limit := countLimit{times: 1, isDaily: true}
		if prefs.at("limit").exists() {
			limit = myCredLimit(prefs.at("limit"))
		}
		return []award{
			{name: id, rule: points.CheckInRule, amount: prefs.at("creds").numberOr(1), isLogin: true, limit: limit},
		}
	case "publishing_content":
		return myCredPostAwards(prefs)
	case "comments":
		return im.myCredCommentAwards(t, prefs)
	}
	im.leaveRule(t, id)
	return nil
}

// myCredLimit reads a limit such as 3/d. The other periods are w, m, t for all time, and x for no limit.
func myCredLimit(limit stored) countLimit {
	times, period, _ := strings.Cut(limit.text(), "/")
	if count := (stored{times}).whole(); count > 0 && slices.Contains([]string{"d", "w", "m", "t"}, period) {
		return countLimit{times: count, isDaily: period == "d", isLonger: period != "d"}
	}
	return countLimit{}
}

func myCredPostAwards(prefs stored) (awards []award) {
	if !prefs.exists() {
		return []award{
			{name: "publishing_content: post", rule: points.PostRule, postType: "post", amount: 1},
			{name: "publishing_content: page", rule: points.PostRule, postType: "page", amount: 1},
		}
	}
	for _, entry := range prefs.entries() {
		postType := fmt.Sprint(entry.Key)
		awards = append(awards, award{
			name: "publishing_content: " + postType, rule: points.PostRule, postType: postType,
			amount: prefs.at(postType, "creds").number(), limit: myCredLimit(prefs.at(postType, "limit")),
		})
	}
	return awards
}

func (im *importer) myCredCommentAwards(t *foreignType, prefs stored) []award {
	own := award{name: "comments", rule: points.CommentRule, amount: prefs.at("approved", "creds").numberOr(1)}
	if perDay := prefs.at("limits", "per_day").whole(); perDay > 0 {
		own.limit = countLimit{times: perDay, isDaily: true}
	}
	share := award{
		name: "comments: author", rule: points.CommentReceived, amount: prefs.at("approved", "author").number(),
	}
	// We take back what was paid, no more and no less.
	for status, unset := range map[string]float64{"spam": -5, "trash": -1} {
		penalty := prefs.at(status, "creds").numberOr(unset)
		if penalty != 0 && penalty != -own.amount {
			im.leaveRule(t, fmt.Sprintf("comments: %g for %s", penalty, status))
		}
	}
	if prefs.at("limits", "self_reply").whole() != 0 {
		im.leaveRule(t, "comments: nothing for a reply to oneself")
	}
	return []award{own, share}
}

// readMyCredTransfers goes by the log, because the add-on is on in every new install.
func (im *importer) readMyCredTransfers(ctx context.Context, c *community, t *foreignType) (
	isOn bool, dailyCap int64, err error,
) {
	core, err := im.myCredSettings(ctx, myCredDefault)
	if err != nil || c.log == nil {
		return false, 0, err
	}
	hasAddOn, err := im.hasMyCredAddOn(ctx, "transfer")
	settings := core.at("transfers")
	isAllowed := !settings.at("types").exists() || slices.Contains(settings.at("types").list(), t.key)
	if err != nil || !hasAddOn || !isAllowed {
		return false, 0, err
	}
	isOn, err = wpdb.Value[bool](ctx, im.DB,
		"SELECT TRUE FROM "+c.log.rows.Table+" WHERE ref = 'transfer' AND ctype = ? LIMIT 1", t.key)
	period := settings.at("limit", "limit").text()
	if !isOn || period == "" || period == "none" {
		return isOn, 0, err
	}
	if period != "daily" {
		im.leaveRule(t, "the "+period+" limit of transfers, which is now daily")
	}
	return true, min(max(settings.at("limit", "amount").whole(), 1), maxRuleAmount), err
}

// hasMyCredAddOn is also true if the site has stored no list.
func (im *importer) hasMyCredAddOn(ctx context.Context, name string) (bool, error) {
	addOns, err := im.storedOption(ctx, "mycred_pref_addons")
	if err != nil {
		return false, err
	}
	more, err := im.storedOption(ctx, "mycred_enabled_addons")
	return !addOns.exists() || slices.Contains(append(addOns.at("active").list(), more.list()...), name), err
}
