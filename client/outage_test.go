package client_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"github.com/clienterrors/clienterrors/client"
)

var gatewayPage = answer{Status: 502, Body: "<html>Bad Gateway</html>"}

// soFar returns the attempts once all that is due has been done.
func (f *fake) soFar() []attempt {
	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.attempts)
}

// reportIDs returns the distinct ids among the attempts from the given one on.
func (f *fake) reportIDs(from int) (ids []any) {
	for _, a := range f.soFar()[from:] {
		if !slices.Contains(ids, a.body["reportId"]) {
			ids = append(ids, a.body["reportId"])
		}
	}
	return ids
}

func TestBackgroundReportsOutlastAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const failures = 60
		f, hooked := &fake{answers: slices.Repeat([]answer{gatewayPage, dropped, {Status: 503, Body: `{"code":"UNAVAILABLE"}`}}, failures/3)}, 0
		c := f.client(t, client.WithBeforeSend(func(*client.Report) bool { hooked++; return true }))
		for range 5 {
			c.Enqueue(boom)
		}
		time.Sleep(time.Minute)
		if n := len(f.soFar()); n > 5*4+6 {
			t.Errorf("%d attempts in the first minute", n)
		}
		time.Sleep(10 * time.Minute)
		if stored, all := f.reportIDs(failures), f.reportIDs(0); len(stored) != 5 || len(all) != 5 || len(f.attempts) != failures+5 || hooked != 5 || c.Dropped() != 0 {
			t.Errorf("%d of %d stored in %d attempts, %d hook calls, %d dropped", len(stored), len(all), len(f.attempts), hooked, c.Dropped())
		}
	})
}

func TestAHeldReportIsGivenUpAfterAnHourOrAtClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := (&fake{answers: slices.Repeat([]answer{gatewayPage}, 1000)}).client(t)
		c.Enqueue(boom)
		if time.Sleep(59 * time.Minute); c.Dropped() != 0 {
			t.Error("given up early")
		}
		c.Enqueue(boom)
		if time.Sleep(2 * time.Minute); c.Dropped() != 1 {
			t.Errorf("%d dropped after an hour", c.Dropped())
		}
		if err := c.Close(t.Context()); err != nil || c.Dropped() != 2 {
			t.Errorf("Close = %v, with %d dropped", err, c.Dropped())
		}
	})
}

func TestAnUnansweredReportGoesOnInTheBackgroundIfThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fake{answers: []answer{hung, gatewayPage, gatewayPage}}
		c := f.client(t, client.WithRetries(0), client.WithQueueSize(2))
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := c.Report(ctx, boom); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		for _, want := range []client.Result{{}, {Dropped: true}, {Accepted: true}} {
			if result, err := c.Report(t.Context(), boom); result != want || err != nil {
				t.Errorf("got %+v, %v, want %+v", result, err, want)
			}
		}
		if got, want := f.reportIDs(4), f.reportIDs(0)[:2]; !slices.Equal(got, want) || c.Dropped() != 1 {
			t.Errorf("sent %v later, want %v; %d dropped", got, want, c.Dropped())
		}
	})
}

// bucket is a transport that is down until a time, and then allows 30 reports a minute.
type bucket struct {
	upAt   time.Time
	tokens *rate.Limiter
	stored atomic.Int64
}

func (b *bucket) RoundTrip(r *http.Request) (*http.Response, error) {
	next := limited
	if time.Now().Before(b.upAt) {
		next = gatewayPage
	} else if b.tokens.Allow() {
		next = accepted
		b.stored.Add(1)
	}
	return (&fake{answers: []answer{next}}).RoundTrip(r)
}

func TestABacklogLosesNothingToTheLimitButAFloodDoes(t *testing.T) {
	for _, outage := range []time.Duration{0, time.Second, 20 * time.Second, 30 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			service := &bucket{upAt: time.Now().Add(outage), tokens: rate.NewLimiter(0.5, 30)}
			c := (&fake{}).client(t, client.WithHTTPClient(&http.Client{Transport: service}))
			burst := func() (stored int64) {
				before := service.stored.Load()
				for range 100 {
					c.Enqueue(boom)
				}
				time.Sleep(time.Hour)
				return service.stored.Load() - before
			}
			if outage > 0 {
				if stored := burst(); stored != 100 || c.Dropped() != 0 {
					t.Errorf("after an outage of %s, %d were stored and %d dropped", outage, stored, c.Dropped())
				}
			}
			if stored := burst(); stored != 30 || c.Dropped() != 70 {
				t.Errorf("of a flood, %d were stored and %d dropped", stored, c.Dropped())
			}
		})
	}
}
