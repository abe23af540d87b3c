package imports

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"wptally/wpdb/ledger"
	"wptally/wpdb/points"
	"wptally/wpdb/wp"
)

// maxRuleAmount is the most that one of our rules or caps can be.
const maxRuleAmount = 1_000_000

// foreignRules is what a plugin pays in one of its point types.
type foreignRules struct {
	awards []award
	// adjust sets what is not an award, such as the excluded roles. It may be nil.
	adjust func(*points.Rules)
}

// award is one of a plugin's rules that has a counterpart.
type award struct {
	// name is how the summary names it.
	name     string
	rule     points.Rule
	postType string
	amount   float64
	// isLogin tells a daily login from a daily visit. Both become the check-in.
	isLogin bool
	limit   countLimit
}

// countLimit is how many times an award is paid. times is 0 if there is no limit.
type countLimit struct {
	times int64
	// isDaily is false for any other period. isLonger is for those, such as a week, that also limit a single day.
	isDaily, isLonger bool
}

func (im *importer) leaveRule(t *foreignType, name string) {
	im.run.Count(fmt.Sprintf("left behind, rules of %s (%s)", t.key, name), 1)
}

// checkRules drops the awards that ours cannot express, and names them and the limits that change.
func (im *importer) checkRules(c *community) {
	for _, t := range c.types {
		if t.rules == nil {
			continue
		}
		hasVisit := slices.ContainsFunc(t.rules.awards, func(a award) bool {
			return a.rule == points.CheckInRule && !a.isLogin && a.amount > 0
		})
		t.rules.awards = slices.DeleteFunc(t.rules.awards, func(a award) bool {
			obstacle := im.obstacleTo(a, hasVisit)
			if obstacle != "" && a.amount != 0 {
				im.leaveRule(t, a.name+", "+obstacle)
			}
			return obstacle != "" || a.amount == 0
		})
		for _, a := range t.rules.awards {
			if !t.rules.keepsLimit(a) {
				im.leaveRule(t, "how often "+a.name+" pays")
			}
		}
	}
}

func (im *importer) obstacleTo(a award, hasVisit bool) string {
	_, badPostType := wp.PostTypeName(a.postType)
	switch {
	case a.amount < 0:
		return "which takes points away"
	case a.amount > maxRuleAmount:
		return "which pays more than a rule can"
	case a.amount != math.Trunc(a.amount) && (im.Round == "" || im.round(a.amount) == 0):
		return "which pays a fraction"
	case a.rule == points.PostRule && badPostType != nil:
		return "which names no post type"
	case a.isLogin && hasVisit:
		return "because the daily visit is the check-in"
	case a.rule == points.CheckInRule && a.limit.isLonger:
		return "which does not pay every day"
	}
	return ""
}

// keepsLimit reports whether our rule pays exactly as often. Our caps are points for a day, shared by all post types.
func (r *foreignRules) keepsLimit(a award) bool {
	switch a.rule {
	case points.RegistrationRule:
		return true
	case points.CheckInRule:
		return !a.isLogin || a.limit == countLimit{times: 1, isDaily: true}
	}
	return a.limit.times == 0 || a.limit.isDaily && !slices.ContainsFunc(r.awards, func(other award) bool {
		return other.rule == a.rule && other != a
	})
}

// dailyCap is the most that a rule's awards can pay in a day, or 0 if one of them has no limit.
func (im *importer) dailyCap(awards []award) (most int64) {
	for _, a := range awards {
		if a.limit.times <= 0 || !a.limit.isDaily && !a.limit.isLonger {
			return 0
		}
		most += min(a.limit.times, maxRuleAmount) * im.round(a.amount)
	}
	return min(most, maxRuleAmount)
}

// importRules sets each type's rules once. After that they are the owner's.
func (im *importer) importRules(ctx context.Context, c *community) error {
	done, err := storedProgress.Load(ctx, im.DB)
	if err != nil {
		return err
	}
	for _, t := range c.types {
		if slices.Contains(done.Types, c.sourceName(t)) {
			if t.rules != nil {
				im.run.Count("skipped, rules already imported", int64(len(t.rules.awards)))
			}
			continue
		}
		if t.rules != nil {
			if err := im.setRules(ctx, t); err != nil {
				return err
			}
			im.run.Count("rules imported", int64(len(t.rules.awards)))
		}
		err := im.saveProgress(ctx, func(p *importProgress) { p.Types = append(p.Types, c.sourceName(t)) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) setRules(ctx context.Context, t *foreignType) error {
	if im.DryRun {
		return nil
	}
	byRule := map[points.Rule][]award{}
	for _, a := range t.rules.awards {
		byRule[a.rule] = append(byRule[a.rule], a)
	}
	// UpdateRules hands over no Posts, so that a change can replace them.
	before, err := im.points.Rules(ctx, t.into)
	if err != nil {
		return err
	}
	_, err = im.points.UpdateRules(ctx, t.into, func(rules *points.Rules) error {
		rules.Posts = maps.Clone(before.Posts)
		if t.into == ledger.BuiltInType {
			dropOwnDefaults(rules)
		}
		for rule, awards := range byRule {
			im.setRule(rules, rule, awards)
		}
		if t.rules.adjust != nil {
			t.rules.adjust(rules)
		}
		return nil
	})
	return err
}

// dropOwnDefaults turns off what a new install pays, so that the site pays for no more than it did. Other amounts were
// chosen by the owner.
func dropOwnDefaults(rules *points.Rules) {
	if rules.Posts["post"] == 10 {
		delete(rules.Posts, "post")
	}
	if rules.Comment == 2 {
		rules.Comment = 0
	}
}

func (im *importer) setRule(rules *points.Rules, rule points.Rule, awards []award) {
	amounts := map[string]int64{}
	for _, a := range awards {
		amounts[a.postType] = min(amounts[a.postType]+im.round(a.amount), maxRuleAmount)
	}
	switch amount, most := amounts[""], im.dailyCap(awards); rule {
	case points.PostRule:
		maps.Copy(rules.Posts, amounts)
		rules.DailyPostCap = most
	case points.CommentRule:
		rules.Comment, rules.DailyCommentCap = amount, most
	case points.CommentReceived:
		rules.CommentReceived, rules.DailyCommentReceivedCap = amount, most
	case points.RegistrationRule:
		rules.Registration = amount
	case points.CheckInRule:
		rules.CheckIn, rules.CheckInOnVisit = []int64{amount}, true
	}
}
