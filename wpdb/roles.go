package wpdb

import (
	"context"

	"wptally/wpdb/phpvalue"
)

// Roles returns each user's roles on this site, together with any capability that was granted to the user directly.
func (db *DB) Roles(ctx context.Context, q Querier, users []int64) (map[int64][]string, error) {
	key := db.prefix + "capabilities"
	meta, err := UserMeta.Read(ctx, q, users, key)
	if err != nil {
		return nil, err
	}
	roles := map[int64][]string{}
	for _, user := range Sorted(users) {
		text, _ := meta.Get(user, key)
		value, _ := phpvalue.Decode(text) // To WordPress too, a value that cannot be read means no role.
		granted, _ := value.(phpvalue.Array)
		for _, entry := range granted {
			if role, ok := entry.Key.(string); ok {
				roles[user] = append(roles[user], role)
			}
		}
	}
	return roles, nil
}
