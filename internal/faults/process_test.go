//go:build linux

package faults

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestTheServiceIsKilled(t *testing.T) {
	t.Parallel()
	db := testkit.Database(t)
	s := serve(t, db)
	l := s.load(anything, 0) // with no pause, so that each end meets writes under way
	for _, end := range []func(){func() { s.Kill() }, func() { s.Kill() }, s.terminate, func() { s.Kill() }} {
		end()
		s.start()
		l.awaitProgress()
	}
	l.finish(db)
}

func TestRedisFails(t *testing.T) {
	t.Parallel()
	const up = `clienterrors_ratelimit_redis_up{bucket="caller"} `
	db, redis := testkit.Database(t), testkit.Redis(t)
	s := serve(t, db, "--redis-url", redis.URL)
	l := s.load(acceptance, 50*time.Millisecond)
	for _, fault := range [][2]func(){{redis.Stop, redis.Start}, {redis.Freeze, redis.Thaw}} {
		fault[0]()
		s.awaitMetric(up + "0")
		l.awaitProgress()
		s.awaitHealth("UP")
		fault[1]()
		s.awaitMetric(up + "1")
	}
	l.finish(db)
}

// The replica that is stuck on the receiver is killed, and another takes over.
func TestTheWebhookReceiverHangs(t *testing.T) {
	t.Parallel()
	var well atomic.Bool
	attempts := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		hang := !well.Load()
		if attempts <- r.Header.Get("Webhook-Id"); hang {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(receiver.Close)
	await := func(n int) {
		apptest.Eventually(t, "an attempt at the webhook", func() bool { return len(attempts) >= n })
	}

	db := testkit.Database(t)
	first := serve(t, db, "--webhook-url", receiver.URL)
	l := first.load(acceptance, 100*time.Millisecond)
	await(2) // the first has timed out
	l.finish(db)
	first.Kill()

	well.Store(true)
	second := serve(t, db, "--webhook-url", receiver.URL)
	second.awaitMetric(`clienterrors_webhook_deliveries_total{outcome="delivered"} 1`)
	second.awaitMetric(`clienterrors_webhook_pending_events 0`)
	second.terminate()
	for id := <-attempts; len(attempts) > 0; {
		if again := <-attempts; again != id || id == "" {
			t.Errorf("the event had the ids %q and %q", id, again)
		}
	}
}
