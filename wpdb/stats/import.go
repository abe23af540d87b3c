package stats

import (
	"context"
	"maps"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/feature"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

// SourceCounts is what another plugin has counted for a post, without the reactions that are members' own.
type SourceCounts struct {
	Total Counts
	// Days is the part of the total that has a date, by YYYY-MM-DD.
	Days map[string]Counts
}

// ImportCounts adds to each post what a source has counted above the highest that was imported from it. It takes
// nothing away. A post need not be public, since it may become so.
func (s *Store) ImportCounts(
	ctx context.Context, run *feature.Run, source string, counted map[int64]*SourceCounts,
) error {
	posts := slices.Sorted(maps.Keys(counted))
	return s.importWith(ctx, run, posts, func(q wpdb.Querier, plan *importPlan) error {
		type row struct {
			postDay
			Counts
		}
		fields := func(r *row) []any { return []any{&r.post, &r.day, &r.Views, &r.Likes, &r.Dislikes} }
		rows, err := wpdb.Select(ctx, q, fields,
			`SELECT post_id, CAST(day AS CHAR), views, likes, dislikes FROM {tally_imported_counts}
				WHERE post_id IN (?) AND source = ?`,
			posts, []byte(source))
		imported := make(map[postDay]Counts, len(rows))
		for _, r := range rows {
			imported[r.postDay] = r.Counts
		}
		for _, post := range posts {
			if slices.Contains(plan.existing, post) {
				plan.addSource(source, post, counted[post], imported)
			} else if counted[post].Total != (Counts{}) {
				plan.report["skipped, counts of deleted posts"]++
			}
		}
		return err
	})
}

// importPlan is what an import will write, and say.
type importPlan struct {
	today string
	// existing is the posts that WordPress has.
	existing  []int64
	anonymous map[postDay]Counts
	imported  wpdb.Rows
	reactions []reactionRow
	// users is the members whose reactions those are.
	users  []int64
	report map[string]int64
}

func (p *importPlan) addSource(source string, post int64, counted *SourceCounts, imported map[postDay]Counts) {
	riseOn := func(day string, now Counts) Counts {
		before := imported[postDay{post, day}]
		rise := now.above(before)
		if highest := before.plus(rise); highest != before {
			p.imported.Add(post, []byte(source), day, highest.Views, highest.Likes, highest.Dislikes)
		}
		return rise
	}
	add := func(day string, delta Counts) {
		// A source's UTC day may not have begun here.
		if key := (postDay{post, min(day, p.today)}); delta != (Counts{}) {
			p.anonymous[key] = p.anonymous[key].plus(delta)
		}
	}

	rest := riseOn(undated, counted.Total)
	p.report["views imported"] += rest.Views
	p.report["anonymous likes imported"] += rest.Likes
	p.report["anonymous dislikes imported"] += rest.Dislikes
	if imported[postDay{post, undated}].above(counted.Total) != (Counts{}) {
		p.report["kept, counts that have since dropped in the source"]++
	} else if rest == (Counts{}) && counted.Total != (Counts{}) {
		p.report["skipped, counts already imported"]++
	}

	// The total decides how much is added. Days only date it, newest first, and only undated views may be negative.
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(counted.Days))) {
		rise := riseOn(day, counted.Days[day])
		rise.Likes, rise.Dislikes = min(rise.Likes, rest.Likes), min(rise.Dislikes, rest.Dislikes)
		add(day, rise)
		rest = rest.plus(rise.negated())
	}
	add(undated, rest)
}

// above returns by how much each count exceeds the other's, or 0.
func (c Counts) above(other Counts) Counts {
	return Counts{max(c.Views-other.Views, 0), max(c.Likes-other.Likes, 0), max(c.Dislikes-other.Dislikes, 0)}
}

// importWith makes a plan without a lock, which is all that a dry run or a repeat needs. If there is anything to write,
// it makes the plan again under the posts' locks, and carries it out.
func (s *Store) importWith(
	ctx context.Context, run *feature.Run, posts []int64, makePlan func(wpdb.Querier, *importPlan) error,
) error {
	site, err := s.db.Site(ctx)
	if err != nil {
		return err
	}
	if !run.DryRun {
		if _, err := s.identities.Recognize(ctx, wp.Post, posts); err != nil {
			return err
		}
	}
	var plan importPlan
	replan := func(q wpdb.Querier, posts []int64) (err error) {
		plan = importPlan{today: site.Day(s.db.Now()), anonymous: map[postDay]Counts{}, report: map[string]int64{}}
		plan.existing, err = wpdb.Column[int64](ctx, q, "SELECT ID FROM {posts} WHERE ID IN (?) ORDER BY ID", posts)
		if err != nil {
			return err
		}
		return makePlan(q, &plan)
	}
	err = replan(s.db, posts)
	if err == nil && len(plan.anonymous)+len(plan.reactions) > 0 && !run.DryRun {
		posts = plan.existing // A lock would give a deleted post a row of totals.
		err = s.change(ctx, posts, func(locked *lockedTotals) error {
			identity.BlockErasures(locked.tx)
			if err := replan(locked.tx, posts); err != nil {
				return err
			}
			if err := s.identities.RequireRecognized(ctx, locked.tx, wp.User, plan.users); err != nil {
				return err
			}
			plan.apply(locked)
			return s.tightenBounds(ctx, locked, site, posts)
		})
	}
	if err != nil {
		return err
	}
	for what, n := range plan.report {
		run.Count(what, n)
	}
	return nil
}

func (p *importPlan) apply(locked *lockedTotals) {
	for key, delta := range p.anonymous {
		locked.addAnonymous(key.post, key.day, delta)
	}
	own := newOwnReactions()
	for _, r := range p.reactions {
		own.set(locked, r.postVisitor, r.reaction, r.moment)
	}
	own.save(locked.tx)
	locked.tx.Queue(`INSERT INTO {tally_imported_counts} (post_id, source, day, views, likes, dislikes) VALUES ?
		ON DUPLICATE KEY UPDATE views = VALUES(views), likes = VALUES(likes), dislikes = VALUES(dislikes)`, p.imported)
}
