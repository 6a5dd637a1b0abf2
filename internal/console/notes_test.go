package console

import (
	"slices"
	"strings"
	"testing"
)

func TestANotesWebAddressesBecomeLinks(t *testing.T) {
	for note, want := range map[string][]string{
		"Fixed in https://git.example/shop/pull/412.":                  {"https://git.example/shop/pull/412"},
		"(see http://a.example/x?y=1&z=2#L3), and <https://b.example>": {"http://a.example/x?y=1&z=2#L3", "https://b.example"},
		"[the fix](https://a.example/app/(cart))":                      {"https://a.example/app/(cart)"},
		"javascript:alert(1) and data:text/html,x":                     nil,
	} {
		var links []string
		for _, part := range withLinks(note) {
			if part.Link {
				links = append(links, part.Text)
			}
		}
		if !slices.Equal(links, want) {
			t.Errorf("%s: got %q", note, links)
		}
	}
}

func FuzzANoteKeepsItsText(f *testing.F) {
	f.Add("see (https://a.example/b). http://. HTTPS://x]")
	f.Fuzz(func(t *testing.T, note string) {
		var joined strings.Builder
		for _, part := range withLinks(note) {
			joined.WriteString(part.Text)
			if part.Link && !strings.HasPrefix(strings.ToLower(part.Text), "http") {
				t.Errorf("%q is a link", part.Text)
			}
		}
		if joined.String() != note {
			t.Errorf("got %q", joined.String())
		}
	})
}
