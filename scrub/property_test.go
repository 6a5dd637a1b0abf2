package scrub_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

const (
	digits  = "0123456789"
	hexes   = digits + "abcdef"
	letters = "abcdefghijklmnopqrstuvwxyz"
	base62  = digits + letters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// dice makes the same texts at every run.
type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) text(alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[d.IntN(len(alphabet))]
	}
	return string(text)
}

// mixed is random text that is sure to hold a digit.
func (d dice) mixed(n int) string {
	return d.text(base62, n/2) + d.text(digits, 1) + d.text(base62, n-n/2-1)
}

// secret returns a text, and the part of it that must go.
func (d dice) secret() (text, core string) {
	format := "%s"
	switch d.IntN(11) {
	case 0:
		format, core = "%s@example.com", d.text(letters, 5)+"."+d.text(letters, 7)
	case 1:
		separator := d.pick("", " ", "-", ".")
		core = "4" + d.text(digits, 2) + separator + d.text(digits, 3) + separator + d.text(digits, 4)
	case 2:
		core = d.mixed(32 + d.IntN(40))
	case 3:
		core = d.text(hexes, 32+8*d.IntN(5))
	case 4:
		core = strings.Join([]string{d.text(hexes, 8), d.text(hexes, 4), d.text(hexes, 4), d.text(hexes, 4), d.text(hexes, 12)}, "-")
	case 5:
		format, core = "from %s", fmt.Sprintf("%d.%d.%d.%d", 1+d.IntN(223), d.IntN(256), d.IntN(256), d.IntN(256))
	case 6:
		format, core = unbreak(d.pick("sk_li{{}}ve_%s", "gh{{}}p_%s", "glp{{}}at-%s", "AI{{}}za%s", "ey{{}}J%s")), d.mixed(8+d.IntN(20))
	case 7:
		key := d.pick("password", "apiKey", "client_secret", "X-Auth-Token", "pin", "passcodes", "пароль")
		format, core = fmt.Sprintf(d.pick("%s=%%s", "%s: %%s", `{"%s":"%%s"}`, "'%s' => '%%s'", "<%[1]s>%%s</%[1]s>"), key), d.mixed(6+d.IntN(10))
	case 8:
		format, core = d.pick("Authorization: Bearer %s", "Cookie: theme=%s"), d.mixed(8+d.IntN(10))
	case 9:
		format, core = d.pick("https://a.example.com/find?q=%s", "redis://app:%s@cache/0", "https://a.example.com/#state=%s"), d.mixed(8)
	default:
		format, core = d.pick("/home/%s/.cache/a.txt", "/Users/%s/Library", "data:text/plain;base64,%s"), "k"+d.text(letters, 7)
	}
	return fmt.Sprintf(format, core), core
}

// encodings write each character that is no ASCII letter or digit in another way.
var encodings = map[string]func(r rune) string{
	"plain":         func(r rune) string { return string(r) },
	"percent":       func(r rune) string { return percent(r, "%") },
	"percent twice": func(r rune) string { return percent(r, "%25") },
	"backslash":     func(r rune) string { return fmt.Sprintf(`\u%04x`, r) },
	"html":          func(r rune) string { return fmt.Sprintf("&#%d;", r) },
	"html hex":      func(r rune) string { return fmt.Sprintf("&#x%X;", r) },
	"full width": func(r rune) string {
		if r > ' ' && r <= '~' {
			r += '！' - '!'
		}
		return string(r)
	},
}

func percent(r rune, sign string) (encoded string) {
	for _, b := range []byte(string(r)) {
		encoded += fmt.Sprintf("%s%02X", sign, b)
	}
	return encoded
}

func encode(text string, encoding func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(base62, r) {
			out.WriteRune(r)
		} else {
			out.WriteString(encoding(r))
		}
	}
	return out.String()
}

// leftOf is some six characters of core that show in got but not in around, or "".
func leftOf(core, got, around string) string {
	for i := 0; i+6 <= len(core); i++ {
		if piece := core[i : i+6]; strings.Contains(got, piece) && !strings.Contains(around, piece) {
			return piece
		}
	}
	return ""
}

