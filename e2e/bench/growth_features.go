package main

// pastPoints gives the first member a long ledger in the first month, all of it for the first post, and puts the last
// 20 days' entries on the feed. Every member has checked in on five days, has five lines in an old log, and has bought
// the first post and two others. Every second one has the badge.
const pastPoints = `
	INSERT INTO wp_tally_ledger (user_id, kind, delta, balance, object, object_id, reason, at)
		SELECT 1001, 'adjustment', 1, balance + seq - 1000, 'post', 1001, 'Thanks',
			NOW() - INTERVAL 60 DAY + INTERVAL (seq - 1000) * 29 * 86400 DIV (SELECT COUNT(*) FROM :posts) SECOND
		FROM :posts JOIN wp_tally_accounts ON user_id = 1001 ORDER BY seq;
	UPDATE wp_tally_accounts JOIN (SELECT SUM(delta) AS total FROM wp_tally_ledger WHERE user_id = 1001) l
		JOIN wp_usermeta USING (user_id) SET balance = total, earned = total, meta_value = total
		WHERE user_id = 1001 AND meta_key = 'community_points';
	INSERT INTO wp_tally_events (position, type, user_id, entry_id, at)
		SELECT ROW_NUMBER() OVER (ORDER BY at, id), 'points.changed', user_id, id, at FROM wp_tally_ledger
		WHERE at > NOW() - INTERVAL 20 DAY ORDER BY at, id;
	REPLACE INTO wp_tally_settings SELECT 'events.extent', JSON_OBJECT('last', COUNT(*)) FROM wp_tally_events;
	INSERT INTO wp_tally_check_ins (user_id, day, streak, at)
		SELECT u.seq, CURDATE() - INTERVAL 7 - d.seq DAY, d.seq, NOW() - INTERVAL 7 - d.seq DAY
		FROM :members u JOIN seq_1_to_5 d ORDER BY 1, 2;
	INSERT INTO wp_tally_old_log (source, source_id, user_id, type, delta, text, post_id, at)
		SELECT 'mycred', u.seq * 5 + n.seq, u.seq, 'points', 1, 'Read {title}', u.seq, NOW() - INTERVAL 90 + n.seq DAY
		FROM :members u JOIN seq_1_to_5 n ORDER BY 2;
	INSERT IGNORE INTO wp_tally_unlocks (user_id, post_id, source, at)
		SELECT u.seq, IF(n.seq = 0, 1001, GREATEST(1001, u.seq - n.seq)), 'mycred', NOW() - INTERVAL 90 DAY
		FROM :members u JOIN seq_0_to_2 n ORDER BY n.seq, u.seq;
	INSERT INTO wp_tally_member_badges (user_id, badge_id, badge_key, badge_name, state, at)
		SELECT seq, 1, 'founder', 'Founder', 'given', NOW() FROM :members WHERE seq MOD 2 = 0`

// pastLikesAndBallots makes three of a post's likes members' own, gives a like to as many comments as there are posts,
// and as many guests' ballots to the site-wide poll.
const pastLikesAndBallots = `
	INSERT INTO wp_tally_reactions (post_id, visitor, reaction, reacted_at, day)
		SELECT p.seq, UNHEX(LPAD(HEX(p.seq - n.seq), 16, '0')), 'like', NOW(), CURDATE()
		FROM :posts p JOIN seq_0_to_2 n WHERE p.seq MOD 7 >= 3 ORDER BY 1, 2;
	UPDATE wp_tally_stats SET anonymous_likes = anonymous_likes - 3 WHERE post_id MOD 7 >= 3;
	INSERT INTO wp_tally_member_likes (post_id, visitor, liked_at)
		SELECT post_id, visitor, reacted_at FROM wp_tally_reactions WHERE LENGTH(visitor) = 8;
	INSERT INTO wp_tally_comment_stats (comment_id, likes) SELECT seq, 1 FROM :posts;
	INSERT INTO wp_tally_comment_likes (comment_id, visitor, is_liked, changed_at)
		SELECT seq, UNHEX(MD5(seq)), TRUE, NOW() FROM :posts;
	INSERT INTO wp_tally_poll_guests (post_id, poll, guest, address, choice, at)
		SELECT 0, 'survey', UNHEX(MD5(seq)), UNHEX(MD5(-seq)), 'yes', NOW() FROM :posts ORDER BY 3;
	INSERT INTO wp_tally_poll_totals (poll, node, counts, extra_choices)
		SELECT 'survey', 1, JSON_OBJECT('yes', COUNT(*)), 0 FROM :posts;
	INSERT INTO wp_tally_poll_tallies (post_id, poll, counts, anonymous, version)
		SELECT 0, poll, counts, '{}', 1 FROM wp_tally_poll_totals WHERE poll = 'survey'`

// defineFeatures makes what those rows refer to, and turns on what the requests need.
func (s *stage) defineFeatures() error {
	for path, body := range map[string]string{
		"points/rules":   `{"check_in":[1,2,3],"author_share":50,"transfers":true,"daily_transfer_cap":1000}`,
		"badges/founder": `{"name":"Founder"}`,
		"polls/survey": `{"question":"Do you like it?","scope":"site","voters":"anyone",` +
			`"options":[{"key":"yes","label":"Yes"},{"key":"no","label":"No"}]}`,
	} {
		if err := s.define(path, body); err != nil {
			return err
		}
	}
	return nil
}
