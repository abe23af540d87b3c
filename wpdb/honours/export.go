package honours

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/export"
	"wptally/wpdb/wp"
)

// emitMember emits the rows of one member.
type emitMember func(all *definitions, m *member, name string, emit func(...any) error) error

// ranksTable is one member's ranks, or with 0 everyone's.
func (s *Store) ranksTable(userID int64) export.Table {
	return export.Table{
		Name:     "ranks",
		Columns:  []string{"user_id", "name", "type", "rank", "rank_name", "imported_rank"},
		UserText: []string{"name", "rank_name"},
		Rows:     s.rowsOfMembers(userID, emitRanks),
	}
}

func emitRanks(all *definitions, m *member, name string, emit func(...any) error) error {
	for _, pointType := range all.rankedTypes() {
		ranks, row := all.Ranks[pointType], m.ranks[pointType]
		var rank Rank
		if reached := ranks.at(m.rankIndex(pointType, &ranks.Ranks)); reached != nil {
			rank = *reached
		}
		if rank.Key == "" && row.imported == "" {
			continue
		}
		if err := emit(m.id, name, pointType, rank.Key, rank.Name, row.imported); err != nil {
			return err
		}
	}
	return nil
}

// badgesTable is the badges that one member has or had, or with 0 everyone's.
func (s *Store) badgesTable(userID int64) export.Table {
	return export.Table{
		Name:     "badges",
		Columns:  []string{"user_id", "name", "badge", "badge_name", "state", "at"},
		UserText: []string{"name", "badge_name"},
		Rows:     s.rowsOfMembers(userID, emitBadges),
	}
}

func emitBadges(all *definitions, m *member, name string, emit func(...any) error) error {
	for _, badge := range all.Badges {
		if row, found := m.badges[badge.ID]; found && row.state != stateDeferred {
			if err := emit(m.id, name, badge.Key, badge.Name, string(row.state), row.at); err != nil {
				return err
			}
		}
	}
	return nil
}

// rowsOfMembers covers one user, who need not exist any more, or with 0 all who do.
func (s *Store) rowsOfMembers(userID int64, each emitMember) func(context.Context, func(...any) error) error {
	return func(ctx context.Context, emit func(...any) error) error {
		all, err := storedDefinitions.Load(ctx, s.db)
		if err != nil || all.isEmpty() {
			return err
		}
		if userID != 0 {
			return s.emitMembers(ctx, &all, []int64{userID}, each, emit)
		}
		return wp.Users.Each(ctx, s.db, func(chunk wpdb.Chunk) error {
			// A site's admins are not to learn the names of the rest of a network's users.
			users, err := wpdb.Column[int64](ctx, s.db, `
				SELECT u.ID FROM {users} u WHERE u.ID BETWEEN ? AND ? AND (?
					OR EXISTS (SELECT 1 FROM {tally_accounts} a WHERE a.user_id = u.ID)
					OR EXISTS (SELECT 1 FROM {usermeta} m WHERE m.user_id = u.ID AND m.meta_key = ?))
				ORDER BY u.ID`, chunk.First, chunk.Last, !s.db.InNetwork(), s.db.RolesKey())
			if err != nil {
				return err
			}
			if _, err := s.identities.Recognize(ctx, wp.User, users); err != nil {
				return err
			}
			return s.emitMembers(ctx, &all, users, each, emit)
		})
	}
}

func (s *Store) emitMembers(
	ctx context.Context, all *definitions, users []int64, each emitMember, emit func(...any) error,
) error {
	ms, err := s.readMembers(ctx, all, users)
	if err != nil {
		return err
	}
	names, err := s.db.NamesForOwner(ctx, users)
	for i := 0; i < len(users) && err == nil; i++ {
		m := ms[users[i]]
		name, exists := names[m.id]
		if exists || len(m.ranks)+len(m.badges) > 0 { // Otherwise any id would have the rank that begins at 0.
			err = each(all, m, name, emit)
		}
	}
	return err
}
