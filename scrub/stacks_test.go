package scrub_test

import (
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestShopReportsLoseOnlyTheirQueriesAndCustomers(t *testing.T) {
	private := strings.NewReplacer("?v=1.1.0", "?[query]", "Ada Byron", "[personal]", "Li Wei", "[personal]", "Sean O'Neill", "[personal]")
	for _, r := range shopReports(t) {
		for _, text := range []string{r.Message, r.Stack, r.ComponentStack} {
			if got, want := scrubber.Clean(scrub.Stack, text, 0), private.Replace(text); got != want {
				t.Errorf("\n in: %q\nout: %q", text, got)
			}
		}
	}
}
