package members

import (
	"context"
	"crypto/rand"
	"regexp"
	"strconv"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/batch"
	"wptally/wpdb/phpvalue"
)

const (
	namePrefix = "微信用户_"
	nameDigits = 6
	maxLogin   = 60
	// More accounts than this with one login is damage.
	maxCandidates = 10
)

// WordPress drops other characters from a login before it looks it up.
var usableLogin = regexp.MustCompile(`^[\w-]{1,60}$`)

// signupLock is the owner row of every new link. One row for all, because user_login has no unique key, and two
// different openids can collide in it.
var signupLock = wpdb.Setting[int64]{Name: "members.signups"}

// WeChatID is a person as one mini-program knows them. It must come from WeChat, never from a client.
type WeChatID struct{ AppID, OpenID string }

// UserOf returns the person's WordPress user. The first time, and again after that user was deleted, it adopts the
// account that the site's PHP made for them, or makes one.
func (s *Store) UserOf(ctx context.Context, id WeChatID) (int64, error) {
	found, err := findLink(ctx, s.db, id)
	if found.user != 0 && s.db.Now().Sub(found.at) < wpdb.DiskLag {
		// A crash could still undo so new a link, and give the id in the person's token to someone else.
		err = s.db.Tx(ctx, func(tx *wpdb.Tx) error {
			tx.AwaitDisk()
			found, err = findLink(ctx, tx, id)
			return err
		})
	}
	if err != nil || found.user != 0 {
		return found.user, err
	}
	return s.signups.Do(ctx, id)
}

const linkIsToUser = "(l.user_id = u.ID AND l.registered = CAST(u.user_registered AS BINARY))"

type userLink struct {
	user int64
	at   time.Time
}

// findLink returns the zero value if the person has no user.
func findLink(ctx context.Context, q wpdb.Querier, id WeChatID) (userLink, error) {
	found, err := wpdb.Select(ctx, q, func(l *userLink) []any { return []any{&l.user, &l.at} },
		"SELECT u.ID, l.linked_at FROM {tally_wechat_links} l JOIN {users} u ON "+linkIsToUser+" WHERE l.appid = ? AND l.openid = ?", id.AppID, id.OpenID)
	if len(found) == 0 {
		return userLink{}, err
	}
	return found[0], nil
}

func (s *Store) linkAll(ctx context.Context, ids []WeChatID) ([]batch.Result[int64], error) {
	users := make([]batch.Result[int64], len(ids))
	return users, s.db.Tx(ctx, func(tx *wpdb.Tx) error {
		flushes, err := signupLock.Lock(ctx, tx)
		if err != nil {
			return err
		}
		for i, id := range ids {
			if users[i].Value, err = s.link(ctx, tx, id); err != nil {
				return err
			}
		}
		return signupLock.Save(ctx, tx, flushes+1)
	})
}

func (s *Store) link(ctx context.Context, tx *wpdb.Tx, id WeChatID) (int64, error) {
	if found, err := findLink(ctx, tx, id); err != nil || found.user != 0 {
		return found.user, err
	}
	now := s.db.Now().Truncate(time.Second)
	user, err := s.existingUser(ctx, tx, id.OpenID)
	if err == nil && user == 0 {
		user, err = s.createUser(ctx, tx, id.OpenID, now)
	}
	if err != nil {
		return 0, err
	}
	// Another openid's link can only be to an earlier holder of this id.
	if _, err := tx.Exec(ctx, "DELETE FROM {tally_wechat_links} WHERE user_id = ? AND openid <> ?", user, id.OpenID); err != nil {
		return 0, err
	}
	_, err = tx.Exec(ctx, `REPLACE INTO {tally_wechat_links} (appid, openid, user_id, registered, linked_at)
		SELECT ?, ?, ID, CAST(user_registered AS BINARY), ? FROM {users} WHERE ID = ?`, id.AppID, id.OpenID, now, user)
	return user, err
}

// existingUser returns the oldest account that is the person's and is safe to hand over, else 0. It is theirs if its
// login is exactly the openid, or if we made it for them with a suffix and their link has since been erased.
func (s *Store) existingUser(ctx context.Context, tx *wpdb.Tx, openID string) (int64, error) {
	// The first comparisons use the index, and ignore case and trailing spaces. The cast does not.
	candidates, err := wpdb.Column[int64](ctx, tx, `
		SELECT u.ID FROM {users} u WHERE (u.user_login = ? OR u.user_login LIKE ? AND u.user_pass = '*')
		AND ? IN (CAST(u.user_login AS BINARY), CAST(SUBSTRING_INDEX(u.user_login, '.', 1) AS BINARY))
		AND NOT EXISTS (SELECT 1 FROM {tally_wechat_links} l WHERE `+linkIsToUser+` AND l.openid <> ?) ORDER BY u.ID LIMIT ?`,
		openID, wpdb.EscapeLike(openID)+".%", openID, openID, maxCandidates)
	if err != nil {
		return 0, err
	}
	for _, user := range candidates {
		power, err := s.beyondAuthor(ctx, tx, user)
		if err != nil || power == "" {
			return user, err
		}
		s.db.Log.Warn("a WeChat login is not given the account with its name, which can do more than an author", "user_id", user, "has", power)
	}
	return 0, nil
}

// createUser adds a subscriber who has no e-mail address, and a password hash that nothing matches.
func (s *Store) createUser(ctx context.Context, tx *wpdb.Tx, openID string, now time.Time) (int64, error) {
	nicename := "wx-" + strings.ToLower(rand.Text()[:16]) // It is public, in author links.
	login := nicename
	if usableLogin.MatchString(openID) {
		login = openID
	}
	login, err := freeLogin(ctx, tx, login)
	if err != nil {
		return 0, err
	}
	letters := []rune(openID)
	name := namePrefix + string(letters[max(0, len(letters)-nameDigits):])
	result, err := tx.Exec(ctx, `INSERT INTO {users} (user_login, user_pass, user_nicename, user_email, user_registered, display_name)
		VALUES (?, '*', ?, '', ?, ?)`, login, nicename, now, name)
	if err != nil {
		return 0, err
	}
	user, err := result.LastInsertId()
	if err != nil {
		return 0, err
	}
	var meta wpdb.Rows
	meta.Add(user, "nickname", name)
	meta.Add(user, s.db.Prefix()+"capabilities", phpvalue.Encode(phpvalue.Array{{Key: "subscriber", Value: true}}))
	meta.Add(user, s.db.Prefix()+"user_level", "0")
	meta.Queue(tx, "INSERT INTO {usermeta} (user_id, meta_key, meta_value) VALUES :rows")
	return user, nil
}

// freeLogin returns wanted, or the first of wanted.2, wanted.3 and so on that WordPress would not take for an existing
// login. An openid has no dot, so a suffixed login is nobody's openid.
func freeLogin(ctx context.Context, tx *wpdb.Tx, wanted string) (string, error) {
	for n, login := 2, wanted; ; n++ {
		if taken, err := wpdb.Value[bool](ctx, tx, "SELECT TRUE FROM {users} WHERE user_login = ? LIMIT 1", login); err != nil || !taken {
			return login, err
		}
		suffix := "." + strconv.Itoa(n)
		login = wanted[:min(len(wanted), maxLogin-len(suffix))] + suffix
	}
}
