package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wptally/e2e/site"
)

//go:embed append.php
var appendScript []byte

const (
	// appendedFile is where append.php writes.
	appendedFile = "appended"
	guestPoll    = "bench"
	// A paid part costs price, of which its author gets authorShare percent.
	price, authorShare = 10, 70
	startingBalance    = 100
)

// newSpeedStage builds a site that is ready for some trials, with the sidecar running. The caller must Close it.
func newSpeedStage(ctx context.Context, o options, trials []trial, sidecarEnv ...string) (*stage, error) {
	members, needsLogins := spreadWidth, false
	for _, t := range trials {
		if t.callers != guests {
			members = max(members, int(membersPerSecond*o.duration.Seconds()))
		}
		needsLogins = needsLogins || t.callers == browsers
	}
	s, err := newStage(o, spreadWidth+len(trials)*postsPerRun, members, spreadWidth)
	if err != nil {
		return nil, err
	}
	steps := []func() error{
		s.addContent, func() error { return s.Sidecar.Start(sidecarEnv...) }, s.openFeatures,
		func() error { return s.warmUp(ctx) }, s.checkConditions,
	}
	if needsLogins {
		steps = append([]func() error{s.logIn}, steps...)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// addContent installs the appending script, turns on the relay as setup does, and gives each post a paid part.
func (s *stage) addContent() error {
	return errors.Join(
		os.WriteFile(filepath.Join(s.Dir, "www/append.php"), appendScript, 0o600),
		os.WriteFile(filepath.Join(s.Dir, appendedFile), nil, 0o600),
		os.WriteFile(filepath.Join(s.Dir, "www/wp-content/wptally-relay.php"),
			[]byte("<?php exit; ?>\n"+s.Sidecar.ConfigURL()+"\n"), 0o600),
		s.exec(fmt.Sprintf(`INSERT INTO wp_postmeta (post_id, meta_key, meta_value)
			SELECT seq, '_tally_paid_html', 'The answer.' FROM :posts
			UNION ALL SELECT seq, '_tally_paid_price', '%d points' FROM :posts`, price)))
}

// logIn gives each member 15 rows of meta. As in WordPress, the profile comes before the roles and the session.
// WordPress and the plugin then make the cookies that a login would have set.
func (s *stage) logIn() error {
	err := s.exec(fmt.Sprintf(`
		UPDATE wp_users SET user_pass = CONCAT('$P$B', MD5(ID)) WHERE user_pass = '';
		INSERT INTO wp_usermeta (user_id, meta_key, meta_value)
		SELECT u.seq, COALESCE(ELT(k.n, 'wp_capabilities', 'community_points', 'session_tokens'),
				CONCAT('other_', k.seq)),
			COALESCE(ELT(k.n, 'a:1:{s:10:"subscriber";b:1;}', %d, CONCAT('a:1:{s:64:"', SHA2(MD5(u.seq), 256),
				'";a:2:{s:10:"expiration";i:', UNIX_TIMESTAMP() + 86400, ';s:2:"ua";s:%d:"%s";}}')), '')
		FROM :members u JOIN (SELECT seq, CAST(seq AS SIGNED) - 12 AS n FROM seq_1_to_15) k ORDER BY u.seq, k.seq`,
		startingBalance, len(site.UserAgent), site.UserAgent))
	if err != nil {
		return err
	}
	return s.PHP(&s.cookies, `
		require WP_PLUGIN_DIR . '/wptally/wptally.php';
		[$cookies, $expiry] = [[], time() + DAY_IN_SECONDS];
		foreach (array_chunk(range(...$args), 1000) as $members) {
			wp_cache_flush();
			cache_users($members);
			foreach ($members as $id) {
				$login = wp_generate_auth_cookie($id, $expiry, 'logged_in', md5($id));
				$token = WPTally\Token::session($id, $expiry, md5($id));
				$isTied = WPTally\Token::claims($token)['sid_in_meta'];
				if (!$isTied || wp_validate_auth_cookie($login, 'logged_in') !== $id) {
					return new WP_Error('not_logged_in', "Member $id is not logged in.");
				}
				$cookies[] = LOGGED_IN_COOKIE . '=' . rawurlencode($login) . "; wptally_session=$token";
			}
		}
		return $cookies;`, firstID, firstID+s.members-1)
}

// openFeatures makes the counters and a poll for guests, and turns on check-ins and the author's share.
func (s *stage) openFeatures() error {
	if err := s.openCounter(); err != nil {
		return err
	}
	for path, body := range map[string]string{
		"points/rules": fmt.Sprintf(`{"check_in":[1,2,3],"author_share":%d}`, authorShare),
		"polls/" + guestPoll: `{"question":"How was it?","voters":"anyone","options":[` +
			`{"key":"easy","label":"Easy"},{"key":"mid","label":"Fair"},{"key":"hard","label":"Hard"}]}`,
	} {
		if err := s.define(path, body); err != nil {
			return err
		}
	}
	return s.exec("INSERT INTO wp_tally_counters (counter_key, mode) SELECT CONCAT('" + counterKey +
		"', seq), 'live' FROM " + sequence(firstID, s.width))
}

// warmUp has each PHP worker fill its caches.
func (s *stage) warmUp(ctx context.Context) error {
	_, err := (&run{stage: s, trial: trial{phpWrite, true, 16}}).measure(ctx, 500*time.Millisecond)
	return err
}

// databaseReads is how many SELECTs the server has run, for anyone.
func (s *stage) databaseReads() (n int, err error) {
	err = s.DB.QueryRow("SHOW GLOBAL STATUS LIKE 'Com_select'").Scan(new(string), &n)
	return n, err
}

func (s *stage) countLines(name string) (int, error) {
	text, err := os.ReadFile(filepath.Join(s.Dir, name))
	return strings.Count(string(text), "\n"), err
}
