package client

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// probeInterval is how often one held report is tried during an outage.
	probeInterval = 10 * time.Second
	// maxHold is how long after its first failure a report is given up.
	maxHold = time.Hour
)

// outcome is what became of one turn at sending a report.
type outcome int

const (
	stored outcome = iota
	// lost means that the report was refused or dropped, and is not tried again.
	lost
	// postponed means that it failed in a way that a later attempt may get past.
	postponed
	// limited means that it was over the user's limit.
	limited
)

// queue sends reports one at a time, from a goroutine that runs only while there are
// any to send. It holds those that fail during an outage, tries one of them now and
// then, and sends the rest as soon as any report is stored.
//
// The user's limit drops the reports of a flood. What has piled up in an outage is no
// flood, so such a backlog waits for the limit and goes out at the pace that it allows.
type queue struct {
	size    int
	deliver func(context.Context, *queuedReport) outcome
	dropped atomic.Int64

	mu sync.Mutex
	// waiting starts with the report that is being sent.
	waiting []*queuedReport
	held    []*queuedReport
	// probe, if set, will move the first held report back to waiting.
	probe      *time.Timer
	quietUntil time.Time
	// backlog is true from a failed attempt until the queue is empty.
	backlog bool
	closed  bool
	// abandon cancels the running goroutine's work.
	abandon context.CancelFunc
}

type queuedReport struct {
	report Report
	// body is set at the first attempt, so that the hook runs once and all attempts carry one id.
	body []byte
	// firstFailure is zero until the report has been held.
	firstFailure time.Time
	// retryAfter is the wait that its last answer asked for.
	retryAfter time.Duration
	// tried is closed when its present turn in waiting is over.
	tried chan struct{}
}

func (r *queuedReport) outageWait() time.Duration { return max(r.retryAfter, probeInterval) }

func newQueue(size int, deliver func(context.Context, *queuedReport) outcome) *queue {
	return &queue{size: size, deliver: deliver, abandon: func() {}}
}

// add takes a report to send, or counts it as dropped and returns false.
func (q *queue) add(report Report) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.refuses() {
		return false
	}
	q.schedule(&queuedReport{report: report.snapshot()})
	return true
}

// addBuilt is add for a report that is costly to build, and builds it only if there is room.
func (q *queue) addBuilt(build func() Report) {
	defer suppress()
	q.mu.Lock()
	refused := q.refuses()
	q.mu.Unlock()
	if !refused {
		q.add(build())
	}
}

// addFailed is add for a report that has just failed, and so is held.
func (q *queue) addFailed(failed *queuedReport) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return !q.refuses() && q.hold(failed, failed.outageWait())
}

// release sends the held reports now.
func (q *queue) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.releaseFirst(len(q.held))
}

// noteFailure makes a backlog of the reports in the queue.
func (q *queue) noteFailure() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.backlog = q.length() > 0
}

func (q *queue) quietFor(wait time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.quietUntil = time.Now().Add(wait)
}

func (q *queue) flush(ctx context.Context) error {
	q.mu.Lock()
	q.releaseFirst(len(q.held))
	if len(q.waiting) == 0 {
		q.mu.Unlock()
		return nil
	}
	lastTried := q.waiting[len(q.waiting)-1].tried
	q.mu.Unlock()
	select {
	case <-lastTried:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q *queue) close(ctx context.Context) error {
	q.mu.Lock()
	q.closed = true
	q.releaseFirst(len(q.held))
	defer q.abandon()
	q.mu.Unlock()
	return q.flush(ctx)
}

// drain sends the waiting reports until there are none.
func (q *queue) drain(ctx context.Context) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 {
		next, result := q.waiting[0], limited
		if ctx.Err() == nil && !q.isQuiet() {
			q.mu.Unlock()
			result = q.deliver(ctx, next)
			q.mu.Lock()
		}
		if !q.keeps(next, result) {
			q.dropped.Add(1)
		}
		q.waiting = slices.Delete(q.waiting, 0, 1)
		q.backlog = q.backlog && q.length() > 0
		close(next.tried)
	}
}

// The methods below need mu to be held.

func (q *queue) length() int { return len(q.waiting) + len(q.held) }

// keeps holds a report that is to be tried again. It returns false if the report is lost.
func (q *queue) keeps(report *queuedReport, result outcome) bool {
	switch result {
	case postponed:
		return q.hold(report, report.outageWait())
	case limited:
		return q.backlog && q.hold(report, max(time.Until(q.quietUntil), time.Second))
	default:
		return result == stored
	}
}

// refuses reports whether there is no place for a new report, and then counts it as dropped.
func (q *queue) refuses() bool {
	refused := q.closed || q.length() >= q.size || q.isQuiet() && !q.backlog
	if refused {
		q.dropped.Add(1)
	}
	return refused
}

func (q *queue) isQuiet() bool { return time.Until(q.quietUntil) > 0 }

// schedule puts a report at the end of waiting, and starts the goroutine if none runs.
func (q *queue) schedule(report *queuedReport) {
	report.tried = make(chan struct{})
	q.waiting = append(q.waiting, report)
	if len(q.waiting) == 1 {
		ctx, cancel := context.WithCancel(context.Background())
		q.abandon = cancel
		go func() {
			defer cancel()
			q.drain(ctx)
		}()
	}
}

// hold keeps a report until after a wait, and returns false if it has to be given up.
func (q *queue) hold(report *queuedReport, wait time.Duration) bool {
	if report.firstFailure.IsZero() {
		report.firstFailure = time.Now()
	}
	if q.closed || time.Since(report.firstFailure) >= maxHold {
		return false
	}
	q.held, q.backlog = append(q.held, report), true
	q.probeAfter(min(wait, maxHold))
	return true
}

// probeAfter has the first held report tried after a wait, unless that is arranged already.
func (q *queue) probeAfter(wait time.Duration) {
	if q.probe == nil {
		q.probe = time.AfterFunc(wait, func() {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.releaseFirst(min(len(q.held), 1))
		})
	}
}

// releaseFirst moves the first n held reports to waiting.
func (q *queue) releaseFirst(n int) {
	for _, report := range q.held[:n] {
		q.schedule(report)
	}
	q.held = slices.Delete(q.held, 0, n)
	if q.probe != nil {
		q.probe.Stop()
		q.probe = nil
	}
	if len(q.held) > 0 {
		q.probeAfter(probeInterval)
	}
}
