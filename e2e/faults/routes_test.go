package faults_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"wptally/api/apitest"
	"wptally/api/wechat/wechattest"
	"wptally/e2e/faults"
	"wptally/e2e/site"
)

const (
	writersKey = "the-key-of-every-write"
	// The member has written no post.
	member, membersComment = 10, 1000
	options                = `"options":[{"key":"a","label":"A"},{"key":"b","label":"B"}]`
)

type write struct{ by, route, body string }

// everyWrite has each route that writes, in an order in which each changes something.
var everyWrite = []write{
	{"admin", "PUT /v1/admin/settings", `{"allowed_origins":["https://other.example"]}`},
	{"admin", "PUT /v1/admin/stats/settings", `{"window_hours":5}`},
	{"admin", "PUT /v1/admin/point-types/gems", `{"name":"Gem"}`},
	{"admin", "PUT /v1/admin/points/rules?type=gems", `{"like_received":3,"vote":1,"check_in":[5],"transfers":true}`},
	{"admin", "PUT /v1/admin/ranks", `{"ranks":[{"key":"new","name":"New","min":1}]}`},
	{"admin", "PUT /v1/admin/badges/helper", `{"name":"Helper"}`},
	{"admin", "PUT /v1/admin/polls/several",
		`{"question":"Which?","scope":"site","voters":"anyone","max_choices":2,` + options + `}`},
	{"admin", "PUT /v1/admin/counters/yearly", `{"mode":"live","reset":"yearly","prefix":"{year}"}`},
	{"admin", "PUT /v1/admin/counters/spare", `{"current":100}`},
	{"admin", "PUT /v1/admin/posts/2/views", `{"views":100}`},

	{"guest", "POST /v1/posts/1/views", ""},
	{"guest", "PUT /v1/posts/1/reaction", `{"reaction":"like"}`},
	{"guest", "DELETE /v1/posts/1/reaction", ""},
	{"guest", "PUT /v1/comments/1/reaction", `{}`},
	{"guest", "DELETE /v1/comments/1/reaction", ""},
	{"guest", "PUT /v1/polls/several/vote", `{"options":["a","b"]}`},
	{"guest", "DELETE /v1/polls/several/vote", ""},
	{"guest", "POST /v1/counters/spare/issues", ""},
	{"guest", "POST /v1/counters/yearly/issues", ""},
	{"guest", "POST /v1/wechat/login", fmt.Sprintf(`{"code":%q}`, wechattest.Replying(`{"openid":"newcomer"}`))},

	{"plugin", "POST /hooks/wordpress", ""},
	{"admin", "POST /v1/admin/users/10/adjustments", `{"delta":50,"type":"gems"}`},
	{"member", "PUT /v1/posts/1/reaction", `{"reaction":"like"}`},
	{"member", "PUT /v1/posts/1/polls/difficulty/vote", `{"option":"easy"}`},
	{"member", "DELETE /v1/posts/1/polls/difficulty/vote", ""},
	{"member", "POST /v1/me/check-in", ""},
	{"member", "POST /v1/me/transfers", `{"post_id":1,"type":"gems","amount":5}`},
	{"member", "POST /v1/posts/1/unlock", `{"price":10}`},
	{"admin", "POST /v1/admin/unlocks/last/refund", ""},
	{"admin", "PUT /v1/admin/users/10/badges/helper", ""},
	{"admin", "DELETE /v1/admin/users/10/badges/helper", ""},
	{"admin", "POST /v1/admin/bulk/file",
		`{"file":"` + base64.StdEncoding.EncodeToString([]byte("member,points\n#10,5\n")) + `"}`},
	{"admin", "POST /v1/admin/bulk/role", `{"role":"contributor","points":5}`},
	{"admin", "DELETE /v1/admin/users/10/personal-data", ""},

	{"admin", "DELETE /v1/admin/polls/several", ""},
	{"admin", "PUT /v1/admin/point-types/unused", `{"name":"Unused"}`},
	{"admin", "DELETE /v1/admin/point-types/unused", ""},
	{"admin", "DELETE /v1/admin/badges/helper", ""},
}

// goneOnARepeat get 404 the second time, which acknowledges nothing.
var goneOnARepeat = []string{
	"DELETE /v1/admin/polls/several", "DELETE /v1/admin/point-types/unused", "DELETE /v1/admin/badges/helper",
}

// newWriter prepares the site for everyWrite, and returns a function that sends one.
func newWriter(rig *faults.Rig, sidecar *faults.Instance) func(write) (site.Reply, error) {
	rig.Exec("INSERT INTO {comments} (comment_ID, comment_post_ID, user_id, comment_date) "+
		"VALUES (?, 1, ?, UTC_TIMESTAMP() + INTERVAL 1 DAY)", membersComment, member)
	guest := sidecar.Client().With("Idempotency-Key", writersKey)
	callers := map[string]*site.Client{
		"guest": guest, "member": guest.Bearer(rig.Token(member, "member")),
		"admin": guest.Bearer(rig.Token(0, "admin")),
	}
	return func(w write) (site.Reply, error) {
		if w.by == "plugin" {
			return sidecar.Deliver(site.Transition{Object: "comment", ID: membersComment})
		}
		method, path, _ := strings.Cut(w.route, " ")
		if strings.Contains(path, "/last/") { // A transaction that was rolled back has used up an id.
			path = strings.Replace(path, "last", fmt.Sprint(rig.Int("SELECT MAX(id) FROM {tally_unlocks}")), 1)
		}
		return callers[w.by].Do(method, path, []byte(w.body))
	}
}

func TestEveryRouteThatWritesIsInTheFaultTests(t *testing.T) {
	spec, err := apitest.Spec()
	require.NoError(t, err)
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			route := regexp.MustCompile(
				"^" + method + " " + regexp.MustCompile(`{\w+}`).ReplaceAllString(path, "[^/]+") + `(\?|$)`)
			isListed := slices.ContainsFunc(everyWrite, func(w write) bool { return route.MatchString(w.route) })
			assert.True(t, isListed || method == http.MethodGet, "add %s %s to everyWrite", method, path)
		}
	}
}
