package sessions

import (
	"math"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Verdict says how a release compares with the one before it.
type Verdict string

// The verdicts.
const (
	Worse   Verdict = "worse"
	Better  Verdict = "better"
	Same    Verdict = "same"
	Unknown Verdict = "unknown"
)

// Verdicts lists every Verdict.
var Verdicts = []Verdict{Worse, Better, Same, Unknown}

const (
	// significance is far below the usual 5%, because a canary asks again and again, and
	// each time is another chance of a false alarm. simulation_test.go measures the sum.
	significance = 0.0002
	// A difference that is smaller than these is no reason to stop a rollout, however sure it is.
	// Reports need the larger one, since they also rise and fall with the traffic.
	leastOddsRatio, leastReportRatio = 1.25, 2
	// Two releases are the same once a doubled rate is ruled out with 95% confidence. Where
	// crashes are rare, it is enough to rule out a rise of one percentage point.
	z95, negligibleRise = 1.645, 0.01
)

// Judgement is a verdict, and a sentence that says it with its figures.
type Judgement struct {
	Verdict Verdict `json:"verdict"`
	// Text names versions, which are reported text.
	Text string `json:"verdictText"`
}

// Undecided returns the verdict Unknown, for the reason that the sentence gives.
func Undecided(format string, args ...any) Judgement {
	return Judgement{Unknown, sprintf(format, args...)}
}

// Counts are the sessions that started, and those that crashed.
type Counts struct{ Started, Crashed int64 }

// crashes is at most Started. A session may crash in a later hour than it started in.
func (c Counts) crashes() int64 { return min(c.Crashed, c.Started) }

func (c Counts) crashRate() float64 { return float64(c.crashes()) / float64(c.Started) }

// CrashFreeRate returns the share of sessions that did not crash, or nil if there are none.
func (c Counts) CrashFreeRate() *float64 {
	if c.Started == 0 {
		return nil
	}
	return new(float64(c.Started-c.crashes()) / float64(c.Started))
}

// Compare judges a release by the share of its sessions that crashed. Both must have sessions.
func Compare(version string, now Counts, versionBefore string, before Counts) Judgement {
	verdict, p := compare(now, before)
	return judgement(verdict, version, versionBefore, "sessions", "Fisher's exact test", p,
		sprintf("%d of %d sessions crashed (%.2f%%), against %d of %d (%.2f%%)",
			now.crashes(), now.Started, 100*now.crashRate(), before.crashes(), before.Started, 100*before.crashRate()))
}

func compare(now, before Counts) (_ Verdict, p float64) {
	if p := fisherExact(now, before); p < significance {
		return Worse, p
	}
	if p := fisherExact(before, now); p < significance {
		return Better, p
	}
	// This is the interval of Agresti and Caffo, which holds with few crashes too.
	adjusted := func(c Counts) (rate, variance float64) {
		n := float64(c.Started + 2)
		rate = float64(c.crashes()+1) / n
		return rate, rate * (1 - rate) / n
	}
	rate, variance := adjusted(now)
	rateBefore, varianceBefore := adjusted(before)
	margin := z95 * math.Sqrt(variance+varianceBefore)
	if hasEnough(now, before) && rate-rateBefore+margin < max(before.crashRate(), negligibleRise) {
		return Same, 1
	}
	return Unknown, 1
}

// hasEnough keeps a handful of sessions from being called the same as another handful.
func hasEnough(now, before Counts) bool { return min(now.Started, before.Started) >= 30 }

// fisherExact returns the one-sided p-value for high crashing more often than low. It
// returns 1 unless high's odds of a crash are at least leastOddsRatio times low's.
func fisherExact(high, low Counts) float64 {
	a, b := float64(high.crashes()), float64(high.Started-high.crashes())
	c, d := float64(low.crashes()), float64(low.Started-low.crashes())
	if a*d <= leastOddsRatio*b*c {
		return 1
	}
	return tail(math.Exp(logChoose(a+b, a)+logChoose(c+d, c)-logChoose(a+b+c+d, a+c)), func(i float64) float64 {
		return (b - i) * (c - i) / ((a + i + 1) * (d + i + 1))
	})
}

// Spans are the reports of two releases in two spans of one length.
type Spans struct {
	Length          time.Duration
	Reports, Before int64
	// Partial says that the release has not had the whole span, or all of the traffic. Fewer
	// reports then prove nothing.
	Partial bool
}

// CompareReports judges a release that lacks sessions by its reports.
func CompareReports(version, versionBefore string, s Spans) Judgement {
	verdict, p := s.compare()
	j := judgement(verdict, version, versionBefore, "reports", "An exact binomial test", p,
		sprintf("it had %s in its first %s, against %d in an equal span", counted(s.Reports, "report"), spanText(s.Length), s.Before))
	j.Text += " Without sessions, a change in traffic looks the same as a change in crashes."
	return j
}

func (s Spans) compare() (_ Verdict, p float64) {
	if p := binomialExact(s.Reports, s.Before); p < significance {
		return Worse, p
	}
	if s.Partial {
		return Unknown, 1
	}
	if p := binomialExact(s.Before, s.Reports); p < significance {
		return Better, p
	}
	if float64(s.Reports-s.Before)+z95*math.Sqrt(float64(s.Reports+s.Before+2)) < float64(s.Before) {
		return Same, 1
	}
	return Unknown, 1
}

// binomialExact returns the one-sided p-value for high having a higher rate than low, in
// equal spans. It returns 1 unless high is at least leastReportRatio times low.
func binomialExact(high, low int64) float64 {
	if high < leastReportRatio*low {
		return 1
	}
	k, n := float64(high), float64(high+low)
	return tail(math.Exp(logChoose(n, k)-n*math.Ln2), func(i float64) float64 { return (n - k - i) / (k + i + 1) })
}

// tail adds up a distribution's tail from its first term. ratio(i) leads from term i to the next.
func tail(term float64, ratio func(i float64) float64) (sum float64) {
	for i := 0.0; term > sum*1e-12; i++ {
		sum, term = sum+term, term*ratio(i)
	}
	return sum
}

func logChoose(n, k float64) float64 {
	logFactorial := func(x float64) float64 {
		value, _ := math.Lgamma(x + 1)
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

func judgement(verdict Verdict, version, before, evidence, test string, p float64, figures string) Judgement {
	switch verdict {
	case Worse, Better:
		pValue := "p < 0.0001"
		if p >= 0.0001 {
			pValue = sprintf("p = %.4f", p)
		}
		return Judgement{verdict, sprintf("%s is %s than %s: %s. %s gives %s.", version, verdict, before, figures, test, pValue)}
	case Same:
		return Judgement{verdict, sprintf("%s is about the same as %s: %s.", version, before, figures)}
	}
	return Undecided("It takes more %s to tell %s from %s: %s.", evidence, version, before, figures)
}

func spanText(d time.Duration) string {
	if d < 2*time.Hour {
		return counted(int64(d.Round(time.Minute)/time.Minute), "minute")
	}
	return counted(int64(d.Round(time.Hour)/time.Hour), "hour")
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return sprintf("%d %s", n, noun)
}

// sprintf groups the digits of numbers in threes.
func sprintf(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}
