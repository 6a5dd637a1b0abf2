package match

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// An option changes a trace that a test makes.
type option func(*stack.Trace)

func with(t stack.Trace, options ...option) stack.Trace {
	for _, change := range options {
		change(&t)
	}
	return t
}

func on(route string) option    { return func(t *stack.Trace) { t.Route = route } }
func coded(code string) option  { return func(t *stack.Trace) { t.ErrorCode = code } }
func inApp(app string) option   { return func(t *stack.Trace) { t.App = app } }
func after(r ...string) option  { return func(t *stack.Trace) { t.FailedRequests = r } }
func marked(f ...string) option { return func(t *stack.Trace) { t.Fingerprint = f } }
func debugID(id string) option {
	return func(t *stack.Trace) { t.DebugIDs = map[string]string{"https://a.test/m.js": id} }
}

func rendering(column string) option {
	return func(t *stack.Trace) { t.ComponentStack = "\n    at e (https://a.test/m.js:1:" + column + ")" }
}

func tagged(key, value string) option {
	return func(t *stack.Trace) { t.Tags = map[string]string{key: value} }
}

// A grouping gives a letter for each trace. Equal letters are one bug.
type grouping struct {
	want   string
	traces []stack.Trace
}

// checkGroupings identifies each set all at once, and then one trace after another.
func checkGroupings(t *testing.T, cases map[string]grouping) {
	t.Helper()
	for name, c := range cases {
		if got := letters(c.traces...); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		var known []Known
		var identities []int64
		signatures := map[int64]byte{}
		for i, trace := range c.traces {
			d := describe(trace)
			identities = append(identities, Identify(known, []Description{d})[0])
			known = append(known, Known{identities[i], d.Evidence})
			if bug, seen := signatures[stack.Signature(trace)]; seen && bug != c.want[i] {
				t.Errorf("%s: two bugs share the signature of trace %d", name, i)
			}
			signatures[stack.Signature(trace)] = c.want[i]
		}
		if got := asLetters(identities); got != c.want {
			t.Errorf("%s, one by one: got %s, want %s", name, got, c.want)
		}
	}
}

func asLetters(identities []int64) (text string) {
	var seen []int64
	for _, identity := range identities {
		if !slices.Contains(seen, identity) {
			seen = append(seen, identity)
		}
		text += string(rune('a' + slices.Index(seen, identity)))
	}
	return text
}

// thrown makes a report from Chromium with a helper and its caller on the stack.
func thrown(heading string, options ...option) stack.Trace {
	return with(trace("1", "Chrome", heading, "a@m.js:1:100", "b@m.js:1:500"), options...)
}

// bare makes a report with no stack.
func bare(heading string, options ...option) stack.Trace {
	return with(trace("1", "", heading), options...)
}

