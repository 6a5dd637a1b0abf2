package scrub

import (
	"crypto/sha256"
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

const (
	knownSlots = 1024
	maxKnown   = 4096 // bytes
	maxSpans   = 64
)

// known holds what became of the texts of one field that came lately: a crash that
// many users meet is the same text each time.
type known struct {
	seed  maphash.Seed
	slots [knownSlots]knownSlot
}

type knownSlot struct {
	held atomic.Pointer[outcome]
	// lastHash admits a text the second time that it comes, so that one-offs are not copied.
	lastHash atomic.Uint64
}

// outcome is what one round of scrubbing makes of a text. Of a text that had
// something to remove, it keeps only a digest.
type outcome struct {
	hash    uint64
	digest  [sha256.Size]byte
	changed bool
	cleaned string
	spans   []span
}

func (o *outcome) isOf(text string) bool {
	if o.changed {
		return o.digest == digest(text)
	}
	return o.cleaned == text
}

func digest(text string) [sha256.Size]byte {
	return sha256.Sum256(unsafe.Slice(unsafe.StringData(text), len(text)))
}

// scrubOrRecall is s.scrub of a whole text.
func (k *known) scrubOrRecall(s *scanner, text string) string {
	if k == nil || len(text) > maxKnown {
		return s.scrub(text, false)
	}
	hash := maphash.String(k.seed, text)
	slot := &k.slots[hash%knownSlots]
	if held := slot.held.Load(); held != nil && held.hash == hash && held.isOf(text) {
		s.spans = append(s.spans[:0], held.spans...)
		return held.cleaned
	}
	cleaned := s.scrub(text, false)
	if slot.lastHash.Swap(hash) == hash && len(s.spans) <= maxSpans {
		spans := slices.Clone(s.spans)
		// A removal may have bared something more, which must not be kept.
		if cleaned == text || s.scrub(cleaned, false) == cleaned {
			slot.held.Store(&outcome{hash, digest(text), cleaned != text, strings.Clone(cleaned), spans})
		}
		s.spans = append(s.spans[:0], spans...)
	}
	return cleaned
}
