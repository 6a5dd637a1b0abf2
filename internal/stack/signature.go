package stack

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Signature is a cheap hash of a report without its changing values, so reports
// with equal signatures are one bug. It is the same in every process, and never 0.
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

func nonZero(n uint64) int64 { return int64(n | 1) }

// hash is a stable hash of some strings. It is 0 only if they are all empty.
func hash(parts ...string) uint32 {
	joined := strings.Join(parts, "\x00")
	if len(joined) < len(parts) {
		return 0
	}
	return uint32(xxhash.Sum64String(joined)) | 1
}

// sum is a stable hash of data, and never 0.
func sum(data []byte) int64 { return nonZero(xxhash.Sum64(data)) }
