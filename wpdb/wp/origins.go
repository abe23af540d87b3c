package wp

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// AllowsOrigin reports whether pages of this origin may call the API.
func (s *Site) AllowsOrigin(origin string) bool {
	return origin != "" && (slices.Contains(s.ownOrigins, origin) || slices.Contains(s.AllowedOrigins, origin))
}

// originOf writes a web address as a browser's Origin header would, or returns "" if it is none.
func originOf(address string) string {
	parsed, err := url.Parse(strings.ToLower(strings.TrimSpace(address)))
	if err != nil || parsed.Hostname() == "" || strings.Contains(parsed.Host, "*") {
		return ""
	}
	defaultPort, isWeb := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	if !isWeb {
		return ""
	}
	host := strings.TrimSuffix(parsed.Host, defaultPort)
	if name := parsed.Hostname(); strings.ContainsFunc(name, func(c rune) bool { return c > unicode.MaxASCII }) {
		punycode, err := idna.Lookup.ToASCII(name)
		if err != nil || punycode == "" {
			return ""
		}
		host = strings.Replace(host, name, punycode, 1)
	}
	return parsed.Scheme + "://" + host
}
