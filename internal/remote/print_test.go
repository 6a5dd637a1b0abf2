package remote

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/internal/figures"
)

func FuzzNoTextControlsTheTerminal(f *testing.F) {
	for _, text := range []string{"\x1b[2J", "\x1b]52;c;YQ==\a", "\u009b31m", "a\rb\x7f\b", "a\n7\tforged", "\u202e\U000E0041", "\xff\x9b", strings.Repeat("é", 200)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var plain, table, asJSON strings.Builder
		value, _ := json.Marshal(text)
		for _, err := range []error{
			Output{Writer: &plain}.text(text), Output{Writer: &table}.table([][]any{{text, text}}), Output{Writer: &asJSON}.json(value),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
		obeyed := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf) }
		if all := plain.String() + table.String() + asJSON.String(); strings.ContainsFunc(all, obeyed) || !utf8.ValidString(all) {
			t.Errorf("printed %q", all)
		}
		if strings.Count(table.String(), "\n") != 1 {
			t.Errorf("one row became %q", table.String())
		}
		var read string
		if err := json.Unmarshal([]byte(asJSON.String()), &read); err != nil || read != string([]rune(text)) {
			t.Errorf("a program reads %q, %v", read, err)
		}
	})
}

func TestARateIsNeverRoundedUp(t *testing.T) {
	for rate, want := range map[float64]string{0: "0.00%", 0.57: "57.00%", 0.999999: "99.99%", 1: "100.00%"} {
		if got := (figures.Release{CrashFreeRate: &rate}).CrashFree(); got != want {
			t.Errorf("%v: got %s, want %s", rate, got, want)
		}
	}
}
