package scrub_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestAFullNameGoesFromASentenceAndARoute(t *testing.T) {
	d := newDice()
	for range 2000 {
		given := d.pick("Ana", "José", "Élodie", "Priya", "Chinedu", "Hiroshi", "Ольга", "Łukasz", "Anne-Marie", "Mark")
		// The family name is in no list.
		name := given + " " + d.pick("", "", "de la ", "van ", "J. ") + "Zo" + d.text("bdklmnr", 1) + d.pick("ovitz", "quist", "aña")
		sentence := d.pick("No invoice for %s", "%s has no seat", "Could not notify %s.", "Patient %s not found", "%s's cart is empty", "失敗: %s")
		cleansTo(t, scrub.Message, fmt.Sprintf(sentence, name), fmt.Sprintf(sentence, "[personal]"))

		slug := strings.NewReplacer(". ", "-", " ", d.pick("-", "_")).Replace(strings.ToLower(name))
		if len(slug+"-17") >= 20 || given == "Mark" {
			continue // A long slug may go as a token, and an everyday word needs a listed name after it.
		}
		path := d.pick("/patients/%s", "/patients/%s/visits", "/team/%s-17")
		cleansTo(t, scrub.Route, fmt.Sprintf(path, slug), fmt.Sprintf(path, "[personal]"))
		cleansTo(t, scrub.Message, "GET "+fmt.Sprintf(path, slug)+" 404", "GET "+fmt.Sprintf(path, "[personal]")+" 404")
	}
}

func TestCapitalisedWordsThatAreNoNameStay(t *testing.T) {
	for status := 100; status < 600; status++ {
		keeps(t, "Request failed: "+http.StatusText(status))
	}
	keeps(t, "Google Maps failed to load", "Apple Pay is not available", "Content Security Policy", "Max Attempts", "Summer Sale",
		"Tue Mar 04 2025 17:45:09 GMT+0100 (Central European Standard Time)", "Intel Mac OS X", "GET /products/blue-mug 404", "/docs/max-width")
}

func TestANameInAScriptsFrameOrPathStays(t *testing.T) {
	keeps(t,
		"    at Ana Ruiz (https://a.example/ana-ruiz/ana-ruiz.js:1:2)",
		"Failed to fetch dynamically imported module: https://a.example/ana-ruiz/ana-ruiz.js",
	)
	removes(t, scrub.Personal, "    at onclick (https://a.example/patients/⟦ana-ruiz⟧:12:7)")
}
