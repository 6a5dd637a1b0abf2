package scrub

import (
	"hash/fnv"
	"strings"
)

// CleanFingerprint cleans each of the first maxParts parts of a fingerprint as a Message.
//
// Different fingerprints could then become equal, as two hashes that are both [token]
// would. So one that was changed gets a last part such as "~kqz": three letters of a
// hash of the original, which are enough to keep groups apart and far too few to give
// the original back.
func (s *Scrubber) CleanFingerprint(parts []string, maxParts, maxChars int, known *Known) (cleaned []string) {
	changed := len(parts) > maxParts
	for _, part := range parts[:min(len(parts), maxParts)] {
		scrubbed := s.CleanKnown(Message, part, maxChars, known)
		cleaned, changed = append(cleaned, scrubbed), changed || scrubbed != part
	}
	if !changed {
		return cleaned
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(parts, "\x00"))) // It never fails.
	mark := []byte("~")
	for sum := hash.Sum64(); len(mark) < len("~abc"); sum /= 26 {
		mark = append(mark, 'a'+byte(sum%26))
	}
	return append(cleaned[:min(len(cleaned), maxParts-1)], string(mark))
}
