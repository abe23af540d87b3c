package imports

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wptally/wpdb"
	"wptally/wpdb/stats"
)

// REST API TO MiniProgram (微慕小程序) keeps everything in meta. Its members' usernames are their openids.
const (
	miniProgramSource = "rest-api-to-miniprogram"
	miniProgramViews  = "wl_pageviews"
	// A like is a row of post meta whose key is "_" and the openid. It has no date.
	miniProgramLike = "CAST(meta_value AS BINARY) = 'like' AND LEFT(meta_key, 1) = '_'"
	// miniProgramNoAvatar ends the URL of the picture that the plugin gives to members who have none.
	miniProgramNoAvatar = "/includes/images/gravatar.png"
	maxAvatarURL        = 2000
)

var usableOpenID = regexp.MustCompile(`^[\w-]+$`)

func (im *importer) miniProgram(ctx context.Context) error {
	isThere, err := wpdb.Value[bool](ctx, im.DB, `SELECT EXISTS (SELECT 1 FROM {postmeta} WHERE meta_key = ?)
		OR EXISTS (SELECT 1 FROM {usermeta} WHERE meta_key = 'avatar' AND meta_value LIKE 'http%')
		OR EXISTS (SELECT 1 FROM {postmeta} WHERE `+miniProgramLike+")", miniProgramViews)
	if err != nil {
		return err
	}
	if !isThere {
		return im.notFound("no post has the meta %q or a like, and no user has the meta \"avatar\"", miniProgramViews)
	}
	if err := im.importCounter(ctx, counter{key: miniProgramViews, unit: stats.Counts{Views: 1}}); err != nil {
		return err
	}
	batch := im.newStatsBatch(im.Source)
	err = im.walk(ctx, "importing likes", posts, func(chunk wpdb.Chunk) error {
		return im.miniProgramLikes(ctx, batch, chunk)
	})
	if err != nil {
		return err
	}
	if err := batch.flush(ctx); err != nil {
		return err
	}
	return im.walk(ctx, "importing avatars", users, func(chunk wpdb.Chunk) error {
		return im.miniProgramAvatars(ctx, chunk)
	})
}

func (im *importer) miniProgramLikes(ctx context.Context, batch *statsBatch, chunk wpdb.Chunk) error {
	type like struct {
		post, rows int64
		openID     string
	}
	likes, err := wpdb.Select(ctx, im.DB, func(l *like) []any { return []any{&l.post, &l.openID, &l.rows} }, `
		SELECT post_id, CAST(SUBSTRING(meta_key, 2) AS BINARY) AS openid, COUNT(*) FROM {postmeta}
		WHERE post_id BETWEEN ? AND ? AND `+miniProgramLike+` GROUP BY post_id, openid ORDER BY post_id, openid`,
		chunk.First, chunk.Last)
	if err != nil {
		return err
	}
	likes = slices.DeleteFunc(likes, func(l like) bool {
		isUnusable := !usableOpenID.MatchString(l.openID)
		if isUnusable {
			im.skipUnreadable("likes", "post_id", l.post)
		}
		return isUnusable
	})

	const repeated = "left behind, a member's repeated likes of one post"
	seen := map[stats.SourceReaction]bool{} // One member can have two openids.
	for some := range slices.Chunk(likes, batchRows) {
		var openIDs []string
		for _, l := range some {
			openIDs = append(openIDs, l.openID)
		}
		userOf, err := im.members.ImportedUsers(ctx, im.run, openIDs)
		if err != nil {
			return err
		}
		for _, l := range some {
			choice := stats.SourceReaction{PostID: l.post, UserID: userOf[l.openID], Reaction: stats.Like}
			if choice.UserID != 0 && seen[choice] {
				im.run.Count(repeated, l.rows)
				continue
			}
			seen[choice] = true
			im.run.Count(repeated, l.rows-1)
			if err := batch.addChoice(ctx, choice); err != nil {
				return err
			}
		}
	}
	return nil
}

// miniProgramAvatars also reads the display name, in which the plugin's early versions kept the URL.
func (im *importer) miniProgramAvatars(ctx context.Context, chunk wpdb.Chunk) error {
	type avatar struct {
		user int64
		url  string
	}
	avatars, err := wpdb.Select(ctx, im.DB, func(a *avatar) []any { return []any{&a.user, &a.url} }, `
		SELECT u.ID, COALESCE(
			(SELECT NULLIF(CAST(LEFT(m.meta_value, ?) AS BINARY), '') FROM {usermeta} m
				WHERE m.user_id = u.ID AND CAST(m.meta_key AS BINARY) = 'avatar' ORDER BY m.umeta_id LIMIT 1),
			IF(u.display_name LIKE 'http%wx.qlogo.cn/%', CAST(u.display_name AS BINARY), ''))
		FROM {users} u WHERE u.ID BETWEEN ? AND ?`, maxAvatarURL+1, chunk.First, chunk.Last)
	urls := map[int64]string{}
	for _, a := range avatars {
		switch address := strings.TrimSpace(a.url); {
		case address == "":
		case strings.HasSuffix(address, miniProgramNoAvatar):
			im.run.Count("skipped, the plugin's default avatar", 1)
		case isAvatarURL(address):
			urls[a.user] = address
		default:
			im.skipUnreadable("avatars", "user_id", a.user)
		}
	}
	if err != nil || len(urls) == 0 {
		return err
	}
	return im.members.ImportAvatars(ctx, im.run, urls)
}

// isAvatarURL also refuses http://tmp/ and wxfile://, which name a file on the member's own device.
func isAvatarURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && len(address) <= maxAvatarURL && !strings.ContainsAny(address, `"'<> \`) &&
		utf8.ValidString(address) && !strings.ContainsFunc(address, unicode.IsControl) &&
		(strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")) &&
		strings.Contains(parsed.Hostname(), ".")
}
