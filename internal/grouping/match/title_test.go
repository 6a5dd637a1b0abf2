package match_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/grouping/match"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// describeSent describes an error as it is stored: scrubbed, and cut to length.
func describeSent(t *testing.T, name, message, frames string) match.Description {
	t.Helper()
	body, err := json.Marshal(map[string]string{
		"scope": "window.error", "appVersion": "1.0.0", "errorName": name, "message": message, "stack": frames,
	})
	testkit.Must(t, err)
	trace := cleanTrace(t, body)
	return match.Describe(trace, stack.Frames(trace.Stack), nil)
}

func TestTitlesSayWhatHappened(t *testing.T) {
	const advice = " for the full message or use the non-minified dev environment for full errors and additional helpful warnings."
	const zodIssue = `
  {
    "code": "invalid_type",
    "expected": "number",
    "received": "string",
    "path": [
      "items",
      0,
      "price"
    ],
    "message": "Expected number, received string"
  },`
	for _, c := range []struct{ name, message, want string }{
		{"Error", "Minified React error #31; visit https://react.dev/errors/31?args[]=object%20with%20keys%20%7Bid%2C%20rows%7D" + advice,
			"React error #31: An object was rendered as a child (object with keys {id, rows})"},
		{"", "Uncaught Error: Minified React error #185; visit https://react.dev/errors/185" + advice, "React error #185: State is updated in an endless loop"},
		{"Error", "Minified React error #999; visit https://react.dev/errors/999" + advice, "React error #999"},
		{"Error", "NG0203", "NG0203: inject() was called outside an injection context"},
		{"Error", "NG04002: 'shop/about'", "NG04002: No route matches the URL ('shop/about')"},
		{"Error", "Uncaught (in promise): Error: NG0200\nError: NG0200\n    at Xe (https://a.test/m.js:1:2)", "NG0200: Services depend on each other in a circle"},
		{"Error", "NG0201: No provider for Cart found", "Error: NG0201: No provider for Cart found"},
		{"Error", "NG0999", "Error: NG0999"},
		{"ZodError", "[" + strings.Repeat(zodIssue, 5), "ZodError: items.0.price: Expected number, received string"},
		{"ZodError", `[{"expected":"string","code":"invalid_type","path":["email"],"message":"Invalid input: expected string, received undefined"}]`,
			"ZodError: email: Invalid input: expected string, received undefined"},
		{"ZodError", `[{"code":"too_small","path":["password"],"message":"Too short"}]`, "ZodError: password: Too short"},
		{"ZodError", `[{"code":"invalid_value","path":[],"message":"Expected \"on\""}]`, `ZodError: Expected "on"`},
		{"Error", `[{"instancePath":"/age","keyword":"minimum","message":"must be >= 0"}]`, "Error: /age: must be >= 0"},
		{"Error", "Invalid settings:\n\n  port is missing\n  host is missing", "Error: Invalid settings: port is missing"},
		{"Error", "[\n  1,\n  2\n]", "Error: [ 1,"},
	} {
		if got := describeSent(t, c.name, c.message, "").Title; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCircularJSONIsOneBugInEveryWording(t *testing.T) {
	const v8 = "Converting circular structure to JSON\n    --> starting at object with constructor '"
	const v8Frames = "\n    at JSON.stringify (<anonymous>)\n    at save (https://a.test/m.js:1:105)\n    at https://a.test/m.js:1:500"
	const otherFrames = "save@https://a.test/m.js:1:105\n@https://a.test/m.js:1:500"
	wordings := [][2]string{
		{v8 + "Object'\n    --- property 'self' closes the circle", v8Frames},
		{v8 + "HTMLButtonElement'\n    |     property '__reactFiber$k2x9' -> object with constructor 'Ju'\n    --- property 'stateNode' closes the circle", v8Frames},
		{v8 + "Array'\n    |     index 404 -> object with constructor 'e'\n    |     ...\n    --- property 'code' closes the circle", v8Frames},
		{"cyclic object value", otherFrames},
		{"JSON.stringify cannot serialize cyclic structures.", "stringify@[native code]\n" + otherFrames},
	}
	for _, form := range []struct{ name, before, after string }{
		{"TypeError", "", ""}, {"", "Uncaught TypeError: ", ""}, {"Error", "", ""}, {"Error", "Not saved: ", ""}, {"TypeError", "Not saved: ", ""},
		{"SaveError", "Draft 7: not saved: TypeError: ", ""}, {"Error", "Not saved (", ")"}, {"Error", "Not saved - ", ""},
	} {
		for _, withFrames := range []bool{true, false} {
			var descriptions []match.Description
			for _, w := range wordings {
				message, frames := form.before+w[0]+form.after, w[1]
				if !withFrames {
					frames = ""
				} else if frames == v8Frames {
					frames = form.name + ": " + message + frames
				}
				descriptions = append(descriptions, describeSent(t, form.name, message, frames))
			}
			identities := match.Identify(nil, descriptions)
			for i, identity := range identities {
				if identity != identities[0] {
					t.Errorf("%+v, with frames %v: %q is another bug", form, withFrames, descriptions[i].Title)
				}
			}
		}
	}
}
