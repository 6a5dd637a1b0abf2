package scrub_test

import (
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

// removesKnown checks that exactly the parts between ⟦ and ⟧ become [personal].
func removesKnown(t *testing.T, field scrub.Field, known *scrub.Known, texts ...string) {
	t.Helper()
	for _, text := range texts {
		want := marked.ReplaceAllString(text, "[personal]")
		if got := scrubber.CleanKnown(field, unmark.Replace(text), 0, known); got != want {
			t.Errorf("\n  in: %q\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func TestAKnownNameGoesInEverySpelling(t *testing.T) {
	known := scrub.NewKnown("Märta O'Kowalska", "pixel_wrenna88")
	removesKnown(t, scrub.Message, known,
		"No seat for ⟦Märta O'Kowalska⟧.", "⟦KOWALSKA, MARTA⟧ is away", "⟦Maerta⟧'s cart", "hi ⟦Ma\u0308rta⟧",
		"GET /p/⟦M%C3%A4rta%20O%27Kowalska⟧ 404", `"⟦M\u00e4rta⟧"`, "⟦M&auml;rta⟧", "avatar_⟦marta⟧_2.png", "⟦martakowalska⟧",
		"draftOf⟦Marta⟧", "owner ⟦mkowalska⟧", "⟦Kowalskas⟧ Konto", "@⟦pixel_wrenna88⟧ left", "reading '⟦Kowalska⟧'",
		"a smartass in Martaban, o well")
	removesKnown(t, scrub.Route, known, "/people/⟦marta-kowalska⟧/edit")
	removesKnown(t, scrub.RequestID, known, "req-⟦kowalska⟧-17")
	removesKnown(t, scrub.Message, scrub.NewKnown("山田 太郎", "Иван Петров"), "こんにちは⟦山田太郎⟧さん", "⟦山田⟧様", "нет ⟦ПЕТРОВА⟧")
	removesKnown(t, scrub.Stack, known, "    at render (https://a.example/u/⟦kowalska⟧/page:1:2)")
}

func TestACommonNameGoesWhereItIsWrittenAsOne(t *testing.T) {
	removesKnown(t, scrub.Message, scrub.NewKnown("Will Page", "Al Li"),
		"No seat for ⟦will page⟧", "Hello, ⟦Will⟧!", "⟦Will⟧ has no seat", "owner=⟦will⟧", "Sorry ⟦Al⟧", "⟦Li, Al⟧",
		"Page not found, will retry", "Al is not a function", "e.Li is undefined", "(reading 'page')", "<li> in <Page>")
}

func TestKnownNamesDamageNoFrameOrEngineWording(t *testing.T) {
	for _, name := range []string{"Al", "Ed", "Jo Wu", "Max Read", "null", "undefined", "Type", "Error", "object", "assets", "index", "map", "e", "at", "personal"} {
		known := scrub.NewKnown(name)
		for _, r := range shopReports(t) {
			for _, text := range []string{r.Message, r.Stack, r.ComponentStack} {
				if got, want := scrubber.CleanKnown(scrub.Stack, text, 0, known), scrubber.Clean(scrub.Stack, text, 0); got != want {
					t.Fatalf("%s\n got: %q\nwant: %q", name, got, want)
				}
			}
		}
	}
	removesKnown(t, scrub.Stack, scrub.NewKnown("Ember Marlowe"),
		"    at Ember.run (https://ember.example/node_modules/ember/marlowe.js:1:2)")
}

func TestAKnownPhoneGoesInEverySpelling(t *testing.T) {
	known := scrub.NewKnown("+44 20 7946 0958", "55-0142")
	removesKnown(t, scrub.RequestID, known, "sms-⟦+442079460958⟧", "⟦020 7946 0958⟧", "⟦0044 (0)20 7946-0958⟧", "a-⟦79460958⟧-b", "2079460959")
	removesKnown(t, scrub.Message, known, "call ⟦550142⟧ or ⟦55 01 42⟧", "at a.js:1:550142")
	if got := scrubber.CleanKnown(scrub.Message, "to 020_7946_0958", 0, known); strings.Contains(got, "0958") {
		t.Errorf("got %q", got)
	}
}

func TestNothingKnownIsNil(t *testing.T) {
	if known := scrub.NewKnown("", " ", "-", "17"); known != nil {
		t.Errorf("got %v", known)
	}
}
