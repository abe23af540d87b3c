package e2e

import (
	"crypto/rand"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"wptally/e2e/site"
)

// adminScreens is each of Tally's screens by name, given a counter "thanks" and the post that WordPress starts with.
var adminScreens = map[string]string{
	"overview":      "wptally",
	"ledger":        "wptally-points",
	"member":        "wptally-points&member=admin",
	"adjust":        "wptally-points&view=adjust",
	"rules":         "wptally-points&view=rules",
	"polls":         "wptally-polls",
	"poll-new":      "wptally-polls&view=edit",
	"poll-edit":     "wptally-polls&view=edit&poll=difficulty",
	"poll-results":  "wptally-polls&view=results&poll=difficulty",
	"counters":      "wptally-counters",
	"counter-new":   "wptally-counters&view=edit",
	"counter-edit":  "wptally-counters&view=edit&counter=thanks",
	"counter-mode":  "wptally-counters&view=mode&counter=thanks",
	"counter-raise": "wptally-counters&view=raise&counter=thanks",
	"counter-find":  "wptally-counters&view=find&counter=thanks&number=1",
	"views":         "wptally-views",
	"views-post":    "wptally-views&view=post&id=1",
}

func adminPath(screen string) string { return "/wp-admin/admin.php?page=" + adminScreens[screen] }

// adminOwner is the site's owner, using wp-admin without a browser.
type adminOwner struct {
	*testSite
	client *site.Client
}

func (s *testSite) adminOwner() adminOwner { return adminOwner{s, s.login(s.Admin)} }

// open returns a page's HTML.
func (o adminOwner) open(path string) string {
	o.t.Helper()
	return o.get(o.client, path).Body
}

// form opens a screen and returns its hidden fields, with these names and values on top.
func (o adminOwner) form(screen string, typed ...string) url.Values {
	o.t.Helper()
	return adminFields(o.open(adminPath(screen)), typed...)
}

func adminFields(page string, typed ...string) url.Values {
	fields, given := url.Values{}, url.Values{}
	for _, match := range regexp.MustCompile(`<input type="hidden" name="([^"]+)" value="([^"]*)">`).FindAllStringSubmatch(page, -1) {
		fields.Set(match[1], html.UnescapeString(match[2]))
	}
	for i := 0; i < len(typed); i += 2 {
		given.Add(typed[i], typed[i+1])
	}
	maps.Copy(fields, given)
	return fields
}

// save posts a form that must be accepted, and returns the message on the page that follows.
func (o adminOwner) save(screen string, fields url.Values) string {
	o.t.Helper()
	reply, err := o.client.Do(http.MethodPost, adminPath(screen), fields)
	require.NoError(o.t, err)
	require.Equal(o.t, http.StatusSeeOther, reply.Status, adminNotice(reply.Body, "error"))
	return adminNotice(o.open(strings.TrimPrefix(reply.Header.Get("Location"), o.URL)), "success")
}

// refused posts a form that must be refused for this reason, and returns the page.
func (o adminOwner) refused(screen string, fields url.Values, why string) string {
	o.t.Helper()
	page := o.do(o.client, http.MethodPost, adminPath(screen), fields, http.StatusOK).Body
	require.Contains(o.t, adminNotice(page, "error"), why)
	return page
}

// adminNotice is the text of a page's notices of one type.
func adminNotice(page, kind string) string {
	return strings.Join(adminTexts(page, `<div class="notice notice-`+kind+`(?: inline)?">(.*?)</div>`), "\n")
}

// adminTexts is the text, without tags, of the group in each match of pattern.
func adminTexts(page, pattern string) (texts []string) {
	tags := regexp.MustCompile(`<[^>]*>`)
	for _, match := range regexp.MustCompile(`(?s)`+pattern).FindAllStringSubmatch(page, -1) {
		texts = append(texts, html.UnescapeString(tags.ReplaceAllString(match[1], "")))
	}
	return texts
}

func (s *testSite) adminPut(path string, body string) {
	s.t.Helper()
	reply, err := s.asAdmin().Do(http.MethodPut, "/tally/v1/admin/"+path, []byte(body))
	require.NoError(s.t, err)
	require.Less(s.t, reply.Status, 300, "%s", reply)
}

func (s *testSite) adminGet(path string) string {
	s.t.Helper()
	return s.get(s.asAdmin(), "/tally/v1/admin/"+path).Body
}

func (s *testSite) adminAdjust(member site.Member, delta int, reason string) {
	s.t.Helper()
	s.do(s.asAdmin().With("Idempotency-Key", rand.Text()), http.MethodPost, fmt.Sprintf("/tally/v1/admin/users/%d/adjustments", member.ID),
		map[string]any{"delta": delta, "reason": reason}, http.StatusCreated)
}

func (s *testSite) adminVote(member site.Member, post int64, poll, option string) {
	s.t.Helper()
	s.do(s.as(member), http.MethodPut, fmt.Sprintf("/tally/v1/posts/%d/polls/%s/vote", post, poll), map[string]string{"option": option}, http.StatusOK)
}

// adminIssue takes a number from the counter "thanks", and returns it as printed.
func (s *testSite) adminIssue(visitor *site.Client) string {
	s.t.Helper()
	reply := s.do(visitor.With("Idempotency-Key", rand.Text()), http.MethodPost, "/tally/v1/counters/thanks/issues", nil, http.StatusCreated)
	return decode[struct{ Formatted string }](s.t, reply).Formatted
}

// adminUseEverything gives a member points, a vote, a view, a like and a live serial number.
func (s *testSite) adminUseEverything(member site.Member) {
	s.t.Helper()
	s.adminPut("counters/thanks", `{"mode":"live"}`)
	s.adminAdjust(member, 7, "A prize for <Li> & co")
	s.adminVote(member, 1, "difficulty", "hard")
	s.do(s.as(member), http.MethodPost, "/tally/v1/posts/1/views", nil, http.StatusOK)
	s.do(s.as(member), http.MethodPut, "/tally/v1/posts/1/reaction", map[string]string{"reaction": "like"}, http.StatusOK)
	require.Equal(s.t, "000001", s.adminIssue(s.as(member)))
}
