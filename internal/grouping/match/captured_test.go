package match_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

// TestCapturedApps scores the rules on reports from real browsers. Run it with -v to see the figures.
func TestCapturedApps(t *testing.T) {
	testkit.Slow(t)
	for _, app := range []string{
		"shop", "desk/webpack", "desk/esbuild",
		"conduit/vue3", "conduit/vue3-sentry", "conduit/angular", "conduit/angular-sentry", "conduit/vue2", "conduit/vue2-sentry",
	} {
		t.Run(app, func(t *testing.T) {
			var bugs []string
			var traces []stack.Trace
			for _, c := range apptest.CapturedIn(t, app) {
				body, err := json.Marshal(c.Report)
				testkit.Must(t, err)
				trace := cleanTrace(t, body)
				trace.Browser = "Chrome"
				if strings.Contains(c.UserAgent, "Firefox") {
					trace.Browser = "Firefox"
				}
				bugs, traces = append(bugs, c.Bug), append(traces, trace)
			}
			checkScores(t, "without maps", bugs, traces, stack.Frames, 0.93)
			if strings.HasPrefix(app, "conduit/") { // the others have real maps, and are tested with them through the service
				checkScores(t, "with maps", bugs, traces, recordedFrames(t, app), 0.99)
			}
		})
	}
}

func TestSetsFromPublicThreads(t *testing.T) {
	type set struct {
		ID      string
		Reports []json.RawMessage
		Bugs    []string
	}
	for _, s := range testkit.ReadLines[set](t, filepath.Join(testkit.Root(t), "testdata", "grouping-sets.jsonl")) {
		t.Run(s.ID, func(t *testing.T) {
			var traces []stack.Trace
			for _, report := range s.Reports {
				traces = append(traces, cleanTrace(t, report))
			}
			checkScores(t, "without maps", s.Bugs, traces, stack.Frames, 1)
		})
	}
}

// cleanTrace takes a report as far as the write path does.
func cleanTrace(t *testing.T, body []byte) stack.Trace {
	t.Helper()
	var report ingest.Report
	testkit.Must(t, format.Native(body, &report))
	ingest.NewCleaner(scrub.New(scrub.Options{})).Clean(&report)
	return report.Trace()
}

// recordedFrames maps frames as the app's source maps did when its reports were captured.
func recordedFrames(t *testing.T, app string) func(string) []stack.Frame {
	type record struct {
		At       string
		InApp    bool
		Original *stack.Original
	}
	records := map[string]record{}
	for _, r := range testkit.ReadLines[record](t, filepath.Join(testkit.Root(t), "testdata", app, "frames.jsonl")) {
		records[r.At] = r
	}
	return func(text string) []stack.Frame {
		frames := stack.Frames(text)
		for i, f := range frames {
			if r, ok := records[fmt.Sprintf("%s:%d:%d", stack.Path(f.File), f.Line, f.Column)]; ok {
				frames[i].InApp, frames[i].Original = r.InApp, r.Original
			}
		}
		return frames
	}
}

// checkScores groups the reports all at once, and one by one in shuffled orders, as
// when they come hours apart. The first report of a signature stands for all of them.
func checkScores(t *testing.T, when string, bugs []string, traces []stack.Trace, framesOf func(string) []stack.Frame, least float64) {
	t.Helper()
	const orders = 10
	descriptions, samples := make([]match.Description, len(traces)), map[int64]match.Description{}
	for i, trace := range traces {
		signature := stack.Signature(trace)
		if _, seen := samples[signature]; !seen {
			samples[signature] = match.Describe(trace, framesOf(trace.Stack), framesOf(trace.ComponentStack))
		}
		descriptions[i] = samples[signature]
	}
	atOnce, mistakes := apptest.PairwiseF1(bugs, match.Identify(nil, descriptions))

	random, oneByOne := rand.New(rand.NewPCG(1, 2)), 0.0
	for range orders {
		f1, _ := apptest.PairwiseF1(bugs, apptest.IdentifyOneByOne(descriptions, random.Perm(len(descriptions))))
		oneByOne += f1
	}
	oneByOne /= orders
	t.Logf("F1 %s: %.3f at once %v, %.3f one by one", when, atOnce, mistakes, oneByOne)
	if min(atOnce, oneByOne) < least {
		t.Errorf("F1 %s is below %v", when, least)
	}
}
