package honours

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/export"
)

func (s *Store) personalData(userID int64) []export.Table {
	return []export.Table{s.ranksTable(userID), s.badgesTable(userID)}
}

// erase leaves only what follows from the member's numbers, which would otherwise be announced as new, and the record
// of a badge that is withheld or deferred. It announces nothing.
func (s *Store) erase(ctx context.Context, userID int64) error {
	all, err := storedDefinitions.Load(ctx, s.db)
	if err != nil || all.Version == 0 {
		return err
	}
	users, err := s.existing(ctx, []int64{userID})
	if err != nil {
		return err
	}
	if len(users) == 0 {
		return s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			tx.Queue("DELETE FROM {tally_member_ranks} WHERE user_id = ?", userID)
			tx.Queue("DELETE FROM {tally_member_badges} WHERE user_id = ?", userID)
			return nil
		})
	}
	return s.changeQuietly(ctx, users, func(tx *wpdb.Tx, l *locked) error {
		for _, m := range l.members {
			l.forget(m)
		}
		return s.settle(ctx, tx, l, inForce)
	})
}

func (c *changes) forget(m *member) {
	for pointType, row := range m.ranks {
		c.setRank(m, pointType, rankRow{announced: row.announced})
	}
	for id, row := range m.badges {
		if row.state != stateWithheld && row.state != stateDeferred {
			c.dropBadge(m, id)
		}
	}
}
