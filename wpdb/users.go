package wpdb

import (
	"context"
	"html"
	"regexp"
	"strconv"
	"strings"
)

// ErrUserNotFound refuses an id that no WordPress user has.
var ErrUserNotFound = Refuse(NotFound, "user_not_found", "There is no WordPress user with this id.")

// ExistingUsers returns those of ids that are WordPress users.
func ExistingUsers(ctx context.Context, q Querier, ids []int64) (map[int64]bool, error) {
	found, err := Column[int64](ctx, q, "SELECT ID FROM {users} WHERE ID IN "+In(ids))
	exists := make(map[int64]bool, len(found))
	for _, id := range found {
		exists[id] = true
	}
	return exists, err
}

// PublicNames returns a name that is safe to show to anyone for each of ids that is a WordPress user: the display
// name, else the nickname, else "Member" and the id.
func PublicNames(ctx context.Context, q Querier, ids []int64) (map[int64]string, error) {
	type user struct {
		id                       int64
		login, display, nickname string
	}
	users, err := Select(ctx, q, func(u *user) []any { return []any{&u.id, &u.login, &u.display, &u.nickname} },
		`SELECT u.ID, u.user_login, u.display_name, COALESCE((
			SELECT LEFT(m.meta_value, 250) FROM {usermeta} m
			WHERE m.user_id = u.ID AND CAST(m.meta_key AS BINARY) = 'nickname' ORDER BY m.umeta_id LIMIT 1), '')
		 FROM {users} u WHERE u.ID IN `+In(ids))
	names := make(map[int64]string, len(users))
	for _, user := range users {
		names[user.id] = publicName(user.id, user.login, user.display, user.nickname)
	}
	return names, err
}

// A login this long is an openid or an address, which must not show even as part of a name. A short one, such as "li",
// is part of too many honest names.
const longLogin = 20

var emailAddress = regexp.MustCompile(`\S@\S+\.\S`)

func publicName(id int64, login string, candidates ...string) string {
	login = strings.ToLower(strings.TrimSpace(login))
	for _, name := range candidates {
		name = strings.TrimSpace(html.UnescapeString(name)) // WordPress stores "&" as "&amp;".
		lower := strings.ToLower(name)
		showsLogin := lower == login || len(login) >= longLogin && strings.Contains(lower, login)
		if name != "" && !showsLogin && !emailAddress.MatchString(name) {
			return name
		}
	}
	return "Member " + strconv.FormatInt(id, 10)
}
