package match

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// trace makes a report of "Name: message" at frames such as "pay@main.js:1:20", in
// the form of the browser's engine.
func trace(version, browser, heading string, frames ...string) stack.Trace {
	name, message, _ := strings.Cut(heading, ": ")
	t := stack.Trace{Scope: "window.error", AppVersion: version, Browser: browser, ErrorName: name, Message: message}
	for _, frame := range frames {
		function, at, _ := strings.Cut(frame, "@")
		if browser == "Chrome" {
			t.Stack += fmt.Sprintf("    at %s (https://a.test/%s)\n", function, at)
		} else {
			t.Stack += fmt.Sprintf("%s@https://a.test/%s\n", function, at)
		}
	}
	return t
}

func describe(t stack.Trace) Description {
	return Describe(t, stack.Frames(t.Stack), stack.Frames(t.ComponentStack))
}

// letters names the groups of traces, such as "aab".
func letters(traces ...stack.Trace) string {
	var descriptions []Description
	for _, t := range traces {
		descriptions = append(descriptions, describe(t))
	}
	return asLetters(Identify(nil, descriptions))
}

func TestWordingsOfOneFault(t *testing.T) {
	faults := [][]string{
		{"TypeError: Cannot read properties of undefined (reading 'zip')", "TypeError: Cannot read property 'zip' of null",
			`TypeError: can't access property "zip", e.address is undefined`, "TypeError: undefined is not an object (evaluating 't.address.zip')",
			"TypeError: Cannot destructure property 'zip' of 'e' as it is undefined.", ": Uncaught TypeError: Cannot read properties of null (reading 'zip')"},
		{"TypeError: Cannot read properties of undefined (reading 'city')"},
		{"TypeError: e.items.find is not a function", "TypeError: t.items.find is not a function. (In 't.items.find(n)', 't.items.find' is undefined)"},
		{"TypeError: e is not a function", "TypeError: (0 , r.A) is not a function"},
		{"TypeError: e is not iterable", "TypeError: t.rows is not iterable"},
		{"ReferenceError: gtag is not defined", "ReferenceError: Can't find variable: gtag"},
		{"ReferenceError: fbq is not defined"},
		{"ReferenceError: Cannot access 'n' before initialization", "ReferenceError: can't access lexical declaration 'r' before initialization",
			"ReferenceError: Cannot access uninitialized variable."},
		{"RangeError: Maximum call stack size exceeded.", "InternalError: too much recursion"},
		{"TypeError: Failed to fetch", "TypeError: Failed to fetch (a.test)", "TypeError: NetworkError when attempting to fetch resource.", "TypeError: Load failed"},
		{"Error: Load failed"},
		{"TypeError: Failed to fetch dynamically imported module: https://a.test/a.js", "TypeError: Importing a module script failed."},
		{`SyntaxError: Unexpected token '<', "<html>" is not valid JSON`, "SyntaxError: JSON Parse error: Unrecognized token '<'",
			"SyntaxError: JSON.parse: unexpected character at line 1 column 1 of the JSON data"},
		{"RangeError: Invalid time value", "RangeError: invalid date", "RangeError: Invalid Date"},
		{"QuotaExceededError: The quota has been exceeded.", "QuotaExceededError: Failed to execute 'setItem' on 'Storage'"},
		{"Error: Minified React error #31; visit https://react.dev/errors/31", "Error: Minified React error #31; visit it for the full message"},
		{"Error: Minified React error #185; visit https://react.dev/errors/185"},
	}
	var traces []stack.Trace
	want := ""
	for i, wordings := range faults {
		for _, heading := range wordings {
			traces, want = append(traces, trace("1", "", heading)), want+string(rune('a'+i))
		}
	}
	if got := letters(traces...); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestIdentify(t *testing.T) {
	const zip, price = "TypeError: Cannot read properties of undefined (reading 'zip')", "Error: Bad price"
	in := func(component string) stack.Trace {
		return with(trace("1", "Chrome", "Error: Minified React error #31", "a@vendor.js:1:9"), func(t *stack.Trace) {
			t.ComponentStack = "\n    at div (<anonymous>)\n    at e (https://a.test/m.js:1:" + component + ")"
		})
	}
	scoped := func(scope, message string) stack.Trace { return stack.Trace{Scope: scope, Message: message} }
	for name, c := range map[string]grouping{
		"Safari's columns": {"aab", []stack.Trace{
			trace("1", "Chrome", price, "a@m.js:1:100", "b@m.js:1:500"), trace("1", "Safari", price, "a@m.js:1:109", "b@m.js:1:507"),
			trace("1", "Safari", price, "a@m.js:1:109", "c@m.js:1:570")}},
		"Safari's tail calls": {"aa", []stack.Trace{
			trace("1", "Chrome", price, "a@m.js:1:100", "b@m.js:1:500", "c@m.js:1:900"), trace("1", "Safari", price, "a@m.js:1:109", "c@m.js:1:901")}},
		"Firefox's old wording": {"aa", []stack.Trace{
			trace("1", "Chrome", zip, "a@m.js:1:110"), trace("1", "Firefox", "TypeError: e.address is undefined", "a@m.js:1:100")}},
		"an unknown wording": {"aa", []stack.Trace{
			trace("1", "Chrome", "TypeError: Illegal invocation", "a@m.js:1:110"), trace("1", "Firefox", "TypeError: 'x' called on a wrong object", "a@m.js:1:100")}},
		"neighbours in one engine": {"ab", []stack.Trace{trace("1", "Chrome", zip, "a@m.js:1:110"), trace("1", "Chrome", zip, "a@m.js:1:120")}},
		"a short stack is no bridge": {"aab", []stack.Trace{
			trace("1", "Firefox", price, "a@m.js:1:100"),
			trace("1", "Chrome", price, "a@m.js:1:100", "b@m.js:1:500"), trace("1", "Chrome", price, "a@m.js:1:100", "c@m.js:1:900")}},
		"no stack is no bridge": {"aab", []stack.Trace{
			trace("1", "Firefox", price), trace("1", "Chrome", price, "total@m.js:1:100"), trace("2", "Chrome", price, "quote@m.js:1:900")}},
		"unrelated messages at one place": {"ab", []stack.Trace{
			trace("1", "Chrome", "Error: Card declined", "a@m.js:1:100"), trace("1", "Chrome", "Error: Session has expired", "a@m.js:1:100")}},
		"similar messages in two releases": {"ab", []stack.Trace{
			trace("1", "Chrome", "Error: Could not load cart", "a@m.js:1:100"), trace("2", "Chrome", "Error: Could not load orders", "a@m.js:1:900")}},
		"other scripts in two releases": {"aba", []stack.Trace{
			trace("1", "Chrome", zip, "a@cart-B1xQabcd.js:1:100"), trace("2", "Chrome", zip, "a@user-C2yRabcd.js:1:100"),
			trace("3", "Chrome", zip, "b@cart-D3zSabcd.js:1:400")}},
		"no version": {"aab", []stack.Trace{
			trace("", "Chrome", zip, "a@m.1a2b3c4d.js:1:100"), trace("", "Chrome", zip, "b@m.5e6f7a8b.js:1:140"),
			trace("", "Chrome", zip, "c@m.5e6f7a8b.js:1:900")}},
		"a new build of one version": {"aab", []stack.Trace{
			trace("1", "Chrome", zip, "a@index-B1xQabcd.js:1:100"), trace("1", "Chrome", zip, "a@index-C2yRabcd.js:1:100"),
			trace("1", "Chrome", zip, "b@index-C2yRabcd.js:1:900")}},
		"a new build of the caller alone": {"aa", []stack.Trace{
			trace("", "Chrome", zip, "a@util-A0wPabcd.js:1:9", "b@index-B1xQabcd.js:1:100"),
			trace("", "Chrome", zip, "a@util-A0wPabcd.js:1:9", "b@index-C2yRabcd.js:1:140")}},
		"namesake chunks of two pages": {"ab", []stack.Trace{
			with(trace("1", "Chrome", zip, "a@page-1a2b3c4d.js:1:100"), on("/shop/cart")),
			with(trace("1", "Chrome", zip, "b@page-5e6f7a8b.js:1:700"), on("/shop/orders"))}},
		"chunks named like libraries": {"abacd", []stack.Trace{
			trace("1", "Chrome", zip, "a@zone-editor-x.js:1:100"), trace("1", "Chrome", zip, "b@zone-editor-x.js:1:900"),
			trace("1", "Firefox", `TypeError: can't access property "zip", e is undefined`, "a@zone-editor-x.js:1:96"),
			trace("1", "Chrome", zip, "a@Vendors-DDjACaYg.js:1:100", "r@m.js:1:5"), trace("1", "Chrome", zip, "b@Vendors-DDjACaYg.js:1:900", "r@m.js:1:5")}},
		"a minified error name": {"aa", []stack.Trace{trace("1", "Chrome", "e: Bad price", "a@m.js:1:100"), trace("2", "Chrome", "Rt: Bad price", "b@m.js:1:400")}},
		"the depth of a recursion": {"aa", []stack.Trace{
			trace("1", "Chrome", price, "a@m.js:1:100", "a@m.js:1:150", "b@m.js:1:500"),
			trace("1", "Chrome", price, "a@m.js:1:100", "a@m.js:1:150", "a@m.js:1:150", "b@m.js:1:500")}},
		"two faults side by side": {"ab", []stack.Trace{
			trace("1", "Chrome", "TypeError: e is not a function", "a@m.js:1:100"), trace("1", "Firefox", "TypeError: e is not iterable", "b@m.js:1:130")}},
		"other values in two releases": {"aa", []stack.Trace{
			with(trace("1", "Chrome", "Error: No agent serves the queue refunds", "a@m.js:1:100", "b@m.js:1:200"), on("/queues")),
			with(trace("2", "Chrome", "Error: No agent serves the queue hardware", "c@m.js:1:400", "d@m.js:1:502"), on("/queues"))}},
		"an inline script": {"aa", []stack.Trace{trace("1", "Chrome", zip, "a@orders/7:30:5"), trace("1", "Chrome", zip, "a@orders/81:30:5")}},
		"components":       {"ab", []stack.Trace{in("100"), in("900")}},
		"React's own error, also without its component": {"aa", []stack.Trace{
			in("100"), trace("1", "Chrome", "Error: Minified React error #31", "a@vendor.js:1:9")}},
		"scopes":           {"aab", []stack.Trace{scoped("cart", "Failed"), scoped("window.error", "Failed"), scoped("search", "Failed")}},
		"ways of catching": {"aaaa", []stack.Trace{scoped("cart", "Failed"), scoped("manual", "Failed"), scoped("react.uncaught", "Failed"), scoped("react.recoverable", "Failed")}},
		"CSP":              {"ab", []stack.Trace{scoped("csp-violation", "img-src blocked https://a.test"), scoped("csp-violation", "img-src blocked https://b.test")}},
	} {
		if got := letters(c.traces...); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestSourceOutlivesEdits(t *testing.T) {
	// Each frame is "file|function|line's text".
	mapped := func(version string, frames ...string) Description {
		var list []stack.Frame
		for i, frame := range frames {
			part, line := strings.Split(frame, "|"), 10*len(version)+i
			list = append(list, stack.Frame{File: "https://a.test/m.js", Line: 1, Column: line, InApp: true,
				Original: &stack.Original{File: part[0], Function: part[1], Line: line, Context: []stack.SourceLine{{Line: line, Text: part[2]}}}})
		}
		return Describe(stack.Trace{AppVersion: version, ErrorName: "Error", Message: "Bad price"}, list, nil)
	}
	const top, caller = "money.js|format|throw e", "cart.js|total|format(sum)"
	before := []Known{{Identity: 7, Evidence: mapped("1", top, caller).Evidence}}
	for want, stacks := range map[bool][][]string{
		true: {
			{top, caller}, {"money.js|format|throw fault", caller}, {"money.js|show|throw e;", caller}, {"lib/money.js|format|throw e", caller},
			{top, "cart.js|wrap|f()", caller}, {"e.js|Fault.constructor|super(m)", top, caller},
		},
		false: {{top, "cart.js|shipping|format(fee)"}, {"money.js|parse|throw fault", caller}},
	} {
		for _, frames := range stacks {
			if got := Identify(before, []Description{mapped("22", frames...)})[0] == 7; got != want {
				t.Errorf("%q: the same bug: %v", frames, got)
			}
		}
	}
}

func TestManyBuildsOfOneVersionKeepTwoBugsApart(t *testing.T) {
	var known []Known
	identify := func(build, column int) int64 {
		p := describe(trace("1", "Chrome", "Error: Bad price", fmt.Sprintf("a@m.1a2b3c%02d.js:1:%d", build, column)))
		known = append(known, Known{Identify(known, []Description{p})[0], p.Evidence})
		return known[len(known)-1].Identity
	}
	for build := range 2 * maxRecentEvidence {
		if identify(build, 100) != known[0].Identity {
			t.Fatalf("build %d has a bug of its own", build)
		}
	}
	if identify(2*maxRecentEvidence-1, 900) == known[0].Identity {
		t.Error("two places of the last build are one bug")
	}
}

func TestMapsWithoutSourceText(t *testing.T) {
	mapped := func(version, function, file string) Description {
		return Describe(stack.Trace{AppVersion: version, ErrorName: "Error", Message: "Bad price"}, []stack.Frame{
			{Function: function, File: "https://a.test/m.js", Line: 1, Column: 9, InApp: true, Original: &stack.Original{File: file, Line: len(version)}},
		}, nil)
	}
	before := []Known{{7, mapped("1", "total", "cart.js").Evidence}}
	for frame, want := range map[[2]string]bool{{"total", "cart.js"}: true, {"shipping", "cart.js"}: false, {"total", "order.js"}: false} {
		if got := Identify(before, []Description{mapped("22", frame[0], frame[1])})[0] == 7; got != want {
			t.Errorf("%q: the same bug: %v", frame, got)
		}
	}
}

func TestAReleaseWithoutMapsIsNoBridge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Each release has one bug, in the source that is named. They all look alike without maps.
		sources := rapid.SliceOfN(rapid.SampledFrom([]string{"", "cart", "search"}), 3, 8).Draw(t, "sources")
		var fresh []Description
		var known []Known
		var oneByOne []int64
		for release, source := range sources {
			frame := stack.Frame{Function: "a", File: "https://a.test/m.js", Line: 1, Column: 100 + release, InApp: true}
			if source != "" {
				frame.Original = &stack.Original{File: source + ".js", Function: source, Line: 7, Context: []stack.SourceLine{{Line: 7, Text: source + "()"}}}
			}
			d := Describe(stack.Trace{AppVersion: fmt.Sprint(release), ErrorName: "Error", Message: "Bad price"}, []stack.Frame{frame}, nil)
			fresh, oneByOne = append(fresh, d), append(oneByOne, Identify(known, []Description{d})[0])
			known = append(known, Known{oneByOne[release], d.Evidence})
		}
		for _, identities := range [][]int64{oneByOne, Identify(nil, fresh)} {
			for i, a := range sources {
				for j, b := range sources {
					if a != "" && b != "" && (a == b) != (identities[i] == identities[j]) {
						t.Fatalf("%q are grouped as %s", sources, asLetters(identities))
					}
				}
			}
		}
	})
}