func TestCodes(t *testing.T) {
	const react = "Error: Minified React error #31; visit https://react.dev/errors/31?"
	checkGroupings(t, map[string]grouping{
		"statuses": {"aba", []stack.Trace{
			thrown("Error: Request 7 failed with status 401"), thrown("Error: Request 8 failed with status 500"), thrown("Error: Request 9 failed with status 401")}},
		"statuses in two releases": {"abab", []stack.Trace{
			thrown("Error: HTTP 401"), thrown("Error: HTTP 500"),
			trace("2", "Chrome", "Error: HTTP 401", "c@m.js:1:200", "d@m.js:1:600"), trace("2", "Chrome", "Error: HTTP 500", "c@m.js:1:200", "d@m.js:1:600")}},
		"error codes":                  {"aba", []stack.Trace{thrown("Error: No", coded("23505")), thrown("Error: No", coded("42501")), thrown("Error: No", coded("23505"))}},
		"no code is no bridge":         {"aab", []stack.Trace{thrown("Error: No"), thrown("Error: No", coded("401")), thrown("Error: No", coded("500"))}},
		"a status under a wider code":  {"ab", []stack.Trace{thrown("Error: HTTP 401", coded("ERR_BAD")), thrown("Error: HTTP 404", coded("ERR_BAD"))}},
		"a status in the request only": {"ab", []stack.Trace{thrown("Error: Request failed", after("GET /a 401")), thrown("Error: Request failed", after("GET /a 500"))}},
		"codes in capitals":            {"ab", []stack.Trace{thrown("Error: Refused with code CARD_LOST"), thrown("Error: Refused with code NO_FUNDS")}},
		"React's arguments in one component": {"aab", []stack.Trace{
			bare(react+"args[]=object%20with%20keys%20%7Brows%7D", rendering("100"), on("/cart")),
			bare(react+"args[]=object%20with%20keys%20%7Blabel%7D", rendering("100"), on("/search")),
			bare(react+"args[]=object%20with%20keys%20%7Brows%7D", rendering("900"), on("/cart"))}},
		"React's arguments with no component": {"aaab", []stack.Trace{
			bare(react+"args[]=object%20with%20keys%20%7Brows%7D", on("/cart")), bare(react+"args[]=object%20with%20keys%20%7Blabel%7D", on("/cart")),
			bare(react+"args[]=object%20with%20keys%20%7Brows%7D", on("/search")), bare(react+"args[]=object%20with%20keys%20%7Bzip%7D", on("/help"))}},
		"React's arguments, once scrubbed away": {"aa", []stack.Trace{bare(react+"[query]", on("/cart")), bare(react+"args[]=undefined", on("/cart"))}},
		"WebAssembly": {"aba", []stack.Trace{
			trace("1", "Chrome", "RuntimeError: unreachable", "$func16@a.wasm:wasm-function[16]:0x5c"),
			trace("1", "Chrome", "RuntimeError: unreachable", "$func17@a.wasm:wasm-function[17]:0x6c"),
			trace("1", "Firefox", "RuntimeError: unreachable executed", "@a.wasm:wasm-function[16]:0x5c")}},
	})
}

