package main

import (
	_ "embed"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"wptally/e2e/site"
)

//go:embed baseline.php
var baselinePlugin string

const (
	// firstID is that of the first post, member and comment that the benchmark makes.
	firstID    = 1001
	counterKey = "bench"
)

// stage is a site on which WordPress loads nothing but the baseline.
type stage struct {
	*site.Site
	database process
	// posts and members are how many there are. Requests are spread over the first width of each.
	posts, members, width int

	guests      uint32
	nextComment int
	// cookies has each member's Cookie header, after logIn.
	cookies []string
}

// newStage builds a site with posts and members, and leaves the sidecar stopped. The caller must Close it.
func newStage(o options, posts, members, width int) (*stage, error) {
	s, err := site.Start(site.Options{
		Workers:   8,
		Constants: map[string]any{"WP_DEBUG": false},
		MUPlugins: map[string]string{"baseline.php": baselinePlugin},
		Binary:    o.binary,
		Socket:    o.socket,
		NoSidecar: true,
		// This job would pay for the comments that are waiting for their webhooks. The others run.
		SidecarEnv: []string{"WPTALLY_SCHEDULE_CREDIT=off"},
	})
	if err != nil {
		return nil, err
	}
	st := &stage{Site: s, posts: posts, members: members, width: width, nextComment: firstID}
	if err := st.furnish(); err != nil {
		s.Close()
		return nil, err
	}
	return st, nil
}

func (s *stage) furnish() (err error) {
	if s.database, err = databaseProcess(s.Site); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(s.Dir, "www/wp-content/mu-plugins/throwaway.php")); err != nil {
		return err
	}
	return s.exec(`
		UPDATE wp_options SET option_value = 'a:0:{}' WHERE option_name = 'active_plugins';
		UPDATE wp_options SET option_value = 'none' WHERE option_name IN ('template', 'stylesheet');
		INSERT INTO wp_users (ID, user_login, user_nicename, display_name)
			SELECT seq, CONCAT('login', seq), CONCAT('login', seq), CONCAT('Reader ', seq) FROM :members;
		INSERT INTO wp_posts (ID, post_author, post_date, post_date_gmt, post_title, post_name, post_status, post_type)
			SELECT seq, 1, NOW(), NOW(), CONCAT('Post ', seq), CONCAT('post-', seq), 'publish', 'post' FROM :posts;
		INSERT INTO wp_postmeta (post_id, meta_key, meta_value) SELECT seq, 'views', 0 FROM :posts`)
}

// exec runs statements, in which :posts and :members are tables of ids. As in WordPress, a column may be left out.
func (s *stage) exec(statements string) error {
	tables := strings.NewReplacer(":posts", sequence(firstID, s.posts), ":members", sequence(firstID, s.members))
	_, err := s.DB.Exec("SET sql_mode = '', time_zone = '+00:00';" + tables.Replace(statements))
	return err
}

// sequence names MariaDB's table of count numbers, whose column is seq.
func sequence(first, count int) string {
	return "seq_" + strconv.Itoa(first) + "_to_" + strconv.Itoa(first+count-1)
}

// addComments makes approved comments that wptally has not heard of, and returns the first one's id.
func (s *stage) addComments(count int) (first int, err error) {
	first, s.nextComment = s.nextComment, s.nextComment+count
	return first, s.exec(fmt.Sprintf(`
		INSERT INTO wp_comments (comment_ID, comment_post_ID, user_id, comment_date, comment_date_gmt,
			comment_content, comment_approved)
		SELECT seq, %[1]d + seq DIV 10 MOD %[2]d, %[1]d + seq * %[3]d MOD %[2]d, NOW(), NOW(), 'Well put.', '1'
		FROM %[4]s`,
		firstID, s.width, stride, sequence(first, count)))
}

// openCounter makes a live counter with the default cooldown.
func (s *stage) openCounter() error { return s.define("counters/"+counterKey, `{"mode":"live"}`) }

// define makes or changes something as an admin.
func (s *stage) define(path, body string) error {
	reply, err := s.Sidecar.Client().Bearer(s.Token(0, "admin")).Do(http.MethodPut, "/v1/admin/"+path, []byte(body))
	if err == nil && reply.Status/100 != 2 {
		err = fmt.Errorf("%s: %s", path, reply)
	}
	return err
}

func (s *stage) sidecar() process { return process(s.Sidecar.PID()) }

func (s *stage) count(query string) (n int, err error) {
	err = s.DB.QueryRow(query).Scan(&n)
	return n, err
}
