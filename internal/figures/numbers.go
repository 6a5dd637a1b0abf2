package figures

import (
	"math/bits"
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

// A numberSet starts as a list, which may repeat its numbers, and becomes a bitmap
// as soon as that is the smaller.
type numberSet struct {
	list    []int32
	highest int32
	bitmap  []uint64
}

func (s *numberSet) add(n int32) {
	if s.bitmap != nil {
		s.bitmap = grown(s.bitmap, int(n/64)+1)
		s.bitmap[n/64] |= 1 << (n % 64)
		return
	}
	s.list, s.highest = append(s.list, n), max(s.highest, n)
	if len(s.list) > 16 && len(s.list) > int(s.highest/32) {
		list := s.list
		s.list, s.bitmap = nil, make([]uint64, s.highest/64+1)
		for _, n := range list {
			s.add(n)
		}
	}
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
		if bit := uint64(1) << (n % 64); seen[n/64]&bit == 0 {
			seen[n/64] |= bit
			size++
		}
	}
	for _, n := range s.list {
		seen[n/64] = 0
	}
	return size
}
