package ingest

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	maxFingerprintParts     = 20
	maxFingerprintPartChars = 200
)

// Fingerprint is the app's own choice of a group for a report.
type Fingerprint []string

// cleanFingerprint scrubs each part as a message. Different fingerprints could then
// become equal, as two hashes that are both [token] would. So one that was changed
// gets a last part such as "~kqz": three letters of a hash of the original, which
// are enough to keep groups apart and far too few to give the original back.
func (c *Cleaner) cleanFingerprint(sent Fingerprint) (cleaned Fingerprint) {
	sent = slices.DeleteFunc(slices.Clone(sent), IsBlank)
	changed := len(sent) > maxFingerprintParts
	for _, part := range sent[:min(len(sent), maxFingerprintParts)] {
		scrubbed := c.clean(scrub.Message, part, maxFingerprintPartChars)
		cleaned, changed = append(cleaned, scrubbed), changed || strings.TrimSpace(scrubbed) != strings.TrimSpace(part)
	}
	if !changed {
		return cleaned
	}
	mark := []byte("~")
	for hash := xxhash.Sum64String(strings.Join(sent, "\x00")); len(mark) < len("~abc"); hash /= 26 {
		mark = append(mark, 'a'+byte(hash%26))
	}
	return append(cleaned[:min(len(cleaned), maxFingerprintParts-1)], string(mark))
}
