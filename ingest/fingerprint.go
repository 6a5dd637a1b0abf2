package ingest

import "strings"

// The stored size of a fingerprint.
const (
	MaxFingerprintParts     = 20
	MaxFingerprintPartChars = 200
)

// Fingerprint is the app's own choice of a group for a report.
type Fingerprint []string

func (c *Cleaner) cleanFingerprint(sent Fingerprint) Fingerprint {
	var parts []string
	for _, part := range sent {
		if c.trim {
			part = strings.TrimSpace(part)
		}
		if !IsBlank(part) {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return nil
	}
	return c.scrubber.CleanFingerprint(parts, MaxFingerprintParts, MaxFingerprintPartChars, c.reporter)
}
