package frame_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

const url = "https://a.example.com:8443/a.js"

type parts struct {
	function, file string
	line, column   int
}

var frames = map[string]parts{
	// V8
	"    at f (" + url + ":1:2)":                                         {"f", url, 1, 2},
	"\tat " + url + ":1:2\r":                                             {"", url, 1, 2},
	"at async " + url + "?v=1:1:2":                                       {"", url + "?v=1", 1, 2},
	"at async Cart.load (" + url + ":1:23456789)":                        {"Cart.load", url, 1, 23456789},
	"at new Cart (" + url + ":1)":                                        {"Cart", url, 1, 0},
	"at Object.f [as g] (" + url + ":1:2) {":                             {"Object.f", url, 1, 2},
	"at get total (" + url + ":1:2)":                                     {"get total", url, 1, 2},
	"at Array.map (<anonymous>)":                                         {"Array.map", "", 0, 0},
	"at <anonymous>:1:2":                                                 {"", "", 1, 2},
	"at async Promise.all (index 0)":                                     {"Promise.all", "", 0, 0},
	"at eval (eval at f (eval at g (" + url + ":1:2)), <anonymous>:3:4)": {"eval", url, 1, 2},
	"at f (https://a.example.com/app/(shop)/page.js:1:2)":                {"f", "https://a.example.com/app/(shop)/page.js", 1, 2},
	"at https://a.example.com/app/(shop)/page.js:1:2":                    {"", "https://a.example.com/app/(shop)/page.js", 1, 2},
	"at F (webpack-internal:///(app-pages-browser)/./src/F.tsx:1:2)":     {"F", "webpack-internal:///(app-pages-browser)/./src/F.tsx", 1, 2},
	`at f (C:\Program Files (x86)\Desk\a.js:1:2)`:                        {"f", `C:\Program Files (x86)\Desk\a.js`, 1, 2},
	`at C:\Program Files (x86)\Desk\a.js:1:2`:                            {"", `C:\Program Files (x86)\Desk\a.js`, 1, 2},
	"at f (chrome-extension://abc/a.js:1:2)":                             {"f", "chrome-extension://abc/a.js", 1, 2},
	"at blob:https://a.example.com/54cd:1:2":                             {"", "blob:https://a.example.com/54cd", 1, 2},
	"at f (data:text/javascript,throw 1:1:7)":                            {"f", "data:text/javascript,throw 1", 1, 7},
	"at f (wasm://wasm/00d1:wasm-function[4]:0x1a)":                      {"f", "wasm://wasm/00d1", 0, 0},
	"at f (address at index.android.bundle:1:2)":                         {"f", "index.android.bundle", 1, 2},
	// SpiderMonkey and JavaScriptCore
	"f/<@" + url + ":1:2":                                {"f/<", url, 1, 2},
	"@" + url + ":1":                                     {"", url, 1, 0},
	"promise callback*f@" + url + ":1:2":                 {"f", url, 1, 2},
	"global code@" + url + ":1:2":                        {"global code", url, 1, 2},
	"f@" + url + " line 40 > eval line 1 > Function:2:9": {"f", url, 40, 0},
	"f@https://a.example.com/p@1.2.3/a.js:1:2":           {"f", "https://a.example.com/p@1.2.3/a.js", 1, 2},
	"https://a.example.com/@vite/client:1:2":             {"", "https://a.example.com/@vite/client", 1, 2},
	"f@debugger eval code:1:2":                           {"f", "debugger eval code", 1, 2},
	"forEach@[native code]":                              {"forEach", "", 0, 0},
	"value@main.jsbundle:1:2":                            {"value", "main.jsbundle", 1, 2},
	// Component stacks
	"    at div":                            {"div", "", 0, 0},
	"    in Row (at Row.js:27)":             {"Row", "Row.js", 27, 0},
	"    in Row (created by Connect(List))": {"Row", "", 0, 0},
}

func TestParse(t *testing.T) {
	for line, want := range frames {
		f, ok := frame.Parse(line)
		if got := (parts{f.Function, f.File, f.Line, f.Column}); !ok || got != want {
			t.Errorf("%q is %+v, %v; want %+v", line, got, ok, want)
		}
	}
}

func TestWhatIsNoFrame(t *testing.T) {
	for _, line := range []string{
		"", "at ", "TypeError: x is not a function", "at least 8 characters", "in the cart", "at 09:26:53", "2025-03-14T09:26:53",
		"ana@example.com", "write to ana@example.com:12:7", "Error: failed at " + url + ":1:2", "name:3:4155550191",
		"at most one (of these)",
	} {
		if f, ok := frame.Parse(line); ok {
			t.Errorf("%q is taken for %+v", line, f)
		}
	}
}

func FuzzParse(f *testing.F) {
	for line := range frames {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		got, _ := frame.Parse(line)
		if !strings.HasPrefix(line[got.FunctionAt:], got.Function) || !strings.HasPrefix(line[got.FileAt:], got.File) || got.Line < 0 || got.Column < 0 {
			t.Errorf("%q is %+v", line, got)
		}
	})
}

func ExampleParse() {
	f, _ := frame.Parse("    at async Cart.load (https://shop.example.com/cart.js:71:19)")
	fmt.Println(f.Function, f.File, f.Line, f.Column)
	// Output: Cart.load https://shop.example.com/cart.js 71 19
}
