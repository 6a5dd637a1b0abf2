package scrub_test

import (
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
