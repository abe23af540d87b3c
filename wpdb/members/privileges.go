package members

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/phpvalue"
	"wptally/wpdb/wp"
)

var (
	// These pass even where the site's list of roles lacks them: bbPress never stores its roles there, and a shop
	// leaves its customers behind when it is removed.
	unprivilegedRoles = []string{
		"subscriber", "contributor", "author", "customer", "bbp_participant", "bbp_spectator", "bbp_blocked",
	}
	// What WordPress gives an author.
	authorCapabilities = []string{
		"read", "edit_posts", "delete_posts", "publish_posts", "edit_published_posts", "delete_published_posts",
		"upload_files", "level_0", "level_1", "level_2",
	}
	// Too much, even on a site that has given it to its authors.
	staffCapabilities = []string{"edit_others_posts", "manage_options"}
)

// capabilitiesKey matches the user meta that holds a user's roles on one site, and captures that site's table prefix.
var capabilitiesKey = regexp.MustCompile(`^(\w*)capabilities$`)

// privilegeAboveAuthor returns something that a user may be able to do and this site's authors cannot, or "". It goes
// by capabilities, because sites add roles of their own and change the usual ones. It looks at every site that shares
// these users, and what it cannot read counts as a privilege.
func (s *Store) privilegeAboveAuthor(ctx context.Context, tx *wpdb.Tx, user int64) (string, error) {
	type metaRow struct{ key, value string }
	rows, err := wpdb.Select(ctx, tx, func(r *metaRow) []any { return []any{&r.key, &r.value} },
		`SELECT meta_key, COALESCE(meta_value, '') FROM {usermeta} WHERE user_id = ? AND meta_key LIKE '%capabilities'`,
		user)
	if err != nil {
		return "", err
	}
	ownKeys := regexp.MustCompile("^" + s.db.BasePrefix() + `(\d+_)?capabilities$`) // Of any site of the network.
	if !slices.ContainsFunc(rows, func(r metaRow) bool { return ownKeys.MatchString(r.key) }) {
		return "no user meta " + s.db.RolesKey(), nil
	}
	ownRoles, err := s.siteRoles(ctx, tx, s.db.Prefix())
	if err != nil {
		return "", err
	}
	allowed := slices.Concat(unprivilegedRoles, authorCapabilities, ownRoles["author"])
	for _, row := range rows {
		match := capabilitiesKey.FindStringSubmatch(row.key)
		if match == nil {
			continue
		}
		prefix := match[1]
		roles, err := s.siteRoles(ctx, tx, prefix)
		if err != nil {
			return "", err
		}
		if len(roles) == 0 {
			return "roles from the option " + prefix + "user_roles, which cannot be read", nil
		}
		for _, capability := range capabilitiesOf(wp.ParseRoles(s.db.DecodeText(row.value)), roles) {
			if !slices.Contains(allowed, capability) || slices.Contains(staffCapabilities, capability) {
				return fmt.Sprintf("%q through %s", capability, row.key), nil
			}
		}
	}
	return s.networkPrivilege(ctx, tx, user)
}

// capabilitiesOf replaces each role among the granted names with its capabilities.
func capabilitiesOf(granted []string, roles map[string][]string) (all []string) {
	for _, name := range granted {
		capabilities, isRole := roles[name]
		if !isRole {
			capabilities = []string{name}
		}
		all = append(all, capabilities...)
	}
	return all
}

// networkPrivilege looks for the user among the super admins of a network, who need no role.
func (s *Store) networkPrivilege(ctx context.Context, tx *wpdb.Tx, user int64) (string, error) {
	lists, err := s.db.NetworkOption(ctx, tx, "site_admins")
	if err != nil || len(lists) == 0 {
		return "", err
	}
	login, err := wpdb.Value[string](ctx, tx, "SELECT user_login FROM {users} WHERE ID = ?", user)
	if err != nil {
		return "", err
	}
	for _, list := range lists {
		value, _ := phpvalue.DecodeStored(s.db.DecodeText(list)) // A failure leaves no array.
		admins, isArray := value.(phpvalue.Array)
		if !isArray {
			return "a network whose list of super admins cannot be read", nil
		}
		for _, admin := range admins {
			if admin.Value == any(login) {
				return "the rights of a super admin", nil
			}
		}
	}
	return "", nil
}

// siteRoles returns each role's capabilities on the site with this table prefix, or none if they cannot be read.
func (s *Store) siteRoles(ctx context.Context, tx *wpdb.Tx, prefix string) (map[string][]string, error) {
	lists, err := wp.OptionUnderPrefix(ctx, tx, prefix, prefix+"user_roles")
	if err != nil || len(lists) == 0 {
		return nil, err
	}
	value, _ := phpvalue.DecodeStored(s.db.DecodeText(lists[0])) // A failure leaves no roles.
	roles := map[string][]string{}
	for name, role := range namedEntries(value) {
		roles[name] = []string{}
		for capability, has := range namedEntries(namedEntries(role)["capabilities"]) {
			if has != false {
				roles[name] = append(roles[name], capability)
			}
		}
	}
	return roles, nil
}

// namedEntries returns the entries of a PHP array that have a name.
func namedEntries(value any) map[string]any {
	array, _ := value.(phpvalue.Array)
	named := map[string]any{}
	for _, entry := range array {
		if name, ok := entry.Key.(string); ok {
			named[name] = entry.Value
		}
	}
	return named
}
