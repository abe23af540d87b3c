package wp

import (
	"encoding/binary"
	"time"
)

const (
	// GuestMemory is how long a guest's reaction to a post or a comment is their own. By then the address is likely to
	// be someone else's.
	GuestMemory = 365 * 24 * time.Hour
	// GuestKeyBytes tells a guest's Visitor.Key from a member's.
	GuestKeyBytes = len(Visitor{}.Hash)
)

// Visitor is whoever counts once: a member, or a guest known only by a keyed hash of their address.
type Visitor struct {
	UserID int64    // 0 for a guest
	Hash   [16]byte // zero for a member
}

// Key identifies the visitor in a VARBINARY(16) column: 8 bytes for a member, 16 for a guest.
func (v Visitor) Key() []byte {
	if v.UserID != 0 {
		return binary.BigEndian.AppendUint64(nil, uint64(v.UserID))
	}
	return v.Hash[:]
}