func TestErrorsWithNoFrameOfTheApp(t *testing.T) {
	const firefoxFetch, axios = "TypeError: NetworkError when attempting to fetch resource.", "AxiosError: Request failed with status code 500"
	fetchIn := func(caller string, options ...option) stack.Trace {
		return with(trace("1", "Chrome", "TypeError: Failed to fetch", "a@m.js:1:100", caller), options...)
	}
	handled := func(heading string, options ...option) stack.Trace {
		return with(trace("1", "Chrome", heading, "Shell.handleError@m.js:1:100"), options...)
	}
	checkGroupings(t, map[string]grouping{
		"a thrown Response": {"aabc", []stack.Trace{
			bare("Response: HTTP 404 /api/profiles/jake", on("/profile/jake")), bare("Response: HTTP 404 /api/profiles/anna", on("/cart")),
			bare("Response: HTTP 404 /api/tags", on("/cart")), bare("Response: HTTP 500 /api/tags", on("/cart"))}},
		"methods": {"ab", []stack.Trace{bare("Response: HTTP 500 /a/7", after("GET /a/7 500")), bare("Response: HTTP 500 /a/7", after("DELETE /a/7 500"))}},
		"axios by endpoint": {"aba", []stack.Trace{
			thrown(axios, on("/cart"), after("GET /api/cart 500")), thrown(axios, on("/cart"), after("GET /api/tags 500")),
			thrown(axios, on("/home"), after("GET /ads 0", "GET /api/cart 500"))}},
		"axios by route": {"aba", []stack.Trace{thrown(axios, on("/orders/7")), thrown(axios, on("/search")), thrown(axios, on("/orders/81"))}},
		"GraphQL by route": {"ab", []stack.Trace{
			thrown(axios, on("/cart"), after("POST /graphql 500")), thrown(axios, on("/search"), after("POST /graphql 500"))}},
		"no route is no bridge": {"aab", []stack.Trace{thrown(axios), thrown(axios, on("/cart")), thrown(axios, on("/search"))}},
		"a failed fetch by endpoint": {"ababc", []stack.Trace{
			fetchIn("b@m.js:1:500", after("GET /api/cart 0")), fetchIn("b@m.js:1:500", after("GET /api/tags 0")),
			bare(firefoxFetch, after("GET /api/cart 0")), bare(firefoxFetch, after("GET /api/tags 0")), bare(firefoxFetch, after("GET /api/user 0"))}},
		"a failed fetch by route": {"abbac", []stack.Trace{
			fetchIn("b@m.js:1:500", on("/cart")), fetchIn("c@m.js:1:900", on("/search")),
			bare(firefoxFetch, on("/search")), bare(firefoxFetch, on("/cart")), bare(firefoxFetch, on("/help"))}},
		"one endpoint for two callers": {"aa", []stack.Trace{
			fetchIn("b@m.js:1:500", after("GET /api/cart 0")), fetchIn("c@m.js:1:900", after("GET /api/cart 0"))}},
		"a handler's stack": {"abac", []stack.Trace{
			handled("Error: [object Object]", after("GET /api/cart 500")), handled("Error: [object Object]", after("GET /api/tags 500")),
			handled("Error: [object Object]", after("GET /api/cart 500"), on("/help")), handled("Error: Could not load the cart")}},
		"a handler's similar messages": {"ab", []stack.Trace{handled("Error: Could not load the cart"), handled("Error: Could not load the orders")}},
		"Sentry's made-up stack": {"ab", []stack.Trace{
			thrown(": Object captured as exception with keys: errors", on("/cart")), thrown(": Object captured as exception with keys: errors", on("/search"))}},
		"a stack inside the message": {"ab", []stack.Trace{
			trace("1", "Chrome", "Error: Uncaught (in promise): Error: Bad\nError: Bad\n    at a (https://a.test/m.js:1:100)", "Z@polyfills.js:1:9"),
			trace("1", "Chrome", "Error: Uncaught (in promise): Error: Bad\nError: Bad\n    at a (https://a.test/m.js:1:900)", "Z@polyfills.js:1:9")}},
		"a telling message on two routes": {"aa", []stack.Trace{bare("Error: Coupon expired", on("/cart")), bare("Error: Coupon expired", on("/pay"))}},
		"a message alone leads to no frames": {"aab", []stack.Trace{
			thrown("Error: No id", on("/cart")), bare("Error: No id", on("/cart")), bare("Error: No id", on("/search"))}},
		"an unrelated failed request": {"aabb", []stack.Trace{
			thrown("TypeError: e is not iterable", after("GET /a 500")), thrown("TypeError: e is not iterable", after("GET /b 404")),
			thrown("Error: Bad price", after("GET /a 500")), thrown("Error: Bad price", after("GET /b 404"))}},
		"two actions of one resource": {"aba", []stack.Trace{
			thrown(axios, after("POST /api/payments/refund 500")), thrown(axios, after("POST /api/payments/capture 500")),
			thrown(axios, after("POST /api/payments/refund 500"), on("/help"))}},
		"beacons before an error of another kind": {"aa", []stack.Trace{
			bare("Error: Coupon expired", after("POST /g/collect 0")), bare("Error: Coupon expired", after("POST /v1/t 0"))}},
		"a missing chunk, whoever asked for it": {"aaaaa", []stack.Trace{
			thrown("ChunkLoadError: Loading chunk 7 failed."), trace("1", "Chrome", "Error: Loading chunk 9 failed.", "c@m.js:1:900"),
			thrown("Error: Loading CSS chunk 7 failed.", coded("CSS_CHUNK_LOAD_FAILED")), bare("TypeError: Importing a module script failed.", rendering("100")),
			bare("TypeError: error loading dynamically imported module: https://a.test/a.js", rendering("900"))}},
		"scripts that a release removed": {"aa", []stack.Trace{
			bare("TypeError: Failed to fetch dynamically imported module: https://a.test/cart-B1xQabcd.js", on("/cart")),
			bare("TypeError: Importing a module script failed.", on("/search"))}},
	})
}

