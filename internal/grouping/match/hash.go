package match

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// hash is a stable hash of some strings. It is 0, which stands for unknown, only if they are all empty.
func hash(parts ...string) uint32 {
	joined := strings.Join(parts, "\x00")
	if len(joined) < len(parts) {
		return 0
	}
	return uint32(xxhash.Sum64String(joined)) | 1
}

// hash64 is a stable hash of data, and never 0.
func hash64(data []byte) int64 { return int64(xxhash.Sum64(data) | 1) }

// agree reports whether two hashes are both known, and equal.
func agree[T uint8 | uint16 | uint32](a, b T) bool { return a != 0 && a == b }

// differ reports whether two hashes are both known, and not equal.
func differ[T uint8 | uint16 | uint32](a, b T) bool { return a != 0 && b != 0 && a != b }

// pointsIf is one term of a score.
func pointsIf(condition bool, points int) int {
	if condition {
		return points
	}
	return 0
}
