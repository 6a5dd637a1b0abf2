package scrub

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

const (
	knownSlots = 1024
	maxKnown   = 4096 // bytes
)

// known holds texts of one field that came lately and had nothing to remove: a crash
// that many users meet is the same text each time. No text with a secret gets in.
type known struct {
	seed  maphash.Seed
	slots [knownSlots]knownSlot
}

type knownSlot struct {
	text atomic.Pointer[string]
	// lastHash admits a text the second time that it comes, so that one-offs are not copied.
	lastHash atomic.Uint64
}

// orScrub returns text if it is known, and otherwise what scrub makes of it.
func (k *known) orScrub(text string, scrub func() string) string {
	if k == nil || len(text) > maxKnown {
		return scrub()
	}
	hash := maphash.String(k.seed, text)
	slot := &k.slots[hash%knownSlots]
	if held := slot.text.Load(); held != nil && *held == text {
		return text
	}
	cleaned := scrub()
	if cleaned == text && slot.lastHash.Swap(hash) == hash {
		slot.text.Store(new(strings.Clone(text)))
	}
	return cleaned
}
