package sourcemap

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func equal(t testing.TB, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

const (
	// Line 0 has a.js 0:0 from column 0, nothing from 4, and b.js 1:2 from 8. Line 2 is out of order.
	plainMap = `{"version":3,"sources":["a.js","b.js"],"sourcesContent":["x\ny"],"names":["pay"],"mappings":"AAAA,I,ICCEA;;UDAA,LAEA"}`
	indexMap = `{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":` + plainMap +
		`},{"offset":{"line":5,"column":10},"map":` + plainMap + `}]}`
)

func TestLookup(t *testing.T) {
	for _, text := range []string{indexMap, "\ufeff" + indexMap, ")]}'\n" + indexMap} {
		m, err := Parse([]byte(text))
		testkit.Must(t, err)
		for at, want := range map[[2]int]string{
			{0, 0}: "a.js:0:0", {0, 3}: "a.js:0:0", {0, 4}: "", {0, 900}: "b.js:1:2", {1, 0}: "", {-1, 0}: "",
			{2, 4}: "", {2, 5}: "a.js:3:2", {2, 10}: "a.js:1:2", {5, 9}: "", {5, 18}: "b.js:1:2", {7, 5}: "a.js:3:2",
		} {
			got := ""
			if found, ok := m.Lookup(at[0], at[1]); ok {
				got = fmt.Sprintf("%s:%d:%d", found.Source.URL, found.Line, found.Column)
			}
			equal(t, fmt.Sprint(at, got), fmt.Sprint(at, want))
		}
	}
}

func TestAFlawedSegmentCostsOnlyItsOwnPosition(t *testing.T) {
	// Each stands at column 2, and the last segment brings the original back to 0:3.
	for flawed, want := range map[string]string{
		"CAA+/////H,CAA7/////H": "",  // the column goes up by 2^32-1
		"CEAA,CFAE":             "",  // no such source
		"CADA,CACE":             "",  // a line below 0
		"CAACAA,CAAC":           "",  // six fields
		"CAACK,CAAC":            "2", // no such name
		"CAAC,,CAAC":            "2", // an empty segment
		"CAAC,PAAA,QAAC":        "2", // a generated column below 0
	} {
		m, err := Parse([]byte(`{"version":3,"sources":["a"],"mappings":"AAAA,CAAC,` + flawed + `"}`))
		testkit.Must(t, err)
		got := make([]string, 4)
		for column := range got {
			if found, ok := m.Lookup(0, column); ok {
				got[column] = fmt.Sprint(found.Column)
			}
		}
		equal(t, fmt.Sprint(flawed, got), fmt.Sprint(flawed, []string{"0", "1", want, "3"}))
	}
}

func TestBrokenMapsNameTheirCause(t *testing.T) {
	with := func(mappings string) string { return `{"version":3,"sources":["a"],"mappings":"` + mappings + `"}` }
	for text, want := range map[string]string{
		`[]`:                            "not a JSON object",
		`{"version":3,"sources":[1]}`:   "sources/0 has the wrong type",
		`{"version":3,"sources":[]}`:    "no mappings",
		`{"version":3,"mappings":""}`:   "no sources",
		`{"version":3,"sections":[{}]}`: "section 0 lacks",
		with("AA"):                      "1, 4 or 5 fields",
		with("ACAA"):                    "not in sources",
		with("AAAAA"):                   "not in names",
		with("AADA"):                    "original line out of range",
		with("g"):                       "cut short",
		with("ggggggggC"):               "over 36 bits",
		strings.Replace(indexMap, `"line":0`, `"line":9`, 1):                        "section 1 starts before",
		strings.Replace(indexMap, `"line":5,"column":10`, `"line":0,"column":0`, 1): "sections 0 and 1 map the same code",
		strings.Replace(plainMap, `"names"`, `"ignoreList":[2],"names"`, 1):         "ignoreList names source 2",
	} {
		if _, err := Parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestASectionEndsWhereTheNextStarts(t *testing.T) {
	// Turbopack writes such maps. The second segment of a.js lies at column 10, inside the next section.
	m, err := Parse([]byte(`{"version":3,"sections":[
		{"offset":{"line":0,"column":0},"map":{"version":3,"sources":["a.js"],"mappings":"AAAA,UAAC"}},
		{"offset":{"line":0,"column":5},"map":{"version":3,"sources":[],"mappings":"A"}},
		{"offset":{"line":0,"column":5},"map":{"version":3,"sources":["b.js"],"mappings":"EAAA"}}]}`))
	testkit.Must(t, err)
	for column, want := range map[int]string{0: "a.js", 4: "a.js", 5: "", 7: "b.js", 10: "b.js"} {
		got := ""
		if found, ok := m.Lookup(0, column); ok {
			got = found.Source.URL
		}
		equal(t, fmt.Sprint(column, got), fmt.Sprint(column, want))
	}
}

func TestAMapThatWouldTakeTooMuchMemoryIsRefused(t *testing.T) {
	for _, text := range []string{
		`{"version":3,"sources":["a"],"mappings":"` + strings.Repeat("AA,", maxSegments+1) + `"}`,
		`{"version":3,"sources":[` + strings.Repeat(`"",`, maxEntries) + `""],"mappings":""}`,
	} {
		_, err := Parse([]byte(text))
		equal(t, err, errTooDense)
	}
}

func TestPackingKeepsEverySegment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var segments []segment
	var at position
	for range 1000 {
		if at.column += 2 + random.Int32N(500); random.IntN(50) == 0 {
			at = position{line: at.line + 1 + random.Int32N(3)}
		}
		segments = append(segments, segment{at, position{random.Int32(), random.Int32()}, random.Int32() - 1})
	}
	packed := pack(segments)
	for _, want := range segments {
		for past := range int32(2) {
			got, _ := packed.lastUpTo(position{want.generated.line, want.generated.column + past})
			equal(t, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(plainMap), 1, 1)
	f.Add([]byte(indexMap), 6, 11)
	f.Fuzz(func(t *testing.T, data []byte, line, column int) {
		m, err := Parse(data)
		if err != nil {
			return
		}
		if !slices.IsSortedFunc(m.segments, func(a, b segmentBlock) int { return a.first.generated.compare(b.first.generated) }) {
			t.Fatal("the segments are out of order")
		}
		m.apply(&stack.Frame{Line: line, Column: column})
		for _, block := range m.segments {
			f := stack.Frame{Line: int(block.first.generated.line) + 1, Column: int(block.first.generated.column) + 1}
			if m.apply(&f) && (f.Original.Line < 1 || len(f.Original.Context) > 2*contextLines+1) {
				t.Fatalf("%+v", f.Original)
			}
		}
	})
}

// largeMap repeats a real map's source and mappings up to 20 MB.
func largeMap(b *testing.B) []byte {
	data, err := os.ReadFile("../../testdata/shop/1.1.0/assets/index-Ml0ngG4J.js.map")
	testkit.Must(b, err)
	var sections []any
	for size := 0; size < 20e6; size += len(data) {
		sections = append(sections, map[string]any{"offset": map[string]int{"line": 10 * len(sections), "column": 0}, "map": json.RawMessage(data)})
	}
	data, err = json.Marshal(map[string]any{"version": 3, "sections": sections})
	testkit.Must(b, err)
	return data
}

func BenchmarkLargeMap(b *testing.B) {
	data := largeMap(b)
	m, err := Parse(data)
	testkit.Must(b, err)
	b.Run("parse", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		b.ReportAllocs()
		for b.Loop() {
			_, _ = Parse(data)
		}
		b.ReportMetric(float64(len(data))/1e6, "MB-read")
		b.ReportMetric(float64(m.size())/1e6, "MB-held")
	})
	b.Run("frame", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			if !m.apply(&stack.Frame{Line: i%1000*10 + 2, Column: 2195}) {
				b.Fatal("not mapped")
			}
		}
	})
}