func TestASecretGoesAtAnyPositionInAnyEncoding(t *testing.T) {
	d, reports := newDice(), shopReports(t)
	for range 1500 {
		host := reports[d.IntN(len(reports))].Stack
		host = host[:min(len(host), 300)]
		at := d.IntN(len(host) + 1)
		gap := d.pick(" ", "\n", "\t")
		secret, core := d.secret()
		for name, encoding := range encodings {
			text := host[:at] + gap + encode(secret, encoding) + gap + host[at:]
			if got := scrubber.Clean(scrub.Stack, text, 0); leftOf(encode(core, encoding), got, host) != "" {
				t.Errorf("%s: %q is left\n in: %q\nout: %q", name, core, text, got)
				break
			}
		}
	}
}

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	d := newDice()
	for range 300 {
		secret, core := d.secret()
		text := "failed: " + secret + " " + strings.Repeat("and so on ", d.IntN(300))
		for maxChars := 1; maxChars < len(secret)+10; maxChars++ {
			if got := scrubber.Clean(scrub.Message, text, maxChars); leftOf(core, got, "") != "" {
				t.Fatalf("cut at %d: %q of %q", maxChars, got, secret)
			}
		}
	}
}

// A huge token shrinks to a placeholder, which brings the end of what is read into what is stored.
func TestNothingLeaksWhereReadingStops(t *testing.T) {
	const maxChars, readLimit = 500, 64<<10 + 16*500
	d := newDice()
	filler, tail := d.text(hexes, readLimit), strings.Repeat(" and so on", 200)
	for back := 0; back < 640; back += 5 {
		secret, core := d.secret()
		if got := scrubber.Clean(scrub.Message, filler[back:]+" "+secret+tail, maxChars); leftOf(core, got, "") != "" {
			t.Fatalf("%d bytes before the limit: %q of %q", back, got, secret)
		}
	}
}

