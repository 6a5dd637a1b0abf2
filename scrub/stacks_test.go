package scrub_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestShopReportsLoseOnlyTheirQueries(t *testing.T) {
	for _, r := range shopReports(t) {
		for _, text := range []string{r.Message, r.Stack, r.ComponentStack} {
			if got, want := scrubber.Clean(scrub.Stack, text, 0), strings.ReplaceAll(text, "?v=1.1.0", "?[query]"); got != want {
				t.Errorf("\n in: %q\nout: %q", text, got)
			}
		}
	}
}

// The stacks in other parsers' tests may not be copied here, so this runs only beside a copy of them.
func TestOutsideStacksKeepEveryPosition(t *testing.T) {
	const path = "../../shared/outside/stacks.jsonl"
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	position, count := regexp.MustCompile(`:\d+:\d+`), 0
	for _, c := range readLines[struct{ Name, Stack string }](t, path) {
		got := scrubber.Clean(scrub.Stack, c.Stack, 0)
		want := position.FindAllString(c.Stack, -1)
		if count += len(want); !slices.Equal(position.FindAllString(got, -1), want) {
			t.Errorf("%s\n in: %q\nout: %q", c.Name, c.Stack, got)
		}
	}
	if count == 0 {
		t.Error("no positions")
	}
	t.Logf("%d positions", count)
}
