package figures

import (
	"math/bits"
	"slices"
	"sync"
)

// A scan looks up a group and adds a user for each of millions of reports. Both go
// by small positive numbers, so these two types index where a map would hash.

// A numberTable maps numbers to values.
type numberTable[T any] []*T

func (t numberTable[T]) get(n int32) *T {
	if int(n) >= len(t) {
		return nil
	}
	return t[n]
}

func (t *numberTable[T]) put(n int32, value *T) {
	*t = grown(*t, int(n)+1)
	(*t)[n] = value
}

// grown returns s with at least size elements.
func grown[T any](s []T, size int) []T {
	if len(s) >= size {
		return s
	}
	return append(s, make([]T, size-len(s))...)
}

// A numberSet holds its numbers in a list, which may repeat them, until a bitmap is the smaller.
// It then still gathers a few at a time, since with thousands of sets the bitmaps are in no
// cache, and the processor can wait for many such writes at once.
type numberSet struct {
	list    []int32
	highest int32
	bitmap  []uint64
}

func (s *numberSet) add(n int32) {
	const gathered = 64
	s.list, s.highest = append(s.list, n), max(s.highest, n)
	if len(s.list) < gathered || s.bitmap == nil && len(s.list) <= int(s.highest/32) {
		return
	}
	s.bitmap = grown(s.bitmap, int(s.highest/64)+1)
	for _, n := range s.list {
		s.bitmap[n/64] |= 1 << (n % 64)
	}
	if s.list = s.list[:0]; cap(s.list) > 2*gathered {
		s.list = nil
	}
}

func (s *numberSet) has(n int32) bool { return slices.Contains(s.list, n) || isSet(s.bitmap, n) }

func isSet(bitmap []uint64, n int32) bool {
	return int(n/64) < len(bitmap) && bitmap[n/64]&(1<<(n%64)) != 0
}

// spareBitmaps holds bitmaps with no bit set, in which the numbers of a list are counted.
var spareBitmaps = sync.Pool{New: func() any { return new([]uint64) }}

func (s *numberSet) size() (size int64) {
	for _, word := range s.bitmap {
		size += int64(bits.OnesCount64(word))
	}
	spare := spareBitmaps.Get().(*[]uint64)
	defer spareBitmaps.Put(spare)
	*spare = grown(*spare, int(s.highest/64)+1)
	seen := *spare
	for _, n := range s.list {
		if !isSet(seen, n) && !isSet(s.bitmap, n) {
			seen[n/64] |= 1 << (n % 64)
			size++
		}
	}
	for _, n := range s.list {
		seen[n/64] = 0
	}
	return size
}
