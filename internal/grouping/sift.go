package grouping

import (
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/internal/grouping/tally"
)

// Sift adds to a sieve what reports are searched by: part of the message, or the whole
// of the version, route, scope or error name.
func Sift(sieve *tally.Sieve, message []byte, values ...[]byte) {
	sieve.AddText(message)
	for _, value := range values {
		sieve.AddValue(value)
	}
}

// BitsOf returns a sieve as a parameter of a query.
func BitsOf(sieve *tally.Sieve) pgtype.Bits {
	return pgtype.Bits{Bytes: sieve[:], Len: tally.SieveBits, Valid: true}
}
