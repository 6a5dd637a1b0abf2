package intake

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/ingest"
)

const (
	// callerBytes of one caller's large bodies are in hand at once. More wait
	// apart, so that they take neither others' room nor every core.
	callerBytes = MaxBody + 1
	// arrivingBytes is for large bodies as they come in, at their senders' pace.
	arrivingBytes = 16 << 20
	// workingBytes is for those that have arrived whole. Decoding one takes a few
	// times its size.
	workingBytes = 4 << 20
	// maxWait for room leaves time to read the body and to store it.
	maxWait = 5 * time.Second
)

// room is the memory that large bodies share. It is taken in the order of its
// fields, so no two requests wait for each other.
type room struct {
	mu       sync.Mutex
	callers  map[ingest.Caller]*share
	arriving *semaphore.Weighted
	working  *semaphore.Weighted

	// waitingToArrive counts the requests that a slow sender would hold up.
	waitingToArrive atomic.Int64
}

type share struct {
	*semaphore.Weighted
	requests int
}

func newRoom() *room {
	return &room{
		callers:  map[ingest.Caller]*share{},
		arriving: semaphore.NewWeighted(arrivingBytes),
		working:  semaphore.NewWeighted(workingBytes),
	}
}

// stay is what one request holds of the room.
type stay struct {
	room   *room
	caller ingest.Caller

	share                  *share
	deadline               time.Time
	own, arriving, working int64
}

// toArrive waits until there is room for a body of that size to come in.
func (s *stay) toArrive(ctx context.Context, size int) error {
	if err := s.enter(ctx, size); err != nil {
		return err
	}
	s.room.waitingToArrive.Add(1)
	defer s.room.waitingToArrive.Add(-1)
	return s.acquire(ctx, s.room.arriving, int64(size), &s.arriving)
}

// toWork waits until there is room to work on a body of at most that size.
func (s *stay) toWork(ctx context.Context, size int) error {
	if err := s.enter(ctx, size); err != nil {
		return err
	}
	return s.acquire(ctx, s.room.working, int64(size), &s.working)
}

// workOn gives back what toWork took beyond size.
func (s *stay) workOn(size int) {
	working, own := min(s.working, int64(size)), min(s.own, max(s.arriving, int64(size)))
	s.room.working.Release(s.working - working)
	s.share.Release(s.own - own)
	s.working, s.own = working, own
}

func (s *stay) enter(ctx context.Context, size int) error {
	if s.share != nil {
		return nil
	}
	s.room.mu.Lock()
	if s.share = s.room.callers[s.caller]; s.share == nil {
		s.share = &share{Weighted: semaphore.NewWeighted(callerBytes)}
		s.room.callers[s.caller] = s.share
	}
	s.share.requests++
	s.room.mu.Unlock()

	s.deadline = time.Now().Add(maxWait)
	return s.acquire(ctx, s.share.Weighted, int64(size), &s.own)
}

func (s *stay) acquire(ctx context.Context, from *semaphore.Weighted, n int64, held *int64) error {
	// A body that was slow to arrive is past the deadline, and has not waited.
	if !from.TryAcquire(n) {
		ctx, cancel := context.WithDeadline(ctx, s.deadline)
		defer cancel()
		if from.Acquire(ctx, n) != nil {
			return errNoRoom
		}
	}
	*held = n
	return nil
}

// leave gives back all that s holds. It may be called again.
func (s *stay) leave() {
	if s.share == nil {
		return
	}
	s.room.working.Release(s.working)
	s.room.arriving.Release(s.arriving)
	s.share.Release(s.own)
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	if s.share.requests--; s.share.requests == 0 {
		delete(s.room.callers, s.caller)
	}
	*s = stay{room: s.room, caller: s.caller}
}
