package scrub_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

var (
	marked = regexp.MustCompile(`(?s)⟦.*?⟧`)
	unmark = strings.NewReplacer("⟦", "", "⟧", "", "{{}}", "")
)

// removes checks that exactly the parts between ⟦ and ⟧ become the placeholder of a kind.
func removes(t *testing.T, kind scrub.Kind, texts ...string) {
	t.Helper()
	for _, text := range texts {
		cleansTo(t, scrub.Message, unmark.Replace(text), unbreak(marked.ReplaceAllString(text, "["+kind.String()+"]")))
	}
}

func keeps(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		cleansTo(t, scrub.Message, text, text)
	}
}

func cleansTo(t *testing.T, field scrub.Field, text, want string) {
	t.Helper()
	if got := scrubber.Clean(field, text, 0); got != want {
		t.Errorf("\n  in: %q\n got: %q\nwant: %q", text, got, want)
	}
}

// Each line of these files is a text, with ⏎ for a line break.
func TestExactlyTheMarkedPartsGo(t *testing.T) {
	placeholder := regexp.MustCompile(`\[(personal|secret|token|number|email|ip|query)\]`)
	for _, name := range []string{"personal-keys", "wordings", "lookalikes"} {
		lines, err := os.ReadFile("testdata/marked/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(lines)) {
			text := strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "⏎", "\n")
			got := scrubber.Clean(scrub.Message, unmark.Replace(text), 0)
			if placeholder.ReplaceAllString(got, "⟦⟧") != marked.ReplaceAllString(text, "⟦⟧") {
				t.Errorf("\n  in: %q\n got: %q", text, got)
			}
		}
	}
}
