package logins_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"wptally/wpdb/identity"
	"wptally/wpdb/logins"
	"wptally/wpdb/wpdbtest"
)

func TestMain(m *testing.M) { wpdbtest.Main(m) }

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// The plugin hashes the same values with CONCAT_WS, which keeps an empty text and leaves out NULL.
func TestALoginsHashesAreOfTheRowsThatWordPressReads(t *testing.T) {
	site := wpdbtest.New(t)
	store := logins.New(site.DB, identity.New(site.DB))
	id := site.AddUser("ann")
	site.Exec("UPDATE {users} SET user_login = 'аня', user_pass = '' WHERE ID = ?", id)
	site.Exec("DELETE FROM {usermeta} WHERE user_id = ?", id)
	expect := func(account, roles string) logins.User {
		t.Helper()
		user, err := store.User(t.Context(), id)
		require.NoError(t, err)
		require.Equal(t, []any{true, hash(account), hash(roles)}, []any{user.Exists, user.AccountHash, user.RolesHash})
		return user
	}
	expect("аня|", "")

	site.SetOption("wptally_salt_hash", "salt")
	site.SetOption("wptally_staff_hash", "staff")
	site.AddMeta("user", id, "SESSION_TOKENS", `s:64:"other key";`)
	for _, value := range []string{"older", "newer"} {
		site.AddMeta("user", id, "session_tokens", `s:64:"`+value+`";`)
		site.AddMeta("user", id, site.RolesKey(), value+" roles")
		site.AddMeta("user", id, "_tally_last_logout", value+" logout")
	}
	user := expect("аня||older logout|salt", "older roles|staff")
	require.Equal(t, []bool{true, false, false},
		[]bool{user.HasSession("older"), user.HasSession("newer"), user.HasSession("other key")})

	site.Exec("UPDATE {usermeta} SET meta_value = NULL WHERE meta_value = 'older logout'")
	site.Exec("UPDATE {usermeta} SET meta_value = '' WHERE meta_value = 'older roles'")
	expect("аня||salt", "|staff")
}

func TestLookUpsThatShareAQueryEachGetTheirOwnUser(t *testing.T) {
	site := wpdbtest.New(t)
	store := logins.New(site.DB, identity.New(site.DB))
	const nobody = 999
	ids := []int64{site.AddUser("ann"), site.AddUser("bob"), nobody}
	site.AddMeta("user", ids[0], "session_tokens", `s:64:"ann";`)
	site.AddMeta("user", ids[1], "session_tokens", `s:64:"bob";`)

	found := wpdbtest.AtOnce(30, func(i int) []any {
		user, err := store.User(t.Context(), ids[i%3])
		return []any{err, user.Exists, user.HasSession("ann"), user.HasSession("bob")}
	})
	for i, got := range found {
		require.Equal(t, []any{nil, i%3 != 2, i%3 == 0, i%3 == 1}, got)
	}
}
