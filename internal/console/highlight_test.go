package console

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSourceIsHighlightedByKind(t *testing.T) {
	for line, want := range map[string][]span{
		`  return <Row price={12} label="Tea" />; // sold out`: {{"keyword", "return"}, {"tag", "Row"}, {"constant", "12"}, {"string", `"Tea"`}, {"comment", "// sold out"}},
		` * It doesn't return.`:                                {{"comment", ` * It doesn't return.`}},
	} {
		for _, s := range want {
			if got := highlight(line); !slices.Contains(got, s) {
				t.Errorf("%q lacks %q", got, s)
			}
		}
	}
}

func TestHighlightingNeverChangesTheText(t *testing.T) {
	pieces := rapid.OneOf(rapid.SampledFrom([]string{"const ", "<a ", "</a>", "/*", "*/", "//", "`", "${", "}", `"`, "'", `\`, "/", " ", "\t", ": ", "x", "1.5", "."}), rapid.StringMatching(`[^\n]{1,3}`))
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "line"), "")
		var joined strings.Builder
		for _, s := range highlight(line) {
			joined.WriteString(s.Text)
		}
		if joined.String() != line {
			t.Fatalf("got %q", joined.String())
		}
	})
}

func TestALineFullOfEscapesStaysPlain(t *testing.T) {
	line := `const cut = "` + strings.Repeat(`\`, 200)
	if got := highlight(line); !slices.Equal(got, []span{{Text: line}}) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkHighlight(b *testing.B) {
	for b.Loop() {
		highlight(`  return <ul>{reviews.map((review) => <ReviewRow key={review.id} review={review} />)}</ul>;`)
	}
}
