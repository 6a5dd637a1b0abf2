package sentryapi

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

// Zip returns a bundle of files, given as names and texts in turn. The tools put eight bytes of their own in front.
func Zip(t testing.TB, files ...string) []byte {
	data := bytes.NewBufferString("SYSB\x02\x00\x00\x00")
	archive := zip.NewWriter(data)
	archive.SetOffset(int64(data.Len()))
	for file := range slices.Chunk(files, 2) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: file[0]})
		testkit.Must(t, err)
		_, err = io.WriteString(entry, file[1])
		testkit.Must(t, err)
	}
	testkit.Must(t, archive.Close())
	return data.Bytes()
}

const debugID = "aaaaaaaa-0000-4000-8000-000000000001"

func mixedBundle(t testing.TB) []byte {
	return Zip(t, "1", "", "2", "linked map", "3", "", "4", "", "5", "renamed map", "6", "lone map", "7", "", "8", "style map", "9", "", "10", "hidden map",
		"manifest.json", `{"files":{
		"1":{"type":"minified_source","url":"~/js/linked.js","headers":{"Sourcemap":"../maps/other.map"}},
		"2":{"type":"source_map","url":"~/maps/other.map"},
		"3":{"type":"minified_source","url":"https://cdn.test/inline.js","headers":{"sourcemap":"data:application/json;base64,aW5saW5lIG1hcA=="}},
		"4":{"type":"minified_source","url":"~/`+debugID+`-0.js","headers":{"debug-id":"`+debugID+`"}},
		"5":{"type":"source_map","url":"~/elsewhere.map","headers":{"debug-id":"`+debugID+`"}},
		"6":{"type":"source_map","url":"app:///../lone.js.map"},
		"7":{"type":"minified_source","url":"~/no-map.js"},
		"8":{"type":"source_map","url":"~/style.css.map"},
		"9":{"type":"source","url":"~/hidden.js"},
		"10":{"type":"source_map","url":"~/hidden.js.map"},
		"absent":{"type":"source_map","url":"~/absent.js.map"}}}`)
}

func TestEachScriptIsPairedWithItsMap(t *testing.T) {
	data := mixedBundle(t)
	maps, err := readBundle(bytes.NewReader(data), int64(len(data)))
	testkit.Must(t, err)
	var got []string
	for _, m := range maps {
		body, err := m.open()
		testkit.Must(t, err)
		text, err := io.ReadAll(body)
		testkit.Must(t, err)
		got = append(got, fmt.Sprintf("%s%s: %s", m.file, m.debugID, text))
	}
	want := []string{"js/linked.js: linked map", "inline.js: inline map", debugID + ": renamed map", "hidden.js: hidden map", "lone.js: lone map"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// declaring returns a bundle in which one entry claims an unpacked size.
func declaring(t *testing.T, name string, size uint64) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
	testkit.Must(t, err)
	manifest, err := archive.Create("manifest.json")
	testkit.Must(t, err)
	_, err = io.WriteString(manifest, `{"files":{"a":{"type":"source_map","url":"~/a.js.map"}}}`)
	testkit.Must(t, errors.Join(err, archive.Close()))
	return data.Bytes()
}

func TestBundlesPastALimitAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"no archive":        {[]byte("text"), errArchive},
		"no manifest":       {Zip(t, "a", ""), errArchive},
		"a broken manifest": {Zip(t, "manifest.json", `{"files":[`), errArchive},
		"many entries":      {Zip(t, slices.Repeat([]string{"a", ""}, maxEntries+1)...), errTooManyEntries},
		"long names":        {Zip(t, slices.Repeat([]string{strings.Repeat("a", 60_000), ""}, 150)...), errTooManyEntries},
		"many listed files": {Zip(t, "manifest.json", `{"files":{`+strings.Repeat(`"a":{},`, maxEntries)+`"a":{}}}`), errTooManyEntries},
		"large maps":        {declaring(t, "a", maxUnpackedBytes+1), errUnpackedSize},
		"a large manifest":  {declaring(t, "manifest.json", maxManifestBytes+1), errUnpackedSize},
	} {
		if _, err := readBundle(bytes.NewReader(c.data), int64(len(c.data))); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzReadBundle changes the archive and the manifest apart, as a changed manifest would fail the archive's CRC.
func FuzzReadBundle(f *testing.F) {
	f.Add(mixedBundle(f), `{"files":{"a":{"url":"~/a.js","headers":{"sourcemap":"../b"}},"b":{"type":"source_map","url":"~/b"}}}`)
	f.Fuzz(func(t *testing.T, archive []byte, manifest string) {
		for _, data := range [][]byte{archive, Zip(t, "a", "script", "b", "map", "manifest.json", manifest)} {
			maps, err := readBundle(bytes.NewReader(data), int64(len(data)))
			if _, refused := refusal(err); err != nil && !refused {
				t.Fatalf("the tool would be told nothing of %v", err)
			}
			for _, m := range maps {
				if strings.HasPrefix(m.file, "../") || m.entry == nil && m.inline == "" {
					t.Fatalf("%+v", m)
				}
				if body, err := m.open(); err == nil {
					_, _ = io.CopyN(io.Discard, body, 1<<20)
				}
			}
		}
	})
}
