package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

func TestRememberingChangesNothing(t *testing.T) {
	var texts []string
	for _, report := range shopReports(t) {
		texts = append(texts, report.Stack, report.ComponentStack)
	}
	for _, c := range testkit.ReadLines[labelledCase](t, "testdata/cases.jsonl") {
		texts = append(texts, unbreak(c.Text))
	}
	var plainRemovals, rememberingRemovals int
	plain := scrub.New(scrub.Options{OnRemove: func(scrub.Kind) { plainRemovals++ }})
	remembering := scrub.New(scrub.Options{OnRemove: func(scrub.Kind) { rememberingRemovals++ }, Remember: true})
	for _, text := range texts {
		for _, maxChars := range []int{4000, 4000, 4000, 40, 40, 40, 0} {
			for _, field := range []scrub.Field{scrub.Stack, scrub.Label, scrub.Route} {
				if got, want := remembering.Clean(field, text, maxChars), plain.Clean(field, text, maxChars); got != want {
					t.Fatalf("%q cut to %d became %q, want %q", text, maxChars, got, want)
				}
			}
		}
	}
	if rememberingRemovals != plainRemovals {
		t.Errorf("%d removals were counted, want %d", rememberingRemovals, plainRemovals)
	}
}
