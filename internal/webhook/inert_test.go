package webhook

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var titles = map[string]string{
	"TypeError: can't read 'cart_id' (of undefined).": "TypeError: can't read 'cart_id' (of undefined).",
	"購入に失敗しました":                                       "購入に失敗しました",
	"<!channel> @everyone <@U1> #general":             "‹!channel› ＠everyone ‹＠U1› ＃general",
	"[pay](https://pay.example) pay.example":          "［pay］(https∶//pay․example) pay․example",
	"*a* _b_ c__d ~e~ `f` ||g|| :tada: &lt;":          "∗a∗ ＿b＿ c＿＿d ∼e∼ ˋfˋ ∣∣g∣∣ ∶tada: ＆lt;",
	"one\r\n> two\u2028\u202ethree\x00":               "one › two three",
	"é (src/Cart.tsx:12) in 1.2.0-beta.1":             "é (src/Cart.tsx:12) in 1.2.0-beta.1",
	"pay.example.js a.js.example 10.0.0.1 a.js:100:":  "pay․example.js a․js․example 10․0․0․1 a․js∶100:",
	"pay.\u200bexample":                               "pay․example",
	strings.Repeat("é", 500):                          strings.Repeat("é", maxTitleChars-1) + "…",
}

func TestInert(t *testing.T) {
	for title, want := range titles {
		if got := inert(title); got != want {
			t.Errorf("%q became %q, want %q", title, got, want)
		}
	}
}

func FuzzInert(f *testing.F) {
	for title := range titles {
		f.Add(title)
	}
	live := regexp.MustCompile("[@#<>&\\[\\]*~`|$\\\\\\pC\\p{Zl}]|[.:]\\S|(^|\\W|_)_|_(\\W|$)")
	spared := regexp.MustCompile(`\.\d|\.([cm]?[jt]sx?|vue|svelte|astro|html|wasm|go)(:\d+)?($|[ ),'"])`)
	f.Fuzz(func(t *testing.T, title string) {
		if got := inert(title); live.MatchString(spared.ReplaceAllString(got, "x")) || !utf8.ValidString(got) || utf8.RuneCountInString(got) > maxTitleChars {
			t.Errorf("%q became %q", title, got)
		}
	})
}