func FuzzDescribe(f *testing.F) {
	f.Add(usual.ErrorName, usual.Message, usual.Stack)
	f.Add("InternalError", "too much recursion", "a@b.js:1:2\na@b.js:1:2\nCaused by: x\nin Foo")
	f.Add("Error", `GET "/a/7": 404 Not Found, code: X1 {"code":7} (auth/x-y) [email]`, "at a.wasm:wasm-function[4]:0x1")
	f.Add("ZodError", `[{"path":["a",0],"message":"b\n`, "")
	f.Add("{{ tags.a }}", "Minified React error #520; args[]=%7", "a@b.js:1:2\nCaused by: NG0200: x\nCaused by: \nc@d.js:3:4")
	f.Fuzz(func(t *testing.T, name, message, text string) {
		trace := stack.Trace{ErrorName: name, Message: message, Stack: text, ComponentStack: text, Route: name, FailedRequests: []string{message}}
		trace.Fingerprint = []string{"{{ default }}", name}
		p := describe(trace)
		if stack.Signature(trace) == 0 || Identify([]Known{{7, p.Evidence}}, []Description{p})[0] != 7 {
			t.Error("a report is not its own bug")
		}
	})
}

func BenchmarkDescribe(b *testing.B) {
	for b.Loop() {
		describe(usual)
	}
}

// BenchmarkIdentify is the worst pass: 5,000 new descriptions that all look alike.
func BenchmarkIdentify(b *testing.B) {
	var descriptions []Description
	for i := range 5000 {
		descriptions = append(descriptions, describe(trace(fmt.Sprint(i%5), "Chrome", "Error: Bad price", fmt.Sprint("a@m.js:1:", i+1))))
	}
	for b.Loop() {
		Identify(nil, descriptions)
	}
}

var usual = trace("1.0.0", "Chrome", "TypeError: Cannot read properties of undefined (reading 'name')",
	"m@assets/index-BGjaYtjk.js:2:1232", "Cp@assets/vendor-uuMDpqb3.js:8:48166", "f_@assets/vendor-uuMDpqb3.js:8:70759")
