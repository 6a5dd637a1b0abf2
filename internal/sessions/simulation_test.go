package sessions

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A stream is the sessions of one release, which crash at a fixed rate.
type stream struct {
	Counts
	rate   float64
	random *rand.Rand
	// nextCrash is the number of the next session that will crash.
	nextCrash int64
}

func newStream(rate float64, random *rand.Rand) *stream {
	s := &stream{rate: rate, random: random}
	s.drawCrash()
	return s
}

func (s *stream) drawCrash() { s.nextCrash += 1 + int64(s.random.ExpFloat64()/-math.Log1p(-s.rate)) }

func (s *stream) upTo(started int64) Counts {
	for s.Started = started; s.nextCrash <= started; s.drawCrash() {
		s.Crashed++
	}
	return s.Counts
}

// watch asks for the verdict each time a canary has grown by 1%, until it expects 2,000 crashes.
// The release before has that many times as many sessions. It returns the canary's sessions
// at the first verdict of Worse, or 0.
func watch(random *rand.Rand, rateBefore, rate float64, times int64) int64 {
	canary, before := newStream(rate, random), newStream(rateBefore, random)
	for n := int64(10); float64(n)*rate < 2000; n += 1 + n/100 {
		if verdict, _ := compare(canary.upTo(n), before.upTo(times*n)); verdict == Worse {
			return n
		}
	}
	return 0
}

var simulatedRates = []float64{0.001, 0.01, 0.05, 0.2}

// Run it with -v for the figures in docs/releases.md.
func TestEqualReleasesAreRarelyCalledWorse(t *testing.T) {
	const runs = 1000
	random := rand.New(rand.NewPCG(1, 1))
	for _, rate := range simulatedRates {
		for _, times := range []int64{1, 9} {
			var alarms int
			for range runs {
				if watch(random, rate, rate, times) > 0 {
					alarms++
				}
			}
			t.Logf("rate %v, 1 to %d: %.2f%% are ever called worse", rate, times, 100*float64(alarms)/runs)
			if alarms >= runs/100 {
				t.Error("that is 1% or more")
			}
		}
	}
}

func TestADoubledRateIsSeen(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, rate := range simulatedRates {
		for _, times := range []int64{1, 9} {
			needed := make([]int64, 1000)
			for i := range needed {
				needed[i] = watch(random, rate, 2*rate, times)
			}
			slices.Sort(needed)
			t.Logf("rate %v, 1 to %d: seen by %d sessions half of the time, and by %d in 90%%", rate, times, needed[500], needed[900])
			if needed[0] == 0 || float64(needed[900])*rate > 90 {
				t.Error("it was missed, or seen late")
			}
		}
	}
}

func TestEqualRatesOfReportsAreRarelyCalledWorse(t *testing.T) {
	const runs = 5000
	random := rand.New(rand.NewPCG(3, 3))
	var alarms int
	for range runs {
		for s := (Spans{}); s.Reports < 300; {
			if random.IntN(2) == 0 {
				s.Before++
			} else if s.Reports++; binomialExact(s.Reports, s.Before) < significance {
				alarms++
				break
			}
		}
	}
	t.Logf("%.2f%% are ever called worse", 100*float64(alarms)/runs)
	if alarms >= runs/100 {
		t.Error("that is 1% or more")
	}
}

func TestTheExactTestsGiveKnownValues(t *testing.T) {
	for name, c := range map[string][2]float64{
		"the lady tasting tea":  {fisherExact(Counts{4, 3}, Counts{4, 1}), 17.0 / 70},
		"all against none":      {fisherExact(Counts{10, 10}, Counts{10, 0}), 1.0 / 184756},
		"8 heads of 10 or more": {binomialExact(8, 2), 56.0 / 1024},
	} {
		if math.Abs(c[0]/c[1]-1) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		now, before Counts
		want        Verdict
	}{
		{Counts{300, 30}, Counts{300, 3}, Worse},
		{Counts{300, 3}, Counts{300, 30}, Better},
		{Counts{2000, 41}, Counts{2000, 40}, Same},
		{Counts{1000, 0}, Counts{1000, 0}, Same},
		{Counts{1e9, 11e6}, Counts{1e9, 10e6}, Same},
		{Counts{20, 2}, Counts{20, 0}, Unknown},
		{Counts{3, 7}, Counts{3, 3}, Unknown},
	} {
		if got := Compare("2", c.now, "1", c.before); got.Verdict != c.want {
			t.Errorf("want %s: %s", c.want, got.Text)
		}
	}
}
