package webhook

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/health"
)

// reads sets the hourly count, some seconds after the last announcement.
func (r *rig) reads(lastHour int) {
	r.pass(2 * readingAge)
	r.reading = health.Result{Status: health.Up, LastHour: lastHour, WarnAt: 20, Message: fmt.Sprint(lastHour, " reported")}
	if lastHour >= 20 {
		r.reading.Status = health.Degraded
	}
}

func TestHealthIsAnnouncedOnAChangeAlone(t *testing.T) {
	r := newRig(t)
	other := r.replica(r.url)
	r.reads(19)
	r.expect("", other)
	r.reads(23)
	got := r.expect("health.degraded", other)[0]
	if got.Text != "Client error health is DEGRADED: 23 reported (warns at 20)." || got.Data["lastHour"] != 23.0 {
		t.Errorf("got %+v", got)
	}
	r.reads(40)
	r.expect("", other, r.replica(r.url))
	r.reading = health.Result{Status: health.Unknown, WarnAt: 20}
	r.expect("", other)
	r.reads(15)
	r.expect("health.recovered", other)
	r.reads(0)
	r.expect("", other)
}

func TestHealthDoesNotFlap(t *testing.T) {
	r := newRig(t)
	r.reads(20)
	r.expect("health.degraded")
	for range 5 {
		r.reads(19)
		r.pass(calmFor / 2)
		r.expect("")
		r.reads(20)
		r.expect("")
	}
	r.reads(19)
	r.pass(calmFor)
	r.expect("health.recovered")
}

func TestAReplicaThatIsBehindAnnouncesNothing(t *testing.T) {
	r := newRig(t)
	r.reads(100)
	r.expect("health.degraded")
	seen, err := r.store.Outbox(t.Context())
	r.must(err)
	seen.Now = seen.ChangedAt.Add(readingAge)
	r.reading = health.Result{Status: health.Up, WarnAt: 20}
	r.must(r.announceHealth(t.Context(), seen))
	r.expectOutcomes("[[delivered]]")
}

func TestWellUnder(t *testing.T) {
	for warnAt, most := range map[int]int{1: 0, 2: 0, 3: 1, 5: 3, 20: 15, 1000: 750} {
		if !wellUnder(health.Result{WarnAt: warnAt, LastHour: most}) || wellUnder(health.Result{WarnAt: warnAt, LastHour: most + 1}) {
			t.Errorf("warning at %d, recovery should begin at %d", warnAt, most)
		}
	}
}

func TestHealthEventsKeepTheirOrder(t *testing.T) {
	r := newRig(t)
	r.answers(http.StatusServiceUnavailable, "Retry-After", "200")
	r.reads(20)
	r.expect("health.degraded")
	r.answers(http.StatusOK)
	r.reads(0)
	r.newBugs("ada", 1)
	r.expect("group.new")
	r.pass(200 * time.Second)
	r.expect("health.degraded health.recovered")
}
