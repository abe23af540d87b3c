package honours

import (
	"context"
	"strconv"

	"wptally/wpdb"
	"wptally/wpdb/feature"
)

// memberBudget is how many users a scheduled run compares. After a change of the definitions it is 50 times as many.
const memberBudget = 200

var userRows = wpdb.Span{Table: "{users}", ID: "ID", Rows: memberBudget}

// refresh settles the members whom a change of the definitions has affected, and counts each badge's holders.
func (s *Store) refresh(ctx context.Context, run *feature.Run) error {
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil || len(all.Ranks) == 0 && all.LastBadgeID == 0 {
		return err
	}
	guard, err := s.newLossGuard(ctx, run, &all)
	if err != nil {
		return err
	}
	sweep := feature.Sweep{
		Name: "honours.members", Over: userRows, Budget: memberBudget, Epoch: strconv.FormatInt(all.Version, 10),
	}
	err = run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		ms, err := s.readChunk(ctx, &all, inForce, chunk)
		if err != nil {
			return err
		}
		if err := guard.check(ctx, ms); err != nil {
			return err
		}
		users, err := s.unsettled(ctx, &all, inForce, ms)
		run.Repair(ctx, "user", "members' ranks or badges updated", users, func(tx *wpdb.Tx, users []int64) error {
			return s.change(ctx, tx, users, func(l *locked) error { return s.settle(ctx, tx, l, inForce) })
		})
		return err
	})
	if err != nil || run.DryRun {
		return err
	}
	return s.storeHolderCounts(ctx, all.badgeIDs())
}

// readChunk reads the users of a chunk with their counts. It takes no lock.
func (s *Store) readChunk(ctx context.Context, all *definitions, within scope, chunk wpdb.Chunk) (members, error) {
	users, err := userRows.IDs(ctx, s.db, chunk)
	if err != nil {
		return nil, err
	}
	ms, err := s.readMembers(ctx, all, users)
	if err != nil {
		return nil, err
	}
	return ms, s.readCounts(ctx, s.db, ms, all.badgesIn(within))
}

// unsettled returns those of the members whom settle would change.
func (s *Store) unsettled(ctx context.Context, all *definitions, within scope, ms members) ([]int64, error) {
	var due, dueFirstRank []int64
	for user, m := range ms {
		hadNothing := len(m.ranks) == 0 && len(m.badges) == 0
		var c changes
		c.decide(all, within, m)
		switch {
		case c.isEmpty():
		case hadNothing && len(m.badges) == 0:
			dueFirstRank = append(dueFirstRank, user)
		default:
			due = append(due, user)
		}
	}
	// A rank that begins at 0 fits every user of a network. Its events would name them all to one site's admins.
	own, err := s.ledger.OwnUsers(ctx, s.db, dueFirstRank)
	return wpdb.SortedUnique(append(due, own...)), err
}

// prune removes the rows of deleted badges that refresh never visits, because their users are deleted too.
func (s *Store) prune(ctx context.Context, run *feature.Run) error {
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil || all.LastBadgeID == int64(len(all.Badges)) {
		return err
	}
	const isOfDeletedBadge = "badge_id <= ? AND badge_id NOT IN (?)"
	sweep := feature.Sweep{Name: "honours.deleted_badges", Over: badgeRows, Budget: 10 * wpdb.ChunkRows}
	return run.Sweep(ctx, sweep, func(chunk wpdb.Chunk) error {
		users, err := wpdb.Column[int64](ctx, s.db, `
			SELECT DISTINCT b.user_id FROM {tally_member_badges} b LEFT JOIN {users} u ON u.ID = b.user_id
			WHERE b.user_id BETWEEN ? AND ? AND u.ID IS NULL AND `+isOfDeletedBadge,
			chunk.First, chunk.Last, all.LastBadgeID, all.badgeIDs())
		run.Repair(ctx, "user", "deleted users' deleted badges removed", users, func(tx *wpdb.Tx, users []int64) error {
			tx.Queue("DELETE FROM {tally_member_badges} WHERE user_id IN (?) AND "+isOfDeletedBadge,
				users, all.LastBadgeID, all.badgeIDs())
			return nil
		})
		return err
	})
}