func TestControlCharactersHideNothing(t *testing.T) {
	d := newDice()
	for range 2000 {
		secret, core := d.secret()
		runes := []rune(secret)
		at := d.IntN(len(runes))
		text := "failed " + string(runes[:at]) + d.pick("\x00", "\x1b", "\r", "\u0085", "\u200b", "\u00ad") + string(runes[at:])
		if got := scrubber.Clean(scrub.Message, text, 0); leftOf(core, got, "") != "" {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAFrameKeepsItsParts(t *testing.T) {
	d := newDice()
	for range 3000 {
		var stack, want strings.Builder
		origin := d.pick("https://app.example.com", "http://localhost:5173", "http://10.0.2.2:8081", "webpack-internal:///.", "app://bundle")
		file := d.pick("index-"+d.mixed(8), "main."+d.text(hexes, 20), d.text(digits, 4)+"-"+d.text(hexes, 16), "app-"+d.text(hexes, 64), "token") +
			d.pick(".js", ".chunk.js", ".mjs", ".tsx")
		form := d.pick("    at %s (%s)\n", "%s@%s\n", "    at async %s (%s)\n", "promise callback*%s@%s\n")
		for range 1 + d.IntN(3) {
			function := d.pick(d.text(letters, 2), "Object.getToken", "onPasswordChange", "useInfiniteCustomerInvoiceHistoryQueryV2")
			position := fmt.Sprintf(":%d:%d", 1+d.IntN(99999), 1+d.IntN(1<<(1+d.IntN(26))))
			query, placeholder := "", ""
			if d.IntN(2) == 0 {
				query, placeholder = d.pick("?t=1718023456789", "?v="+d.mixed(8)), "?[query]"
			}
			fmt.Fprintf(&stack, form, function, origin+"/js/"+file+query+position)
			fmt.Fprintf(&want, form, function, origin+"/js/"+file+placeholder+position)
		}
		if got := scrubber.Clean(scrub.Stack, stack.String(), 0); got != want.String() {
			t.Errorf("\n in: %q\nout: %q", stack.String(), got)
		}
	}
}

// checkInvariants holds for any text at all.
func checkInvariants(t *testing.T, field scrub.Field, text string, maxChars int) {
	t.Helper()
	got := scrubber.Clean(field, text, maxChars)
	isDropped := func(r rune) bool { return unicode.IsControl(r) && (field > scrub.Stack || r != '\n' && r != '\t') }
	switch again := scrubber.Clean(field, got, maxChars); {
	case again != got:
		t.Errorf("field %d, %q\n once: %q\ntwice: %q", field, text, got, again)
	case !utf8.ValidString(got) || strings.ContainsFunc(got, isDropped):
		t.Errorf("field %d, %q: %q cannot be stored", field, text, got)
	case maxChars > 0 && utf8.RuneCountInString(got) > maxChars:
		t.Errorf("field %d, %q: %q is longer than %d", field, text, got, maxChars)
	case got == "" && field != scrub.Route && maxChars == 0 && len(text) < 200 && strings.ContainsAny(text, base62):
		t.Errorf("field %d, %q is wiped", field, text)
	}
}

func TestSplicedCasesHoldTheInvariants(t *testing.T) {
	d, cases := newDice(), allCases(t)
	for range 30000 {
		var text strings.Builder
		for range 1 + d.IntN(4) {
			from := unbreak(cases[d.IntN(len(cases))].Text)
			start := d.IntN(len(from))
			text.WriteString(from[start : start+d.IntN(len(from)-start+1)])
		}
		checkInvariants(t, scrub.Field(d.IntN(int(scrub.AppVersion)+1)), text.String(), d.IntN(2)*d.IntN(100))
	}
}

// atoms are what the rules look for, so that short texts of them reach every rule's edges.
var atoms = append(strings.Fields(`password token tokens pin cookie Authorization Bearer session passphrase api_key_eu 密码 is for
	(a)=( Ana Ruiz /ana-ruiz DE89
	firstName city address user phone Marta [personal] got received key entry duplicate /invite/ .pnpm/ digest hydrated but
	name value data: base64 text/plain, https:// a.js ://  /home/ /Users/ C:\ ~ -----BEGIN -----END ----- KEY -u -- eyJ sk- at in eval
	version v 1 12 555 2025 1234567 :1:2 1.2.3.4 09:26 :: ::1 a B aB3dE6gH9jK2mN5p 54cd781b-11ba-4749 example.com [secret] [query] expires=
	= : ; , . ... … @ ? # & / \ " ' < > </ </key> ( ) [ ] { } | + - _ * $ % %2 %20 %22 %3D %0A \n \" \u &# &amp; é 日 ー 。`),
	" ", " ", " ", "\n", "\n    at ", "\t", "\x00", "\xff")

func TestJumbledSyntaxHoldsTheInvariants(t *testing.T) {
	d := newDice()
	for range 100_000 {
		var text strings.Builder
		for range 1 + d.IntN(12) {
			text.WriteString(d.pick(atoms...))
		}
		checkInvariants(t, scrub.Field(d.IntN(int(scrub.Label)+1)), text.String(), d.IntN(2)*d.IntN(30))
	}
}

func TestKnownValuesAndTagsAreScrubbedOnceForAll(t *testing.T) {
	d := newDice()
	jumble := func(most int) (text string) {
		for range 1 + d.IntN(most) {
			text += d.pick(atoms...)
		}
		return text
	}
	for range 20_000 {
		known, key, text := scrub.NewKnown(jumble(3), "Marta Li", "+1 555 1234567"), jumble(2), jumble(10)
		once := scrubber.CleanTag(key, text, 40, known)
		if twice := scrubber.CleanTag(key, once, 40, known); twice != once {
			t.Fatalf("%q of %q\n once: %q\ntwice: %q", text, key, once, twice)
		}
	}
}

func FuzzClean(f *testing.F) {
	for _, c := range testkit.ReadLines[labelledCase](f, "testdata/cases-personal.jsonl") {
		f.Add(unbreak(c.Text), uint8(fields[c.Field]), uint8(0))
	}
	for _, unit := range worstCases {
		f.Add(strings.Repeat(unit, 5), uint8(scrub.Message), uint8(20))
	}
	f.Fuzz(func(t *testing.T, text string, field, maxChars uint8) {
		checkInvariants(t, scrub.Field(field)%(scrub.AppVersion+1), text, int(maxChars))
	})
}
