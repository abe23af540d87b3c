package members

import (
	"cmp"
	"context"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/phpvalue"
)

var (
	// These pass even where the site's list of roles lacks them: bbPress never stores its roles there, and a shop leaves
	// its customers behind when it is removed.
	modestRoles = []string{"subscriber", "contributor", "author", "customer", "bbp_participant", "bbp_spectator", "bbp_blocked"}
	// What WordPress gives an author.
	authorCapabilities = []string{
		"read", "edit_posts", "delete_posts", "publish_posts", "edit_published_posts", "delete_published_posts", "upload_files",
		"level_0", "level_1", "level_2",
	}
	// Too much, even on a site that has given it to its authors.
	staffCapabilities = []string{"edit_others_posts", "manage_options"}
)

// beyondAuthor returns something that a user can do and this site's authors cannot, or "". It goes by capabilities,
// because sites add roles of their own and change the usual ones.
func (s *Store) beyondAuthor(ctx context.Context, tx *wpdb.Tx, user int64) (string, error) {
	granted, err := s.db.Roles(ctx, tx, []int64{user})
	if err != nil {
		return "", err
	}
	roles, err := s.siteRoles(ctx, tx)
	allowed := slices.Concat(modestRoles, authorCapabilities, roles["author"])
	for _, name := range granted[user] {
		capabilities, isRole := roles[name]
		if !isRole {
			capabilities = []string{name}
		}
		for _, capability := range capabilities {
			if !slices.Contains(allowed, capability) || slices.Contains(staffCapabilities, capability) {
				return cmp.Or(capability, "(unnamed)"), err
			}
		}
	}
	return "", err
}

// siteRoles returns each role's capabilities.
func (s *Store) siteRoles(ctx context.Context, tx *wpdb.Tx) (map[string][]string, error) {
	text, err := wpdb.Value[string](ctx, tx, "SELECT option_value FROM {options} WHERE option_name = ?", s.db.Prefix()+"user_roles")
	value, _ := phpvalue.DecodeStored(text) // Without the list, only the usual modest roles pass.
	roles := map[string][]string{}
	for name, role := range fields(value) {
		roles[name] = []string{}
		for capability, has := range fields(fields(role)["capabilities"]) {
			if has != false {
				roles[name] = append(roles[name], capability)
			}
		}
	}
	return roles, err
}

// fields returns the entries of a PHP array that have a name.
func fields(value any) map[string]any {
	array, _ := value.(phpvalue.Array)
	named := map[string]any{}
	for _, entry := range array {
		if name, ok := entry.Key.(string); ok {
			named[name] = entry.Value
		}
	}
	return named
}
