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
	// A caller has perCaller large bodies in hand at once; more wait apart, so
	// that they are in nobody else's way.
	perCaller = 4
	// arrivingBytes is for large bodies as they come in, at their senders' pace.
	arrivingBytes = 32 << 20
	// workedOn bodies, which have arrived whole, are unpacked and decoded at once.
	workedOn = 8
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
		working:  semaphore.NewWeighted(workedOn),
	}
}

// stay is what one request holds of the room.
type stay struct {
	room   *room
	caller ingest.Caller

	share    *share
	deadline time.Time
	releases []func()
}

// toArrive waits until there is room for a body of that size to come in.
func (s *stay) toArrive(ctx context.Context, size int) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	s.room.waitingToArrive.Add(1)
	defer s.room.waitingToArrive.Add(-1)
	return s.acquire(ctx, s.room.arriving, int64(size))
}

// toWork waits until a large body may be unpacked and decoded.
func (s *stay) toWork(ctx context.Context) error {
	if err := s.enter(ctx); err != nil {
		return err
	}
	return s.acquire(ctx, s.room.working, 1)
}

func (s *stay) enter(ctx context.Context) error {
	if s.share != nil {
		return nil
	}
	s.room.mu.Lock()
	if s.share = s.room.callers[s.caller]; s.share == nil {
		s.share = &share{Weighted: semaphore.NewWeighted(perCaller)}
		s.room.callers[s.caller] = s.share
	}
	s.share.requests++
	s.room.mu.Unlock()

	s.deadline = time.Now().Add(maxWait)
	return s.acquire(ctx, s.share.Weighted, 1)
}

func (s *stay) acquire(ctx context.Context, from *semaphore.Weighted, n int64) error {
	// A body that was slow to arrive is past the deadline, and has not waited.
	if !from.TryAcquire(n) {
		ctx, cancel := context.WithDeadline(ctx, s.deadline)
		defer cancel()
		if from.Acquire(ctx, n) != nil {
			return errNoRoom
		}
	}
	s.releases = append(s.releases, func() { from.Release(n) })
	return nil
}

// leave gives back all that s holds. It may be called again.
func (s *stay) leave() {
	if s.share == nil {
		return
	}
	for _, release := range s.releases {
		release()
	}
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	if s.share.requests--; s.share.requests == 0 {
		delete(s.room.callers, s.caller)
	}
	s.share, s.releases = nil, nil
}
