package noise

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/internal/stack"
)

const (
	chrome    = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36"
	iPhone    = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
	safari    = iPhone + "Version/18.1 Mobile/15E148 Safari/604.1"
	inApp     = iPhone + "Mobile/15E148 Instagram 355.0.0.24.108"
	android   = "Mozilla/5.0 (Linux; Android 13; MODEL) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Mobile Safari/537.36"
	appFrame  = "\n    at total (https://shop.test/assets/index-BGjaYtjk.js:2:1232)"
	extension = "\n    at run (chrome-extension://abcdef/content.js:1:20)"
)

func TestReasons(t *testing.T) {
	filter := NewFilter([]string{" ChatError: *timed out ", "*"}, []string{"ads.test/*/tag.js\nwidgets.test"})
	for _, c := range []struct{ want, heading, frames, userAgent, level string }{
		{"", "TypeError: x is undefined", appFrame, chrome, "error"},
		{"", "TypeError: x is undefined", "", "", "warning"},
		{"ignored-message", "ChatError: The socket TIMED OUT again", appFrame, chrome, ""},
		{"", "Error: timed out in ChatError: send", appFrame, chrome, ""},
		{"ignored-script", "Error: x", "\n    at map (<anonymous>)\n    at https://ads.test/v2/tag.js:1:2" + appFrame, chrome, ""},
		{"ignored-script", "Error: x", "f@https://widgets.test/w.js:1:2", chrome, ""},
		{"", "Error: x", appFrame + "\n    at https://widgets.test/w.js:1:2", chrome, ""},
		{"crawler", "TypeError: x is undefined", appFrame, android + " (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", ""},
		{"level", "Error: Cart opened", appFrame, chrome, "info"},
		{"level", "Error: Cart opened", "", chrome, "debug"},
		{"extension", "TypeError: x", extension + "\n    at Array.map (<anonymous>)", chrome, ""},
		{"extension", "TypeError: x", "f@webkit-masked-url://hidden/:1:2", safari, ""},
		{"extension", "Error: Extension context invalidated.", "", chrome, ""},
		{"", "TypeError: Failed to fetch", extension + appFrame, chrome, ""},
		{"", "TypeError: Failed to fetch", extension + "\n    at https://shop.test/cart:30:5", chrome, ""},
		{"", `Error: Permission denied to access property "document"`, "@https://shop.test/cart:30:5", chrome, ""},
		{"", "Error: x", extension + "\nCaused by: TypeError: y" + appFrame, chrome, ""},
		{"injected", "ReferenceError: Can't find variable: __gCrWeb", "@https://shop.test/cart:40:9", safari, ""},
		{"injected", "ReferenceError: Can't find variable: hostBridge", "global code@https://shop.test/:1:16", "", ""},
		{"injected", "TypeError: x", "@https://shop.test/cart:1:900", inApp, ""},
		{"injected", "TypeError: undefined is not an object (evaluating 'a.K')", "", "", ""},
		{"injected", "TypeError: x", "f@https://gc.kis.v2.scr.kaspersky-labs.com/1/main.js:1:2", chrome, ""},
		{"", "TypeError: undefined is not an object (evaluating 'a.b')", "", "", ""},
		{"", "TypeError: x", "global code@https://shop.test/cart:1:900", safari, ""},
		{"", "TypeError: x", "global code@https://shop.test/cart:30:5", inApp, ""},
		{"", "TypeError: x", "f@https://shop.test/bundle:1:900", inApp, ""},
		{"injected", "ReferenceError: hostBridge is not defined", "\n    at <anonymous>:1:5", strings.Replace(android, "MODEL", "MODEL; wv", 1), ""},
		{"", "ReferenceError: hostBridge is not defined", "\n    at <anonymous>:1:5", android, ""},
		{"", "SyntaxError: x", "\n    at JSON.parse (<anonymous>)", inApp, ""},
		{"", "TypeError: undefined is not an object (evaluating 'window.webkit.messageHandlers')", "pay@https://shop.test/cart:120:9", safari, ""},
		{"extension", "TypeError: x", extension + "\n    at r (https://browser.sentry-cdn.com/9.1.0/bundle.min.js:1:2)", chrome, ""},
		{"extension", "TypeError: Failed to fetch", "\n    at r (https://shop.test/client-errors/sdk.js:1:2)" + extension, chrome, ""},
		{"third-party", "TypeError: x", "f@https://connect.facebook.net/en_US/sdk.js:1:2", chrome, ""},
		{"", "TypeError: x", "f@https://notwoopra.com/woopra.com/a.js:1:2", chrome, ""},
		{"link-scanner", ": Object Not Found Matching Id:3, MethodName:update, ParamCount:4", "", chrome, ""},
		{"notice", "Error: ResizeObserver loop limit exceeded", "\n    at https://shop.test/cart", chrome, ""},
		{"cross-origin", ": Script error.", "", chrome, ""},
		{"", "Error: Script error in the editor", "", chrome, ""},
	} {
		name, message, _ := strings.Cut(c.heading, ": ")
		trace := stack.Trace{ErrorName: name, Message: message, Stack: c.frames, Route: "/cart"}
		got := filter.Reason(&trace, Arrival{UserAgent: c.userAgent, Level: c.level})
		if _, known := KindOf(got); got != c.want || known != (got != "") {
			t.Errorf("%q at %q: got %q, want %q", c.heading, c.frames, got, c.want)
		}
	}
}

