package api

import (
	"net/http"
	"strings"

	"wptally/api/problem"
)

// siteTagPrefix begins the query of a page's call through the relay. A copy of a site's files has a relay that leads
// here too, and its guests would otherwise vote and take serials on the live site.
const siteTagPrefix = "site_tag="

var errPageOfACopy = problem.New(http.StatusForbidden, "wrong_site",
	"The page is from a staging copy, which needs a wptally of its own, or was cached before the site moved.")

// siteTag is the one that the plugin makes in Relay::apiForPages.
func siteTag(siteName string) string { return sha256Hex(siteName)[:8] }

// guardSiteTag refuses a call that has another site's tag.
func (s *Server) guardSiteTag(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rest, isTagged := strings.CutPrefix(r.URL.RawQuery, siteTagPrefix); isTagged {
			site, err := s.DB.Site(r.Context())
			if tag, _, _ := strings.Cut(rest, "&"); err == nil && tag != siteTag(site.Name) {
				err = errPageOfACopy
			}
			if err != nil {
				problem.Write(w, s.DB.Log, err)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
