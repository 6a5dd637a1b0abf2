package intake

import (
	"context"
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/share"
)

const (
	// callerBytes bounds the large bodies of one caller that are held at once. Any
	// more wait apart, so that one caller takes neither the whole budget nor every core.
	callerBytes = MaxBody + 1
	// receivingBytes bounds the large bodies that are coming in, at their senders' pace.
	receivingBytes = 16 << 20
	// decodingBytes bounds those that have arrived whole. Decoding one takes a few times its size.
	decodingBytes = 4 << 20
	// maxWait for the budget leaves time to read the body and to store it.
	maxWait = 5 * time.Second
)

// bodyBudget is the memory that large bodies share. A request takes its caller's
// share first, then receiving and then decoding, so no two wait for each other.
type bodyBudget struct {
	callers   *share.Table[callerKey]
	receiving *semaphore.Weighted
	decoding  *semaphore.Weighted

	// waitingToReceive counts the requests that a slow sender would hold up.
	waitingToReceive atomic.Int64
}

type callerKey struct {
	userID  string
	address netip.Addr
}

func newBodyBudget() *bodyBudget {
	return &bodyBudget{
		callers:   share.NewTable[callerKey](callerBytes),
		receiving: semaphore.NewWeighted(receivingBytes),
		decoding:  semaphore.NewWeighted(decodingBytes),
	}
}

// A reservation is the part of the body budget that one request holds.
type reservation struct {
	budget *bodyBudget
	caller callerKey

	// share is nil until the request has asked for some of the budget.
	share    *semaphore.Weighted
	deadline time.Time
	// These are the bytes held of the caller's share, and of the two shared parts.
	ofShare, receiving, decoding int64
}

func (b *bodyBudget) emptyReservation(caller ingest.Caller) reservation {
	return reservation{budget: b, caller: callerKey{caller.UserID, caller.Address}}
}

// reserveToReceive waits until a body of that size may come in.
func (r *reservation) reserveToReceive(ctx context.Context, size int) error {
	if err := r.reserveShare(ctx, size); err != nil {
		return err
	}
	r.budget.waitingToReceive.Add(1)
	defer r.budget.waitingToReceive.Add(-1)
	return r.acquire(ctx, r.budget.receiving, int64(size), &r.receiving)
}

// reserveToDecode waits until a body of at most that size may be decoded.
func (r *reservation) reserveToDecode(ctx context.Context, size int) error {
	if err := r.reserveShare(ctx, size); err != nil {
		return err
	}
	return r.acquire(ctx, r.budget.decoding, int64(size), &r.decoding)
}

// shrinkTo gives back what reserveToDecode took beyond the body's true size.
func (r *reservation) shrinkTo(size int) {
	decoding, ofShare := min(r.decoding, int64(size)), min(r.ofShare, max(r.receiving, int64(size)))
	r.budget.decoding.Release(r.decoding - decoding)
	r.share.Release(r.ofShare - ofShare)
	r.decoding, r.ofShare = decoding, ofShare
}

func (r *reservation) reserveShare(ctx context.Context, size int) error {
	if r.share != nil {
		return nil
	}
	r.share, _ = r.budget.callers.Join(r.caller)
	r.deadline = time.Now().Add(maxWait)
	return r.acquire(ctx, r.share, int64(size), &r.ofShare)
}

func (r *reservation) acquire(ctx context.Context, from *semaphore.Weighted, n int64, held *int64) error {
	// A body that was slow to arrive may be past the deadline without having waited.
	if !from.TryAcquire(n) {
		ctx, cancel := context.WithDeadline(ctx, r.deadline)
		defer cancel()
		if from.Acquire(ctx, n) != nil {
			return errBudgetSpent
		}
	}
	*held = n
	return nil
}

// release gives back all that r holds. It may be called again.
func (r *reservation) release() {
	if r.share == nil {
		return
	}
	r.budget.decoding.Release(r.decoding)
	r.budget.receiving.Release(r.receiving)
	r.share.Release(r.ofShare)
	r.budget.callers.Leave(r.caller)
	*r = reservation{budget: r.budget, caller: r.caller}
}
