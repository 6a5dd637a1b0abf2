package scrub_test

import (
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

type shopReport struct {
	Scope, Message, ErrorName, Stack, ComponentStack, Route, AppVersion string
}

// shopReports were captured in Chromium and Firefox.
func shopReports(t testing.TB) (reports []shopReport) {
	for _, line := range testkit.ReadLines[struct{ Report shopReport }](t, "../testdata/shop/reports.jsonl") {
		reports = append(reports, line.Report)
	}
	return reports
}

// basicRules are the rules of the plain design in bench/plain.go. Keep the two alike.
var basicRules = []struct {
	pattern     *regexp.Regexp
	placeholder string
}{
	{regexp.MustCompile(`\?[^\s:)]+`), "?[query]"},
	{regexp.MustCompile(`[\w.+-]+@[\w-]+\.[\w.]+`), "[email]"},
	{regexp.MustCompile(`(?i)(password|secret|token|key)=\S+`), "[secret]"},
	{regexp.MustCompile(`\w{32,}`), "[token]"},
	{regexp.MustCompile(`\d{7,}`), "[number]"},
}

func regexpChain(text string) string {
	for _, rule := range basicRules {
		text = rule.pattern.ReplaceAllString(text, rule.placeholder)
	}
	return text
}

// BenchmarkClean cleans one text an operation, beside five basic rules as a regexp chain.
func BenchmarkClean(b *testing.B) {
	var stacks, messages, labelled []string
	for _, report := range shopReports(b) {
		messages = append(messages, report.Message)
		if report.Stack != "" {
			stacks = append(stacks, report.Stack)
		}
	}
	for _, c := range testkit.ReadLines[labelledCase](b, "testdata/cases.jsonl") {
		labelled = append(labelled, unbreak(c.Text))
	}
	for _, set := range []struct {
		name  string
		texts []string
	}{{"stacks", stacks}, {"messages", messages}, {"labelled", labelled}} {
		run := func(name string, clean func(string) string) {
			b.Run(set.name+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				b.SetBytes(int64(len(strings.Join(set.texts, "")) / len(set.texts)))
				for i := 0; b.Loop(); i++ {
					clean(set.texts[i%len(set.texts)])
				}
			})
		}
		run("scrub", func(text string) string { return scrubber.Clean(scrub.Stack, text, 4000) })
		run("regexp", regexpChain)
	}
}

// BenchmarkReport cleans every field of one report an operation: as it was captured, with
// something to remove from its message and route, and with the reporter's name known too.
func BenchmarkReport(b *testing.B) {
	captured := shopReports(b)
	private := slices.Clone(captured)
	for i := range private {
		private[i].Message += " in checkout for ada@example.com, order 482913755"
		private[i].Route += "?ref=newsletter"
	}
	run := func(name string, reports []shopReport, values ...string) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				r, known := &reports[i%len(reports)], scrub.NewKnown(values...)
				scrubber.CleanKnown(scrub.Label, r.Scope, 64, known)
				scrubber.CleanKnown(scrub.Message, r.Message, 500, known)
				scrubber.CleanKnown(scrub.Label, r.ErrorName, 100, known)
				scrubber.CleanKnown(scrub.Stack, r.Stack, 4000, known)
				scrubber.CleanKnown(scrub.Stack, r.ComponentStack, 4000, known)
				scrubber.CleanKnown(scrub.Route, r.Route, 300, known)
				scrubber.CleanKnown(scrub.AppVersion, r.AppVersion, 64, known)
			}
		})
	}
	run("captured", captured)
	run("private", private)
	run("known", private, "Marta Kowalska", "mkow88", "+44 20 7946 0958")
}

// BenchmarkTrail cleans 30 breadcrumbs and 10 tags an operation.
func BenchmarkTrail(b *testing.B) {
	crumbs := []string{"GET /api/products/1042 200", "button#add-to-cart.btn.primary", "/products/blue-mug", "POST /api/cart/items 500", "input[name=coupon]", "opened the size guide"}
	tags := [][2]string{{"plan", "pro"}, {"region", "eu-west-1"}, {"experiment", "new-checkout"}, {"locale", "en-GB"}, {"cart_items", "3"}}
	b.ReportAllocs()
	for b.Loop() {
		for i := range 30 {
			scrubber.Clean(scrub.Message, crumbs[i%len(crumbs)], 200)
		}
		for i := range 10 {
			tag := tags[i%len(tags)]
			scrubber.Clean(scrub.Message, tag[0], 32)
			scrubber.CleanTag(tag[0], tag[1], 200, nil)
		}
	}
}

// worstCases are repeated to fill a text. Each makes some rule start often and read far.
var worstCases = map[string]string{
	"digits": "1", "groups": "1 ", "dotted": "1.", "colons": "1:", "at": "@", "locals": "a@", "domains": "a@a.",
	"percent": "%", "encoded": "%2525", "backslashes": `\`, "entities": "&amp;", "quotes": `"`, "keys": "password",
	"pairs": "password=", "weak": "session=", "remarks": "密码(",
	"spoken": "token ", "strings": `"token":"`, "lists": "token:[", "elements": "<token>",
	"cookies": "cookie:a=", "queries": "/a?", "fragments": "#a", "urls": "a://", "homes": "/home/", "data": "data:,",
	"prefixes": "sk-", "base64": "aB3dE6gH/", "pem": "-----BEGIN ", "foreign": "密码", "frames": "at a (b.js:1:2)\n",
	"names": "name:", "cities": "city: A ", "addresses": "address:{", "users": `user:"`, "inputs": `"value":"Ab",`, "blocks": "city:\n ",
	"wordings": "key (", "slots": "cannot convert ", "rests": "duplicate entry null for key ", "excerpts": `" is not valid JSON `,
	"columns": "(a)=(b)(", "full names": "Ana Ruiz ", "segments": "/a%2F,", "slugs": "/ana-", "ibans": "DE89 ",
	"diffs": "hydration failed\n+ a=", "distant": "password is ", "links": "/s/abcdefgh", "error links": "://react.dev/errors/1?args=",
}

// BenchmarkWorstCase shows linear time as a steady MB/s over the sizes. "cut" is 1 MiB in a stored field.
func BenchmarkWorstCase(b *testing.B) {
	for name, unit := range worstCases {
		run := func(label string, size, maxChars int) {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(name+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					scrubber.Clean(scrub.Stack, text, maxChars)
				}
			})
		}
		for _, size := range []int{4 << 10, 40 << 10, 1 << 20} {
			run(fmt.Sprint(size>>10, "KiB"), size, 0)
		}
		run("cut", 1<<20, 4000)
	}
}

func TestCleanTextCostsNoAllocation(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	for _, report := range shopReports(t) {
		for _, text := range []string{report.Message, report.Stack, report.ComponentStack, "読み込みに失敗しました 100%25 &amp;"} {
			if scrubber.Clean(scrub.Stack, text, 4000) != text {
				continue
			}
			if n := testing.AllocsPerRun(100, func() { scrubber.Clean(scrub.Stack, text, 4000) }); n > 0 {
				t.Errorf("%v allocations for %q", n, text)
			}
		}
	}
}
