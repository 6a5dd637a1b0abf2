package client

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// queue sends reports one at a time, from a goroutine that runs only while
// there are any.
type queue struct {
	size    int
	deliver func(context.Context, *Report) (stored bool)
	dropped atomic.Int64

	mu sync.Mutex
	// waiting starts with the report that is being sent.
	waiting    []queued
	quietUntil time.Time
	closed     bool
	// abandon cancels the running goroutine's work.
	abandon context.CancelFunc
}

type queued struct {
	report  *Report
	settled chan struct{}
}

func newQueue(size int, deliver func(context.Context, *Report) bool) *queue {
	return &queue{size: size, deliver: deliver, abandon: func() {}}
}

func (q *queue) add(report *Report) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.refuses() {
		return false
	}
	q.waiting = append(q.waiting, queued{report, make(chan struct{})})
	if len(q.waiting) == 1 {
		ctx, cancel := context.WithCancel(context.Background())
		q.abandon = cancel
		go func() {
			defer cancel()
			q.drain(ctx)
		}()
	}
	return true
}

// addBuilt is add for a report that is costly to build, and builds it only if it is wanted.
func (q *queue) addBuilt(build func() Report) {
	defer suppress()
	q.mu.Lock()
	refused := q.refuses()
	q.mu.Unlock()
	if !refused {
		report := build()
		report.stamp()
		q.add(&report)
	}
}

// refuses counts a report that there is no place for. The caller holds mu.
func (q *queue) refuses() bool {
	refused := q.closed || len(q.waiting) >= q.size || q.isQuiet()
	if refused {
		q.dropped.Add(1)
	}
	return refused
}

func (q *queue) isQuiet() bool { return time.Until(q.quietUntil) > 0 }

func (q *queue) drain(ctx context.Context) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 {
		next, wanted := q.waiting[0], ctx.Err() == nil && !q.isQuiet()
		q.mu.Unlock()
		if !wanted || !q.deliver(ctx, next.report) {
			q.dropped.Add(1)
		}
		q.mu.Lock()
		q.waiting[0] = queued{}
		q.waiting = q.waiting[1:]
		close(next.settled)
	}
}

func (q *queue) quietFor(wait time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.quietUntil = time.Now().Add(wait)
}

func (q *queue) flush(ctx context.Context) error {
	q.mu.Lock()
	if len(q.waiting) == 0 {
		q.mu.Unlock()
		return nil
	}
	last := q.waiting[len(q.waiting)-1]
	q.mu.Unlock()
	select {
	case <-last.settled:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *queue) close(ctx context.Context) error {
	q.mu.Lock()
	q.closed = true
	defer q.abandon()
	q.mu.Unlock()
	return q.flush(ctx)
}
