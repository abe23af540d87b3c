package members

import (
	"context"

	"wptally/wpdb"
	"wptally/wpdb/errno"
)

// IsSpam reports whether a network's admin has marked the user as spam, so that WordPress refuses them a new login.
func (s *Store) IsSpam(ctx context.Context, userID int64) (bool, error) {
	if !s.db.InNetwork() {
		return false, nil
	}
	isSpam, err := wpdb.Value[bool](ctx, s.db, "SELECT spam = 1 FROM {users} WHERE ID = ?", userID)
	if errno.Is(err, errno.NoSuchColumn) { // A network can use a single site's table of users.
		return false, nil
	}
	return isSpam, err
}
