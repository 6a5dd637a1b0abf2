package sourcemap

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

// TestConformance runs Ecma TC39's source map tests. Clone github.com/tc39/source-map-tests,
// and name its directory in CLIENTERRORS_TEST_SOURCE_MAPS.
func TestConformance(t *testing.T) {
	dir := os.Getenv("CLIENTERRORS_TEST_SOURCE_MAPS")
	if dir == "" {
		t.Skip("CLIENTERRORS_TEST_SOURCE_MAPS is not set")
	}
	var suite struct {
		Tests []struct {
			Name, SourceMapFile string
			SourceMapIsValid    bool
			TestActions         []struct {
				ActionType, OriginalSource     string
				GeneratedLine, GeneratedColumn int
				OriginalLine, OriginalColumn   *int
				IntermediateMaps, Present      []string
			}
		}
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		testkit.Must(t, err)
		return data
	}
	testkit.Must(t, json.Unmarshal(read("source-map-spec-tests.json"), &suite))

	passed := 0
	for _, test := range suite.Tests {
		if t.Run(test.Name, func(t *testing.T) {
			m, err := Parse(read("resources/" + test.SourceMapFile))
			if (err == nil) != test.SourceMapIsValid {
				t.Fatalf("valid: %v, but the error is %v", test.SourceMapIsValid, err)
			}
			for _, want := range test.TestActions {
				if want.ActionType == "checkIgnoreList" {
					var ignored []string
					for _, source := range m.sources {
						if source.Ignored {
							ignored = append(ignored, source.URL)
						}
					}
					equal(t, ignored, want.Present)
					continue
				}
				got, ok := m.Lookup(want.GeneratedLine, want.GeneratedColumn)
				for _, name := range want.IntermediateMaps {
					next, err := Parse(read("resources/" + name))
					testkit.Must(t, err)
					got, ok = next.Lookup(got.Line, got.Column)
				}
				if equal(t, ok, want.OriginalLine != nil); ok {
					equal(t, []any{got.Source.URL, got.Line, got.Column},
						[]any{want.OriginalSource, *want.OriginalLine, *want.OriginalColumn})
				}
			}
		}) {
			passed++
		}
	}
	t.Logf("%d of %d passed", passed, len(suite.Tests))
}
