package stack

import "github.com/cespare/xxhash/v2"

// Signature is a cheap hash of all that Fingerprint depends on, so reports with
// equal signatures are one bug. It is the same in every process, and never 0.
func Signature(t Trace) int64 {
	var buffer [maxSkeleton]byte
	var digest xxhash.Digest
	digest.Reset()
	for _, part := range [...]string{t.Scope, t.ErrorName, t.AppVersion, ownFrames(t.Stack), ownFrames(t.ComponentStack)} {
		_, _ = digest.WriteString(part)
		_, _ = digest.WriteString("\x00")
	}
	return nonZero(digest.Sum64()<<32 | xxhash.Sum64(skeleton(buffer[:0], t))>>32)
}

// Site is the half of a signature that does not depend on the message. A flood of
// unique messages from one place has one Site.
func Site(signature int64) int32 { return int32(signature >> 32) }

func nonZero(sum uint64) int64 { return int64(sum | 1) }

// hash is a stable hash of some strings.
func hash(parts ...string) uint64 {
	digest := xxhash.New()
	for _, part := range parts {
		_, _ = digest.WriteString(part)
		_, _ = digest.WriteString("\x00")
	}
	return digest.Sum64()
}
