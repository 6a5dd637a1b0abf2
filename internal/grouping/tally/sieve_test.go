package tally

import (
	"slices"
	"testing"
)

// Sieves are stored, so other bits for the same text would hide reports from a search.
func TestSieveBitsNeverChange(t *testing.T) {
	var s Sieve
	s.AddText([]byte("Größe"))
	s.AddValue([]byte("/cart"))
	var bits []int
	for bit := range SieveBits {
		if s[bit/8]&(1<<(bit%8)) != 0 {
			bits = append(bits, bit)
		}
	}
	if want := []int{1589, 1879, 2325, 2823, 3170, 3177}; !slices.Equal(bits, want) {
		t.Errorf("bits %#v, want %v", bits, want)
	}
}
