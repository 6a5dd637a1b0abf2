package ingest

import (
	"crypto/sha256"
	"encoding/hex"
	"net/netip"

	"github.com/clienterrors/clienterrors/scrub"
)

// Caller is who sent a report: a user or, with no UserID, an address.
type Caller struct {
	UserID string
	// Address picks an anonymous caller's bucket. It is never stored.
	Address netip.Addr
	// Known holds the user's own name and phone, which are removed from their reports. It may be nil.
	Known *scrub.Known

	// NotOwner says that the caller delivers a report that may be another's. It is stored
	// with no user, and still takes one of the caller's tokens.
	NotOwner bool
	// EarlierUserID, if set, is the user under whom an earlier delivery of the report
	// may have been stored, with "" for none.
	EarlierUserID *string
}

// owner returns the user under whom the caller's reports are stored, or "".
func (c Caller) owner() string {
	if c.NotOwner {
		return ""
	}
	return c.UserID
}

// A user id holds no control character, so no user has a key with this prefix.
const (
	anonymousPrefix = "\x01"
	allAnonymous    = anonymousPrefix + "all"
)

// Key returns the key of the caller's token bucket. An IPv6 client is given
// a whole /64, so that is what counts as one. The key is a hash because it may
// go to Redis.
func (c Caller) Key() string {
	if c.UserID != "" {
		return c.UserID
	}
	address := c.Address.Unmap()
	network, _ := address.Prefix(min(64, address.BitLen()))
	sum := sha256.Sum256(network.Addr().AsSlice())
	return anonymousPrefix + hex.EncodeToString(sum[:8])
}