func TestOneFaultInOtherWords(t *testing.T) {
	var translated []stack.Trace
	for message := range strings.SplitSeq("Load failed|cancelled|annulé|Abgebrochen|cancelado|已取消|отменено|The request timed out.|"+
		"Die Netzwerkverbindung wurde unterbrochen.|La connexion réseau a été perdue.|La conexión a Internet parece estar desactivada.", "|") {
		translated = append(translated, bare("TypeError: "+message))
	}
	checkGroupings(t, map[string]grouping{
		"Safari's translations": {strings.Repeat("a", len(translated)), translated},
		"an app's own TypeErrors": {"abcd", []stack.Trace{
			bare("TypeError: cancelled"), bare("TypeError: Bad price"), thrown("TypeError: Prix erroné"), trace("1", "Firefox", "TypeError: Quantité erronée")}},
		"axios's lost connections": {"aa", []stack.Trace{
			bare("AxiosError: Network Error", coded("ERR_NETWORK")), bare("AxiosError: Request aborted", coded("ECONNABORTED"))}},
		"response.json()": {"aaa", []stack.Trace{
			bare(`SyntaxError: Unexpected token '<', "<html>" is not valid JSON`, on("/cart")),
			bare("SyntaxError: JSON.parse: unexpected character at line 1 column 1 of the JSON data", on("/cart")),
			bare("SyntaxError: The string did not match the expected pattern.", on("/cart"))}},
		"circular JSON": {"aaa", []stack.Trace{
			thrown("TypeError: Converting circular structure to JSON\n    --> starting at object with constructor 'e'\n    --- property 'a' closes the circle"),
			trace("1", "Firefox", "TypeError: cyclic object value", "a@m.js:1:100", "b@m.js:1:500"),
			trace("2", "Safari", "TypeError: JSON.stringify cannot serialize cyclic structures.", "a@m.js:1:200", "b@m.js:1:600")}},
		"a wording inside the app's message": {"aab", []stack.Trace{
			bare("Error: Not saved: Failed to fetch"), bare("Error: Not saved: TypeError: Load failed"), bare("Error: Not paid: Load failed")}},
		"an engine's error made into an Error": {"aa", []stack.Trace{
			thrown("Error: TypeError: Cannot read properties of null (reading 'zip')"),
			trace("2", "Firefox", `Error: TypeError: can't access property "zip", e is null`, "a@m.js:1:200", "b@m.js:1:600")}},
		"other names at one position": {"aa", []stack.Trace{
			thrown("InvalidStateError: The source image could not be decoded."),
			trace("1", "Firefox", "NS_ERROR_FAILURE: Component is not available", "a@m.js:1:104", "b@m.js:1:500")}},
		"other families at one position": {"aa", []stack.Trace{
			thrown("TypeError: e is not a function or its return value is not iterable"),
			trace("1", "Firefox", "TypeError: e is not a function", "a@m.js:1:100", "b@m.js:1:500")}},
	})
}

func TestOnePlaceUnderOtherAddresses(t *testing.T) {
	const zip = "TypeError: Cannot read properties of undefined (reading 'zip')"
	at := func(frames ...string) stack.Trace { return trace("1", "Chrome", zip, frames...) }
	checkGroupings(t, map[string]grouping{
		"an inline script":      {"aab", []stack.Trace{at("@orders:30:5"), at("@cart:48:5"), at("@help:30:19")}},
		"two lines of one page": {"ab", []stack.Trace{at("@orders:30:5"), at("@orders:48:5")}},
		"a hash in the folder":  {"aab", []stack.Trace{at("a@3c9ddd76/m.js:1:100"), at("b@dacc4b92/m.js:1:140"), at("c@dacc4b92/m.js:1:900")}},
		"a scrubbed folder": {"aab", []stack.Trace{
			at("total@[token]/m.js:1:100", "b@[token]/m.js:1:300"), at("total@[token]/m.js:1:140", "b@[token]/m.js:1:340"), at("c@[token]/m.js:1:900")}},
		"two chunks with no name":    {"ab", []stack.Trace{with(at("a@chunk-XBHRPELR.js:1:100"), on("/cart")), with(at("a@chunk-TDZFEMQK.js:1:700"), on("/cart"))}},
		"a module in two chunks":     {"aa", []stack.Trace{at("byline@526.46ae9f86.js:1:100"), at("byline@662.b4cd7dee.js:1:100")}},
		"a script named by its hash": {"ab", []stack.Trace{at("render@DlAUqK2U.js:1:100"), at("render@DlAUqK2U.js:1:200")}},
		"a new debug id":             {"aab", []stack.Trace{with(at("a@m.js:1:100"), debugID("1")), with(at("a@m.js:1:140"), debugID("2")), with(at("b@m.js:1:900"), debugID("2"))}},
	})
}

