package logins

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"wptally/wpdb"
	"wptally/wpdb/batch"
	"wptally/wpdb/identity"
	"wptally/wpdb/wp"
)

const (
	sessionsKey   = "session_tokens"
	lastLogoutKey = "_tally_last_logout"
)

// User is a WordPress user at this moment.
type User struct {
	Exists bool
	// AccountHash changes with the login name, the password and the site's salts, as WordPress's own cookie does.
	// So it also differs for a stranger who gets the same id.
	AccountHash string
	// RolesHash changes with the user's roles, and with the roles that count as staff.
	RolesHash string

	sessions []byte
}

// HasSession reports whether the user meta session_tokens lists a session, by the SHA-256 of its token.
func (u User) HasSession(hash string) bool {
	return bytes.Contains(u.sessions, []byte(`s:64:"`+hash+`";`))
}

// User looks a user up. Afterwards, all data under the id is that user's, and not an earlier holder's.
func (s *Store) User(ctx context.Context, id int64) (User, error) { return s.users.Do(ctx, id) }

// Exists is User for a token that carries no hashes. It reads no meta.
func (s *Store) Exists(ctx context.Context, id int64) (bool, error) {
	user, err := s.existence.Do(ctx, id)
	return user.Exists, err
}

var joinIdentity, isRecorded = identity.Recorded(wp.User)

// userRow is a user, and one row of their meta if they have any. Text is read as it is stored, and NULL is nil.
type userRow struct {
	id         int64
	isRecorded bool

	name, password, saltHash, staffHash []byte

	metaID             int64
	metaKey, metaValue []byte
}

func (s *Store) readExistence(ctx context.Context, ids []int64) ([]batch.Result[User], error) {
	rows, err := wpdb.Select(ctx, s.db, func(r *userRow) []any { return []any{&r.id, &r.isRecorded} },
		"SELECT w.ID, "+isRecorded+" FROM {users} w"+joinIdentity+" WHERE w.ID IN (?)", ids)
	if err != nil {
		return nil, err
	}
	return s.recognize(ctx, ids, rows, func([]userRow) User { return User{Exists: true} })
}

// The meta table has no index by user and key, so the server looks at all of a user's rows. A join does that once.
var selectLogins = "SELECT w.ID, " + isRecorded + `, CAST(w.user_login AS BINARY), CAST(w.user_pass AS BINARY),
		(SELECT CAST(option_value AS BINARY) FROM {main_options} WHERE option_name = 'wptally_salt_hash'),
		(SELECT CAST(option_value AS BINARY) FROM {options} WHERE option_name = 'wptally_staff_hash'),
		COALESCE(m.umeta_id, 0), m.meta_key, CAST(m.meta_value AS BINARY)
	FROM {users} w` + joinIdentity + `
	LEFT JOIN {usermeta} m ON m.user_id = w.ID AND CAST(m.meta_key AS BINARY) IN (?) WHERE w.ID IN (?)`

func (s *Store) readLogins(ctx context.Context, ids []int64) ([]batch.Result[User], error) {
	fields := func(r *userRow) []any {
		return []any{
			&r.id, &r.isRecorded, &r.name, &r.password, &r.saltHash, &r.staffHash, &r.metaID, &r.metaKey, &r.metaValue,
		}
	}
	rolesKey := s.db.RolesKey()
	rows, err := wpdb.Select(ctx, s.db, fields, selectLogins, []string{rolesKey, sessionsKey, lastLogoutKey}, ids)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b userRow) int { return cmp.Compare(a.metaID, b.metaID) })
	return s.recognize(ctx, ids, rows, func(own []userRow) User {
		user := own[0]
		return User{
			Exists:      true,
			AccountHash: hashOf(user.name, user.password, firstMeta(own, lastLogoutKey), user.saltHash),
			RolesHash:   hashOf(firstMeta(own, rolesKey), user.staffHash),
			sessions:    firstMeta(own, sessionsKey),
		}
	})
}

func firstMeta(rows []userRow, key string) []byte {
	for _, row := range rows {
		if string(row.metaKey) == key {
			return row.metaValue
		}
	}
	return nil
}

// hashOf must give what the plugin's LoginState.php gets from SQL, whose CONCAT_WS leaves out NULL.
func hashOf(values ...[]byte) string {
	present := slices.DeleteFunc(values, func(value []byte) bool { return value == nil })
	sum := sha256.Sum256(bytes.Join(present, []byte("|")))
	return hex.EncodeToString(sum[:16])
}

// recognize returns the user of each id. It takes a transaction only if a user is new to us or has been edited.
func (s *Store) recognize(
	ctx context.Context, ids []int64, rows []userRow, userOf func(own []userRow) User,
) ([]batch.Result[User], error) {
	byID := make(map[int64][]userRow, len(ids))
	for _, row := range rows {
		byID[row.id] = append(byID[row.id], row)
	}
	var unrecorded []int64
	results := make([]batch.Result[User], len(ids))
	for i, id := range ids {
		if own := byID[id]; own != nil {
			results[i].Value = userOf(own)
			if !own[0].isRecorded {
				unrecorded = append(unrecorded, id)
			}
		}
	}
	if len(unrecorded) == 0 {
		return results, nil
	}
	return results, s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		return s.identities.RequireRecognized(ctx, tx, wp.User, unrecorded)
	})
}
