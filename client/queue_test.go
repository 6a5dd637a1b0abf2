package client_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clienterrors/clienterrors/client"
)

func TestAFullQueueDropsAndNeverBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{answers: []answer{hung}}
		c, start := f.client(t, client.WithQueueSize(3)), time.Now()
		for i := range 10 {
			if took := c.Enqueue(boom); took != (i < 3) {
				t.Errorf("Enqueue %d = %v", i, took)
			}
		}
		if time.Since(start) != 0 || c.Dropped() != 7 {
			t.Errorf("took %v and dropped %d", time.Since(start), c.Dropped())
		}
		last := f.sent(t, c, 4)[3]
		wantFields(t, last, map[string]any{"occurredAt": float64(start.UnixMilli())})
	})
}

func TestTheLimitQuietsTheQueueAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{answers: []answer{limited}}
		c := f.client(t)
		c.Enqueue(boom)
		c.Enqueue(boom)
		f.sent(t, c, 1)
		time.Sleep(time.Second)
		if c.Enqueue(boom) || c.Dropped() != 3 {
			t.Errorf("not quiet; dropped %d", c.Dropped())
		}
		if result, err := c.Report(t.Context(), boom); !result.Accepted {
			t.Errorf("Report gave %+v, %v", result, err)
		}
		time.Sleep(time.Second)
		c.Enqueue(boom)
		f.sent(t, c, 3)
	})
}

func TestTheQueueOutlivesRefusalsAndPanics(t *testing.T) {
	f := &fake{answers: []answer{{Status: 401}}}
	c := f.client(t, client.WithBeforeSend(func(r *client.Report) bool {
		if r.Scope == "panic" {
			panic("in the hook")
		}
		return true
	}))
	for _, scope := range []string{"refused", "panic", "stored"} {
		c.Enqueue(client.Report{Scope: scope, Message: "boom"})
	}
	wantFields(t, f.sent(t, c, 2)[1], map[string]any{"scope": "stored"})
	if c.Dropped() != 2 || !strings.Contains(f.warnings.String(), "HTTP 401") {
		t.Errorf("dropped %d with warnings %q", c.Dropped(), &f.warnings)
	}
}

// synctest fails a test that leaves a goroutine behind.
func TestCloseAbandonsWhatItCannotSendInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{answers: []answer{accepted, hung}}
		c := f.client(t)
		for range 5 {
			c.Enqueue(boom)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := c.Close(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Close = %v", err)
		}
		synctest.Wait()
		if c.Enqueue(boom) || c.Dropped() != 5 || len(f.attempts) != 2 || c.Close(ctx) != nil {
			t.Errorf("dropped %d after %d attempts", c.Dropped(), len(f.attempts))
		}
	})
}

func TestConcurrentUseAccountsForEveryReport(t *testing.T) {
	f := &fake{}
	c := f.client(t, client.WithQueueSize(4))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for i := range 50 {
				if c.Enqueue(boom); i%10 == 0 {
					_ = c.Flush(t.Context())
				}
			}
		})
	}
	group.Wait()
	if err := c.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	f.sent(t, c, 400-int(c.Dropped()))
}
