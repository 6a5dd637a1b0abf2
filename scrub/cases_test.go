package scrub_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

var (
	scrubber = scrub.New(scrub.Options{})
	fields   = map[string]scrub.Field{"message": scrub.Message, "stack": scrub.Stack, "componentStack": scrub.Stack, "route": scrub.Route}
)

// unbreak deletes the {{}} that keeps secret scanners from taking test data for live keys.
func unbreak(text string) string { return strings.ReplaceAll(text, "{{}}", "") }

type labelledCase struct {
	ID, Kind, Field, Text string
	Gone, Kept            []string
}

func allCases(t testing.TB) (cases []labelledCase) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/cases*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no case files")
	}
	for _, path := range paths {
		cases = append(cases, testkit.ReadLines[labelledCase](t, path)...)
	}
	return cases
}

func TestLabelledCases(t *testing.T) {
	for _, c := range allCases(t) {
		got := scrubber.Clean(fields[c.Field], unbreak(c.Text), 0)
		for _, gone := range c.Gone {
			if strings.Contains(got, unbreak(gone)) {
				t.Errorf("%s leaks %q\n in: %q\nout: %q", c.ID, gone, c.Text, got)
				break
			}
		}
		for _, kept := range c.Kept {
			if !strings.Contains(got, unbreak(kept)) {
				t.Errorf("%s loses %q\n in: %q\nout: %q", c.ID, kept, c.Text, got)
				break
			}
		}
	}
}
