package imports

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"wptally/wpdb"
	"wptally/wpdb/phpvalue"
	"wptally/wpdb/stats"
)

// WP ULike writes a guest's address, as a number, in the column that holds members' ids. These statements tell the two
// apart on the server, so that no address is ever selected. Text is cast because two tables' collations may differ.
const (
	// ulikeMember is a row's member, or 0. A guest's number matches the row's address: as IPv4, also with the last byte
	// blanked, or as a CRC. A number that no user has is a deleted member's only if it is too low to be an address.
	ulikeMember = `CASE
		WHEN user_id NOT REGEXP '^[0-9]+$' OR LENGTH(user_id) > 18 THEN 0
		WHEN CAST(user_id AS UNSIGNED) IN (INET_ATON(ip), CRC32(ip), CRC32(INET6_ATON(ip))) THEN 0
		WHEN CAST(user_id AS UNSIGNED) < 16777216 THEN CAST(user_id AS UNSIGNED)
		WHEN CAST(user_id AS UNSIGNED) >> 8 = INET_ATON(ip) >> 8 THEN 0
		ELSE COALESCE((SELECT u.ID FROM {users} u WHERE u.ID = CAST(user_id AS UNSIGNED)), 0) END`

	// The format of version 4 adds or rewrites a row for each change, so the last one stands.
	ulikeOldRows = `
		SELECT post_id AS post, ` + ulikeMember + ` AS member_id,
			CAST(IF(user_id IN ('', '0'), CONCAT('ip', ip), user_id) AS BINARY) AS voter,
			CAST(IF(status IN ('like', 'dislike'), LOWER(status), '') AS BINARY) AS reaction,
			CAST(date_time AS CHAR) AS at, FALSE AS is_pulse, 0 AS precedence, id
		FROM %s WHERE post_id BETWEEN :first AND :last`

	// In that of version 5 a visitor's removed like may stand beside their active dislike.
	ulikePulseRows = `
		SELECT item_id AS post, ` + ulikeMember + ` AS member_id,
			CAST(IF(user_id IN ('', '0'), CONCAT('ip', ip, COALESCE(fingerprint, '')), user_id) AS BINARY) AS voter,
			CAST(IF(status = 'active', LOWER(engagement_key), '') AS BINARY) AS reaction,
			CAST(date_time AS CHAR) AS at, TRUE AS is_pulse, status = 'active' AS precedence, id
		FROM %s WHERE ` + ulikePostVote + ` AND item_id BETWEEN :first AND :last`
	ulikePostVote = "item_type = 'post' AND engagement_kind = 'vote' AND engagement_key IN ('like', 'dislike')"

	// ulikeChoices is each visitor's standing row. Its argument says whether the new format's outranks the old one's.
	ulikeChoices = `
		SELECT post, member_id, reaction, at, is_pulse FROM (
			SELECT post, member_id, reaction, at, is_pulse, ROW_NUMBER() OVER (
				PARTITION BY post, member_id, IF(member_id = 0, voter, NULL) ORDER BY is_pulse = ? DESC, at DESC, precedence DESC, id DESC
			) AS place FROM (%s) votes
		) ranked WHERE place = 1 ORDER BY post`
)

func (im *importer) wpULike(ctx context.Context) error {
	query, err := im.ulikeQuery(ctx)
	if err != nil {
		return err
	}
	config, err := im.option(ctx, "wp_ulike_pulse_config")
	if err != nil {
		return err
	}
	isLegacy := slices.ContainsFunc(config, func(e phpvalue.Entry) bool { return e.Key == "mode" && e.Value == "legacy" })
	site, err := im.DB.Site(ctx)
	if err != nil {
		return err
	}

	var (
		choice  stats.ForeignChoice
		at      string
		isPulse bool
	)
	load := im.newLoad(im.Source)
	addRow := func() error {
		if choice.Reaction == stats.NoReaction {
			im.run.Count("skipped, reactions taken back in the source", 1)
			_, err := load.post(ctx, choice.PostID) // A post whose last like went has still dropped.
			return err
		}
		choice.At = ulikeTime(at, isPulse, site.Zone)
		return load.addChoice(ctx, choice)
	}
	err = im.walk(ctx, "importing likes", posts, func(chunk wpdb.Chunk) error {
		return im.stream(ctx, []any{&choice.PostID, &choice.UserID, &choice.Reaction, &at, &isPulse}, addRow, chunk.SQL(query), !isLegacy)
	})
	if err != nil {
		return err
	}
	if err := load.flush(ctx); err != nil {
		return err
	}
	return im.countOtherULikes(ctx)
}

// ulikeQuery reads whichever formats the site has as one, so that a like which was migrated counts once.
func (im *importer) ulikeQuery(ctx context.Context) (string, error) {
	var parts []string
	for _, format := range [][2]string{{"ulike", ulikeOldRows}, {"ulike_pulse", ulikePulseRows}} {
		if table, err := im.table(ctx, format[0]); err != nil {
			return "", err
		} else if table != "" {
			parts = append(parts, fmt.Sprintf(format[1], table))
		}
	}
	if len(parts) == 0 {
		return "", im.notFound("there is no table %sulike or %[1]sulike_pulse", im.DB.Prefix())
	}
	return fmt.Sprintf(ulikeChoices, strings.Join(parts, " UNION ALL ")), nil
}

// ulikeTime reads the new format's times as UTC, and the old one's as the site's. It returns zero for a zero date.
func ulikeTime(text string, isPulse bool, site *time.Location) time.Time {
	zone := site
	if isPulse {
		zone = time.UTC
	}
	at, err := time.ParseInLocation(time.DateTime, text, zone)
	if err != nil || at.Unix() <= 0 {
		return time.Time{}
	}
	return at.In(site)
}

// countOtherULikes counts the rows that wptally has no place for.
func (im *importer) countOtherULikes(ctx context.Context) error {
	for name, where := range map[string]string{"ulike_pulse": "NOT (" + ulikePostVote + ")", "ulike_comments": "", "ulike_activities": "", "ulike_forums": ""} {
		table, err := im.table(ctx, name)
		if err != nil {
			return err
		}
		if table == "" {
			continue
		}
		n, err := wpdb.Span{Table: table, Where: where}.Count(ctx, im.DB)
		if err != nil {
			return err
		}
		im.run.Count("skipped, rows that are not a like or dislike of a post", n)
	}
	return nil
}
