package api

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/realclientip/realclientip-go/ranges"
)

// Proxies is the networks whose X-Forwarded-For header is believed.
type Proxies []netip.Prefix

var namedProxies = map[string][]string{
	"private":    {"127.0.0.0/8", "::1/128", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"},
	"cloudflare": ranges.Cloudflare,
}

// ParseProxies reads a comma-separated list of CIDRs, addresses, "private" and "cloudflare".
func ParseProxies(list string) (Proxies, error) {
	var proxies Proxies
	for _, item := range strings.Fields(strings.ToLower(strings.ReplaceAll(list, ",", " "))) {
		networks, named := namedProxies[item]
		if !named {
			networks = []string{item}
		}
		for _, network := range networks {
			prefix, err := netip.ParsePrefix(network)
			if address, ok := parseAddress(network); ok {
				prefix, err = address.Prefix(address.BitLen())
			}
			if err != nil {
				return nil, fmt.Errorf("trusted proxy %q is not an address, a CIDR such as 203.0.113.0/24, private or cloudflare", item)
			}
			proxies = append(proxies, prefix)
		}
	}
	return proxies, nil
}

func (p Proxies) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(p, func(network netip.Prefix) bool { return network.Contains(address) })
}

// client returns the address that a request came from, and whether a proxy told us so. It walks X-Forwarded-For from
// the right for as long as the hop it has reached is trusted. An entry that is no address ends the walk, because
// anything to its left may be forged.
func (p Proxies) client(r *http.Request) (address netip.Addr, forwarded bool) {
	address, _ = parseAddress(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header["X-Forwarded-For"], ","), ",")
	for _, hop := range slices.Backward(hops) {
		next, ok := parseAddress(strings.TrimSpace(hop))
		if !ok || !p.trusts(address) {
			break
		}
		address, forwarded = next, true
	}
	return address, forwarded
}

// parseAddress reads an address, with or without a port and brackets.
func parseAddress(text string) (netip.Addr, bool) {
	address, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone(""), address.IsValid()
}