func TestTheAppsOwnErrorIsNeverNoiseByItsWording(t *testing.T) {
	filter := NewFilter(nil, nil)
	wordings := slices.Concat(extensionWordings, injectedWordings, bridgeWordings, []string{"Script error.", "ResizeObserver loop limit exceeded", "Object Not Found Matching Id:1"})
	foreign := []string{extension, "\n    at https://connect.facebook.net/sdk.js:1:2", "\n    at https://shop.test/cart:1:2", "\n    at f (<anonymous>)"}
	rapid.Check(t, func(t *rapid.T) {
		trace := stack.Trace{Message: rapid.SampledFrom(wordings).Draw(t, "message"), Route: "/cart"}
		arrival := Arrival{UserAgent: rapid.SampledFrom([]string{chrome, safari, inApp}).Draw(t, "user agent")}
		if filter.Reason(&trace, arrival) == "" {
			t.Error("it is no noise without a stack")
		}
		frames := append(rapid.SliceOfN(rapid.SampledFrom(foreign), 0, 4).Draw(t, "frames"), appFrame)
		trace.Stack = strings.Join(rapid.Permutation(frames).Draw(t, "order"), "")
		if reason := filter.Reason(&trace, arrival); reason != "" {
			t.Errorf("it is noise: %s", reason)
		}
	})
}

func TestCrawlers(t *testing.T) {
	for want, userAgents := range map[bool][]string{
		true: {
			"Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm) Chrome/116.0.1938.76 Safari/537.36",
			"facebookexternalhit/1.1", "Mediapartners-Google", chrome + " Chrome-Lighthouse", chrome + " NotYetListedBot/0.1",
			android + "; Bytespider", strings.Replace(android, "MODEL", "Pixel 2; Storebot-Google/1.0", 1),
		},
		false: {
			"", chrome, safari, inApp, android, strings.Replace(chrome, "Chrome", "HeadlessChrome", 1), chrome + " Playwright/1.64",
			"Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0", chrome + " Edg/156.0.0.0", chrome + " YaBrowser/25.2.0.0",
			strings.Replace(android, "MODEL", "CUBOT X30", 1), android + " Viber/22.1", iPhone + "Mobile/15E148 [FBAN/FBIOS;FBAV/490.0]",
			chrome + " HelpBot/2.0 Electron/33.0.0", chrome + " Silk/130.3",
			"node-fetch/1.0 (+https://github.com/bitinn/node-fetch)",
			"curl/8.5.0", "Go-http-client/1.1", "node", "undici", "axios/1.7.0", "python-requests/2.32", "okhttp/4.12", "sentry.javascript.node/9.0.0",
		},
	} {
		for _, userAgent := range userAgents {
			if isCrawler(userAgent) != want {
				t.Errorf("%q: want %v", userAgent, want)
			}
		}
	}
}

func FuzzReason(f *testing.F) {
	f.Add("undefined is not an object (evaluating 'a.", "global code@https://a.test/:1:2"+extension, inApp, "a*b\n*")
	f.Fuzz(func(t *testing.T, message, frames, userAgent, pattern string) {
		filter := NewFilter([]string{pattern}, []string{pattern})
		reason := filter.Reason(&stack.Trace{Message: message, Stack: frames}, Arrival{UserAgent: userAgent})
		if _, known := KindOf(reason); known != (reason != "") {
			t.Errorf("the reason is %q", reason)
		}
	})
}

func BenchmarkReason(b *testing.B) {
	const message = "Cannot read properties of undefined (reading 'name')"
	filter := NewFilter(nil, nil)
	for name, frames := range map[string]string{"app's stack": "TypeError: " + message + strings.Repeat(appFrame, 10), "no stack": ""} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			trace := stack.Trace{ErrorName: "TypeError", Message: message, Stack: frames}
			for b.Loop() {
				filter.Reason(&trace, Arrival{UserAgent: chrome})
			}
		})
	}
	b.Run("new user agent", func(b *testing.B) {
		for b.Loop() {
			isCrawler(chrome)
		}
	})
}