func TestAppsAndFingerprints(t *testing.T) {
	const price, byDefault = "Error: Bad price", "{{ default }}"
	checkGroupings(t, map[string]grouping{
		"apps":                  {"abca", []stack.Trace{thrown(price, inApp("shop")), thrown(price, inApp("desk")), thrown(price), thrown(price, inApp("shop"))}},
		"equal fingerprints":    {"aab", []stack.Trace{thrown(price, marked("pay")), bare("TypeError: x", coded("500"), marked("pay")), thrown(price, marked("pay", "eu"))}},
		"a fingerprint per app": {"ab", []stack.Trace{thrown(price, marked("pay")), thrown(price, marked("pay"), inApp("shop"))}},
		"elements stay apart":   {"ab", []stack.Trace{thrown(price, marked("a", "bc")), thrown(price, marked("ab", "c"))}},
		"the error's type": {"aab", []stack.Trace{
			thrown(price, marked("{{ error.type }}")), bare("Error: No stock", marked("{{type}}")), thrown("TypeError: x", marked("{{ error.type }}"))}},
		"the message": {"aba", []stack.Trace{
			thrown("Error: Plan 1", marked("{{ message }}")), thrown("Error: Plan 2", marked("{{ message }}")), bare("TypeError: Plan 1", marked("{{ error.value }}"))}},
		"the transaction": {"abac", []stack.Trace{
			thrown(price, marked("{{ transaction }}"), on("/orders/7"), tagged("transaction", "/orders/:id")),
			thrown(price, marked("{{ transaction }}"), on("/cart")),
			bare("Error: No stock", marked("{{ transaction }}"), on("/orders/8"), tagged("transaction", "/orders/:id")),
			thrown(price, marked("{{ transaction }}"), on("/help"))}},
		"a tag beside the default": {"aba", []stack.Trace{
			thrown(price, marked(byDefault, "{{ tags.plan }}"), tagged("plan", "pro")), thrown(price, marked(byDefault, "{{ tags.plan }}"), tagged("plan", "free")),
			thrown(price, marked(byDefault, "pro"))}},
		"the frame, in two builds": {"aab", []stack.Trace{
			with(trace("1", "Chrome", price, "total@cart-B1xQabcd.js:1:9"), marked("{{ stack.function }}", "{{ stack.filename }}")),
			with(trace("2", "Firefox", "Error: No stock", "total@cart-C2yRabcd.js:1:90"), marked("{{ stack.function }}", "{{ stack.filename }}")),
			with(trace("2", "Chrome", price, "quote@cart-C2yRabcd.js:1:9"), marked("{{ stack.function }}", "{{ stack.filename }}"))}},
		"the default alone": {"aaa", []stack.Trace{thrown(price), thrown(price, marked(byDefault)), thrown(price, marked("{{default}}"))}},
		"the default, split": {"abcdea", []stack.Trace{
			thrown(price, marked(byDefault, "eu")), thrown(price, marked(byDefault, "us")), thrown(price), thrown(price, marked("eu")),
			thrown("Error: No stock", marked(byDefault, "eu")), with(trace("2", "Firefox", price, "a@m.js:1:200", "b@m.js:1:600"), marked(byDefault, "eu"))}},
	})
}

