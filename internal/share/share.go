// Package share gives each caller an equal share of something that is scarce, so
// that one caller cannot take all of it.
package share

import (
	"sync"

	"golang.org/x/sync/semaphore"
)

// Table holds the shares of the callers who have requests under way. It is safe for concurrent use.
type Table[Caller comparable] struct {
	size int64

	mu     sync.Mutex
	shares map[Caller]*share
}

type share struct {
	*semaphore.Weighted
	requests int
}

// NewTable returns a Table whose shares have that size.
func NewTable[Caller comparable](size int64) *Table[Caller] {
	return &Table[Caller]{size: size, shares: map[Caller]*share{}}
}

// Join returns the caller's share, and how many of their requests now use it. Call Leave afterwards.
func (t *Table[Caller]) Join(caller Caller) (_ *semaphore.Weighted, requests int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.shares[caller]
	if s == nil {
		s = &share{Weighted: semaphore.NewWeighted(t.size)}
		t.shares[caller] = s
	}
	s.requests++
	return s.Weighted, s.requests
}

// Leave ends a request that has called Join, and has released what it acquired.
func (t *Table[Caller]) Leave(caller Caller) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.shares[caller].requests--; t.shares[caller].requests == 0 {
		delete(t.shares, caller)
	}
}
