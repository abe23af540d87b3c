package wpdb

import (
	"context"

	"wptally/wpdb/phpvalue"
)

// unreadableRoles stands for a value that we cannot read. PHP is more lenient, so it may grant anything.
const unreadableRoles = "(unreadable)"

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
		value, err := phpvalue.DecodeStored(text)
		if err != nil && text != "" {
			roles[user] = []string{unreadableRoles}
		}
		granted, _ := value.(phpvalue.Array)
		for _, entry := range granted {
			if role, ok := entry.Key.(string); ok {
				roles[user] = append(roles[user], role)
			}
		}
	}
	return roles, nil
}
