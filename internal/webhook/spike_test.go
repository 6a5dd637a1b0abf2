package webhook

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/retention"
)

// week returns a history in which the hour that many hours back has reports(back).
func week(reports func(back int) int64) []int64 {
	history := make([]int64, historyHours)
	for back := range history {
		history[back] = reports(back)
	}
	return history
}

func steady(perHour int64) []int64 { return slices.Repeat([]int64{perHour}, historyHours) }

func TestWhatIsASpike(t *testing.T) {
	halfPast := time.Date(2030, 1, 1, 9, 30, 0, 0, time.UTC)
	when := func(busy func(back int) bool) []int64 {
		return week(func(back int) int64 { return map[bool]int64{true: 300, false: 1}[busy(back)] })
	}
	for name, c := range map[string]struct {
		activity
		spikes bool
	}{
		"ten times the usual":             {activity{current: 500, previous: 50, history: steady(50)}, true},
		"three times the usual":           {activity{current: 75, previous: 150, history: steady(50)}, false},
		"busy, as always":                 {activity{current: 5000, previous: 9000, history: steady(9000)}, false},
		"a burst across the hour":         {activity{current: 15, previous: 15, history: steady(0)}, true},
		"a handful of a rare bug":         {activity{current: 12, history: steady(0)}, false},
		"a new group":                     {activity{current: 500, previous: 500, history: []int64{1}}, false},
		"the daily rush":                  {activity{current: 400, history: when(func(back int) bool { return back%24 == 22 })}, false},
		"Monday, after a quiet weekend":   {activity{current: 400, history: when(func(back int) bool { return back > 60 && back%24 > 14 })}, false},
		"a second spike in one week":      {activity{current: 300, history: when(func(back int) bool { return back == 30 })}, true},
		"steady, with older days thinned": {activity{current: 200, previous: 300, history: when(func(back int) bool { return back < 20 })}, false},
	} {
		if got := c.level(halfPast); got >= 1 != c.spikes {
			t.Errorf("%s: the level is %.2f", name, got)
		}
	}
}

func TestChanceAloneMakesNoSpike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	poisson := func(mean float64) (n int64) {
		for at := random.ExpFloat64(); at < mean; at += random.ExpFloat64() {
			n++
		}
		return n
	}
	lastMinute := time.Date(2030, 1, 1, 9, 59, 0, 0, time.UTC)
	for _, mean := range []float64{0.1, 1, 3, 5, 10, 100} {
		a := activity{history: week(func(int) int64 { return poisson(mean) })}
		for range 30 * hoursInDay {
			a = activity{current: poisson(mean), previous: a.current, history: append([]int64{a.previous}, a.history[:historyHours-1]...)}
			if a.level(lastMinute) >= 1 {
				t.Fatalf("%d reports are a spike for a group with %v an hour", a.current, mean)
			}
		}
	}
}

// known gives a bug one report in each of the last 48 hours but the latest two.
func (r *rig) known(bug, environment string) {
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, environment, create_date)
		SELECT 'ada', 'cart', '%s', '%s', now() - i * interval '1 hour' FROM generate_series(48, 2, -1) i`, bug, environment)
	r.group()
}

func (r *rig) burst(bug, environment string, reports int) {
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, environment)
		SELECT 'user' || i %% 7, 'cart', '%s', '%s' FROM generate_series(1, %d) i`, bug, environment, reports)
	r.group()
}

func TestASpikeIsAnnouncedOnceUntilItIsOver(t *testing.T) {
	r := newRig(t)
	other := r.replica(r.url)
	setBurst := func(reports int) {
		r.sql(`DELETE FROM assistant_client_error WHERE user_id <> 'ada'`)
		r.burst("no price", "production", reports)
	}
	r.known("no price", "production")
	r.expect("group.new", other)
	setBurst(minSpike - 1)
	r.expect("", other)
	setBurst(60)
	got := r.expect("group.spiking", other)[0]
	if spike, _ := got.Data["spike"].(map[string]any); spike["reports"] != 60.0 || spike["usualPerHour"] != 1.0 ||
		!strings.Contains(got.Text, "60 reports since") || !strings.Contains(got.Text, "107 reports from 8 users in all") {
		t.Errorf("got %+v", got)
	}

	for _, reports := range []int{15, 60, 12, 200, 1, 60} {
		setBurst(reports)
		r.pass(spikeCalm * 2 / 5)
		r.expect("", other)
	}

	setBurst(1)
	r.pass(spikeCalm + time.Second)
	r.expect("", other)
	setBurst(60)
	r.expect("group.spiking", other)
}

func TestOnlyKnownOpenGroupsSpikeAndOnlyWhereAlertsCount(t *testing.T) {
	r := newRig(t)
	for _, bug := range []string{"ignored", "resolved", "staged", "unlabelled"} {
		r.known(bug, "production")
	}
	r.known("promoted", "staging")
	r.expect(strings.Repeat("group.new ", 4))
	r.setStatus("ignored", "ignored")
	r.setStatus("resolved", "resolved")

	r.burst("ignored", "production", 100)
	r.burst("staged", "staging", 100)
	r.expect("")
	r.burst("resolved", "production", 100)
	r.expect("group.regressed")
	r.burst("brand new", "production", 100)
	r.burst("promoted", "production", 100)
	r.expect("group.new group.new")
	r.pass(regressionNews)
	r.expect("")
	r.burst("unlabelled", "", 100)
	r.expect("group.spiking")
}

func TestThinningMakesNoSpikeAndHidesNone(t *testing.T) {
	r := newRig(t)
	// The bug has had 30 reports an hour for four days.
	r.sql(`INSERT INTO assistant_client_error (user_id, scope, message, environment, create_date)
		SELECT 'user' || i %% 7, 'cart', 'no price', 'production', now() - i * interval '2 minutes' FROM generate_series(96 * 30, 1, -1) i`)
	r.group()
	r.expect("group.new")
	thinned, err := retention.Cap{Store: r.store.db, Groups: r.groups, Limit: 150}.Enforce(t.Context())
	if r.must(err); thinned < 2000 {
		t.Fatalf("only %d reports were thinned", thinned)
	}
	r.group()
	r.expect("")

	r.burst("no price", "production", 400)
	if got := r.expect("group.spiking")[0].Text; !strings.HasSuffix(got, "usually up to 30 an hour · 3280 reports from at least 7 users in all") {
		t.Errorf("got %s", got)
	}
}
