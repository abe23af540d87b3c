package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"io"
	"net/netip"
	"sync"

	"wptally/wpdb/wp"
)

// Guests tells guests apart by their addresses. It is safe for concurrent use.
type Guests struct {
	// Keying an HMAC costs more than using it.
	macs sync.Pool
}

// Guests returns the guests as this key knows them.
func (k VisitorKey) Guests() *Guests {
	return &Guests{sync.Pool{New: func() any { return hmac.New(sha256.New, k) }}}
}

// At returns the visitor at an address. An IPv6 host may use any address of its /64, so that is what counts.
func (g *Guests) At(address netip.Addr) wp.Visitor {
	network := address.As16()
	if !address.Unmap().Is4() {
		clear(network[8:])
	}
	mac := g.macs.Get().(hash.Hash)
	defer g.macs.Put(mac)
	mac.Reset()
	mac.Write(network[:])
	return wp.Visitor{Hash: [16]byte(mac.Sum(nil))}
}

// Hash returns a keyed hash of some texts, none of which may hold a line break. purpose keeps one use from another,
// and from the hashes of addresses.
func (g *Guests) Hash(purpose string, texts ...string) [16]byte {
	mac := g.macs.Get().(hash.Hash)
	defer g.macs.Put(mac)
	mac.Reset()
	_, _ = io.WriteString(mac, "longer than an address: "+purpose) // A hash takes every write.
	for _, text := range texts {
		_, _ = io.WriteString(mac, "\n"+text)
	}
	return [16]byte(mac.Sum(nil))
}
