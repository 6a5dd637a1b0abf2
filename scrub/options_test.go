package scrub_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

func withPatterns(t testing.TB, list string) *scrub.Scrubber {
	patterns, err := scrub.ParsePatterns(list)
	testkit.Must(t, err)
	return scrub.New(scrub.Options{Patterns: patterns})
}

func TestAPatternsMatchGoesFromEveryFieldInAnyEncoding(t *testing.T) {
	d, own := newDice(), withPatterns(t, "MRN-\\d{3,8}-[A-Z]\r\n\n  zebra\nÜ\\d+")
	for range 2000 {
		id := d.pick("MRN-"+d.text(digits, 3+d.IntN(6))+"-Q", "zebra")
		field := scrub.Field(d.IntN(int(scrub.AppVersion) + 1))
		for name, encoding := range encodings {
			if got := own.Clean(field, "/chart/"+encode(id, encoding)+"/Ü12", 0); got != "/chart/[secret]/[secret]" && (field != scrub.Route || !strings.HasPrefix(name, "html")) {
				t.Fatalf("%s, %s: got %q", id, name, got)
			}
		}
	}
	if got := own.CleanTag("pet", "zebra", 200, nil); got != "[secret]" {
		t.Errorf("a tag became %q", got)
	}
	if _, err := scrub.ParsePatterns("a\nb("); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func TestAPatternThatMatchesPlaceholdersOrNothingSettles(t *testing.T) {
	d := newDice()
	for _, pattern := range []string{`[a-z]{6}`, `x*`, `\S+`, `e`, `\[\w`, `\d`} {
		own := withPatterns(t, pattern)
		for range 1000 {
			text := "A " + d.pick(atoms...) + d.pick(atoms...) + d.pick(atoms...)
			if once := own.Clean(scrub.Message, text, 0); once == "" || own.Clean(scrub.Message, once, 0) != once {
				t.Fatalf("%s: %q became %q", pattern, text, once)
			}
		}
	}
}

func TestAListedTagKeepsItsIDsAndNothingElse(t *testing.T) {
	d, keeping := newDice(), scrub.New(scrub.Options{KeepTags: []string{" order_id", "customer", "account_number", "session_id"}})
	for range 3000 {
		uuid := strings.Join([]string{d.text(hexes, 8), d.text(hexes, 4), d.text(hexes, 4), d.text(hexes, 4), d.text(hexes, 12)}, "-")
		id := d.pick(d.text(digits, 7+d.IntN(12)), uuid, strings.ToUpper(uuid))
		key := d.pick("order_id", "orderId", "Order-ID")
		for _, c := range []struct{ key, value, want string }{
			{key, id, id},
			{key, "ord-" + id, "ord-" + id},
			{key, "order " + id + " of ana@example.com, pin=" + id, "order " + id + " of [email], pin=[secret]"},
			{key, unbreak("gh{{}}p_") + d.mixed(20), "[token]"},
			{d.pick("customer", "accountNumber"), id, id},
			{"customer", "Ana Ruiz", "[personal]"},
			{"session_id", id, "[secret]"},
		} {
			if got := keeping.CleanTag(c.key, c.value, 200, nil); got != c.want {
				t.Fatalf("%s=%s became %s, want %s", c.key, c.value, got, c.want)
			}
		}
		if got := keeping.CleanTag("cart_id", id, 200, nil); got != "[number]" && got != "[token]" {
			t.Fatalf("an unlisted tag became %s", got)
		}
	}
}

// The manual's table of rules is also their test: each row has a name and an example.
func TestEachRuleRemovesItsExampleInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../docs/scrubbing.md")
	testkit.Must(t, err)
	_, table, _ := strings.Cut(string(manual), "## The rules")
	table, _, _ = strings.Cut(table, "\n## ")
	patterns, _ := scrub.ParsePatterns(`MRN-\d+`)
	var names []string
	explaining := scrub.New(scrub.Options{Keys: []string{"diagnosis"}, Patterns: patterns, Explain: func(r scrub.Removal) {
		names = append(names, fmt.Sprintf("%s [%s]", r.Rule.Name, r.Kind))
	}})
	rows := 0
	for row := range strings.Lines(table) {
		if cells := strings.Split(row, "`"); strings.HasPrefix(row, "| `") {
			names, rows = nil, rows+1
			explaining.CleanKnown(scrub.Message, cells[len(cells)-2], 0, scrub.NewKnown("mkowalska"))
			if want := []string{cells[1] + " " + cells[3]}; !slices.Equal(names, want) {
				t.Errorf("%s: got %q, want %q", cells[len(cells)-2], names, want)
			}
		}
	}
	rules, _ := os.ReadFile("rules.go")
	kinds, _ := os.ReadFile("keykinds.go")
	if declared := strings.Count(string(rules)+string(kinds), `Rule{"`); rows != declared {
		t.Errorf("the manual has %d of %d rules", rows, declared)
	}
}