// A wrapper of React's changes nothing: not the title, not the group, and not the signature.
func TestReactsWrapperIsItsCause(t *testing.T) {
	wrappers := []string{
		"Minified React error #520; visit https://react.dev/errors/520 for the full message", "Minified React error #423; visit it",
		"There was an error while hydrating this Suspense boundary. Switched to client rendering.",
		"There was an error during concurrent rendering but React was able to recover by instead synchronously rendering the entire root.",
	}
	causes := []string{"TypeError: e is not iterable", "RangeError: Invalid time value", "Error: No cart: try again", "Error: Minified React error #418; visit it"}
	rapid.Check(t, func(t *rapid.T) {
		heading := rapid.SampledFrom(causes).Draw(t, "cause")
		frames := rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,6}@(m|vendor)\.js:1:[1-9][0-9]{0,3}`), 0, 4)
		browser := rapid.SampledFrom([]string{"Chrome", "Firefox"}).Draw(t, "browser")
		cause := trace("1", browser, heading, frames.Draw(t, "frames")...)
		wrapped := cause
		for _, message := range rapid.SliceOfN(rapid.SampledFrom(wrappers), 1, 2).Draw(t, "wrappers") {
			outer := trace("1", browser, "Error: "+message, frames.Draw(t, "React's frames")...)
			outer.Stack += "Caused by: " + wrapped.ErrorName + ": " + wrapped.Message + "\n" + wrapped.Stack
			wrapped = outer
		}
		if got, want := describe(wrapped), describe(cause); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if stack.Signature(wrapped) != stack.Signature(cause) {
			t.Error("the signatures differ")
		}
	})
}

func TestNoiseHasAGroupForEachAppAndKind(t *testing.T) {
	noise := func(reason string) option { return func(t *stack.Trace) { t.Noise = reason } }
	checkGroupings(t, map[string]grouping{"noise": {"aabcd", []stack.Trace{
		thrown("Error: No", noise("crawler")), with(trace("2", "", "TypeError: x"), noise("crawler"), marked("pay")),
		thrown("Error: No", noise("level")), thrown("Error: No", noise("crawler"), inApp("shop")), thrown("Error: No")}}})
}

func TestGroupedByNamesWhatIsCompared(t *testing.T) {
	for want, trace := range map[string]stack.Trace{
		"the top 2 frames":                thrown("Error: Bad price"),
		"Without source maps":             thrown("Error: Bad price"),
		"error and error code,":           thrown("Error: Bad price", coded("E_PRICE")),
		"error, HTTP status and endpoint": bare("Error: HTTP 500", after("GET /api/cart 500")),
		"a section of the app's routes":   bare("TypeError: Load failed", on("/cart")),
		"takes the place of all other":    thrown("Error: Bad price", marked("pay")),
		"also have the same fingerprint":  thrown("Error: Bad price", marked("{{ default }}", "pay")),
		"a chunk of the app did not load": thrown("ChunkLoadError: Loading chunk 7 failed."),
	} {
		if got := describe(trace).GroupedBy; !strings.Contains(got, want) || strings.Contains(got, "price") || strings.Contains(got, "cart") {
			t.Errorf("%q should say %q, and quote nothing", got, want)
		}
	}
}

func TestAGroupOfEarlierRulesKeepsItsReports(t *testing.T) {
	const price = "Error: Bad price"
	stored := []stack.Trace{thrown("Error: HTTP 401"), thrown("Error: HTTP 500"), thrown(price), trace("1", "Chrome", price, "c@m.js:1:900")}
	var known []Known
	for _, trace := range stored {
		known = append(known, Known{7, describe(trace).Evidence})
	}
	for i, trace := range stored {
		next := with(trace, on("/cart"), coded("E_NEW"), after("GET /api/cart 500"))
		if got := Identify(known, []Description{describe(next)})[0]; got != 7 {
			t.Errorf("the next report of trace %d has a group of its own", i)
		}
	}
}

func TestEvidenceOfAnotherVersionIsIgnored(t *testing.T) {
	d := describe(thrown("Error: Bad price"))
	older := slices.Clone(d.Evidence)
	older[0] = Version - 1
	if Identify([]Known{{7, older}, {7, d.Evidence[:9]}}, []Description{d})[0] == 7 {
		t.Error("it was compared")
	}
}

func TestRebuilt(t *testing.T) {
	at := func(frames ...string) stack.Trace { return trace("1", "Chrome", "Error: Bad price", frames...) }
	for name, c := range map[string]struct {
		before, after stack.Trace
		want          bool
	}{
		"a new hash":            {at("a@index-B1xQabcd.js:1:9"), at("a@index-C2yRabcd.js:1:9"), true},
		"the caller's new hash": {at("a@u.1a2b3c4d.js:1:9", "b@7.1a2b3c4d.js:1:9"), at("a@u.1a2b3c4d.js:1:9", "b@7.5e6f7a8b.js:1:9"), true},
		"a new folder":          {at("a@3c9ddd76/m.js:1:9"), at("a@dacc4b92/m.js:1:9"), true},
		"a new debug id":        {with(at("a@m.js:1:9"), debugID("1")), with(at("a@m.js:1:9"), debugID("2")), true},
		"a new bare hash":       {at("a@DlAUqK2U.js:1:9"), at("a@BGjaYtjk.js:1:9"), true},
		"one more frame":        {at("a@chunk-XBHRPELR.js:1:9"), at("a@chunk-XBHRPELR.js:1:9", "b@chunk-TDZFEMQK.js:1:9"), false},
		"another script":        {at("a@cart-B1xQabcd.js:1:9"), at("a@user-C2yRabcd.js:1:9"), false},
		"another CDN path":      {at("a@v1.2/index-B1xQabcd.js:1:9"), at("a@v1.3/index-B1xQabcd.js:1:9"), false},
		"a first debug id":      {at("a@m.js:1:9"), with(at("a@m.js:1:9"), debugID("2")), false},
		"another page":          {at("a@orders/1042:1:9"), at("a@orders/1043:1:9"), false},
	} {
		if got := Rebuilt(describe(c.before).Build, describe(c.after).Build); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
		if c.want && stack.Signature(c.before) == stack.Signature(c.after) {
			t.Errorf("%s: the builds share a signature", name)
		}
	}
}

func TestLabels(t *testing.T) {
	for want, trace := range map[string]stack.Trace{
		"Error: Bad price | total (m.js) | ": trace("1", "Chrome", "Error: Bad price\nof two lines", "a@vendor.js:1:1", "Cart.total@m.js:1:1"),
		"TypeError: x | m.js | ":             trace("1", "Firefox", ": Uncaught TypeError: x", "a/<@m.js:1:1"),
		"coupon expired |  | ":               {Message: "coupon expired"},
		"Error: No | format (m.js) | total (m.js) ← m.js:1:70": trace("1", "Chrome", "Error: No",
			"format@m.js:1:1", "total@m.js:1:30", "e@m.js:1:70", "main@m.js:1:90"),
		"Error: No | m.js | m.js:1:500 · code 401":          thrown("Error: No", coded("401")),
		"AxiosError: Network Error |  | POST /api/orders/*": thrown("AxiosError: Network Error", after("POST /api/orders/7 0")),
		"TypeError: Load failed |  | on /cart":              bare("TypeError: Load failed", on("/cart/7")),
		"Error: No |  | eu":                                 bare("Error: No", marked("{{ default }}", "eu")),
	} {
		if d := describe(trace); d.Title+" | "+d.Culprit+" | "+d.Caller != want {
			t.Errorf("got %q, %q and %q, want %q", d.Title, d.Culprit, d.Caller, want)
		}
	}
}
