package format_test

import (
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/problem"
)

const crash = `{"type":"crash"}`

func violation(message, stack string) ingest.Report {
	return ingest.Report{Scope: "csp-violation", ErrorName: "CSPViolation", Message: message, Stack: stack}
}

var browserReports = map[string]ingest.Report{
	`[{"age":60000,"body":{"reason":"oom","crash_report_api":{"appVersion":"1.2","scope":"a","user":"private"}},"type":"crash","url":"https://shop.test/cart","user_agent":"UA"}]`: {
		Scope: "crash", ErrorName: "PageCrash", Message: "The page ran out of memory (oom)", AppVersion: "1.2",
		Route: "https://shop.test/cart", UserAgent: "UA", OccurredAt: noon.Add(-time.Minute),
	},
	`[{"type":"crash","age":-5,"body":{"reason":"unresponsive","stack":"\n    at spin (a.js:1:2)"}}]`: {
		Scope: "crash", ErrorName: "PageCrash", Message: "The page was killed for being unresponsive", Stack: "\n    at spin (a.js:1:2)",
	},
	`[{"type":"crash","age":1e99,"body":null}]`: {Scope: "crash", ErrorName: "PageCrash", Message: "The page crashed"},

	`{"csp-report":{"violated-directive":"script-src 'nonce-private'","blocked-uri":"","script-sample":"private","source-file":"https://shop.test/?private","line-number":"3"}}`: violation(
		"script-src blocked inline code", "CSPViolation: script-src blocked inline code\n    at https://shop.test/:3"),
	`{"type":"csp-violation","body":{"effectiveDirective":"connect-src","blockedURL":"wss://ada:private@api.test:8443/a@b?private#private"}}`: violation(
		"connect-src blocked wss://api.test:8443", "CSPViolation: connect-src blocked wss://api.test:8443/a@b"),
	`[{"type":"csp-violation","body":{"effectiveDirective":"img-src","blockedURL":"data:text/plain,private","sourceFile":"blob","disposition":"report"}}]`: violation(
		"img-src (report only) would have blocked a data URL", ""),
	`{"csp-report":{"effective-directive":"frame-src","blocked-uri":""}}`: violation("frame-src blocked an undisclosed URL", ""),
}

func TestReportingReports(t *testing.T) {
	for body, want := range browserReports {
		got, err := format.Reporting([]byte(body), noon)
		if err != nil || len(got.Reports) != 1 || !reflect.DeepEqual(got.Reports[0], want) {
			t.Errorf("%s: %v\n got %#v\nwant %#v", body, err, got.Reports, want)
		}
	}
}

func TestAViolationReadsTheSameFromEveryBrowserAndRoute(t *testing.T) {
	messages := map[string]int{}
	for _, request := range capturedPosts(t, "reporting.jsonl") {
		got, err := format.Reporting([]byte(request.Body), noon)
		if err != nil {
			t.Fatal(request.Name, err)
		}
		for _, report := range got.Reports {
			messages[strings.Replace(report.Message, "(report only) would have ", "", 1)]++
		}
	}
	want := map[string]int{"script-src-elem blocked inline code": 8, "script-src blocked eval": 8, "img-src blocked http://localhost:55507": 8}
	if !maps.Equal(messages, want) {
		t.Errorf("got %v", messages)
	}
}

func TestReportingSkips(t *testing.T) {
	items := []string{crash, `{"type":"deprecation"}`, `{"type":"private"}`, `7`, `{"type":"csp-violation","body":{}}`}
	for _, address := range []string{"chrome-extension", "moz-extension://id/a.js", "safari-web-extension://id", "webkit-masked-url://hidden/", "sandbox eval code"} {
		for _, member := range []string{"blockedURL", "sourceFile"} {
			items = append(items, `{"type":"csp-violation","body":{"effectiveDirective":"script-src","`+member+`":"`+address+`"}}`)
		}
	}
	items = append(items, `{"type":"csp-violation","body":{"effectiveDirective":"img-src","blockedURL":"https://shop.test/chrome-extension"}}`)
	got, err := format.Reporting([]byte("["+strings.Join(items, ",")+"]"), noon)
	if want := map[string]int{"deprecation": 1, "other": 2, "empty": 1, "extension": 10}; err != nil || len(got.Reports) != 2 || !maps.Equal(got.Skipped, want) {
		t.Errorf("%d reports, skipped %v, %v", len(got.Reports), got.Skipped, err)
	}
}

func TestReportingLimits(t *testing.T) {
	for body, says := range map[string]string{
		"": "not valid JSON", "[" + crash: "not valid JSON", crash + crash: "not valid JSON",
		"null": "not a browser's", "[1]": "not a browser's", `{"scope":"a","message":"b"}`: "not a browser's",
	} {
		_, err := format.Reporting([]byte(body), noon)
		wantRefusal(t, err, problem.Validation, says)
	}
	batch := func(size int) []byte {
		return []byte("[" + strings.TrimSuffix(strings.Repeat(crash+",", size), ",") + "]")
	}
	for _, size := range []int{0, format.MaxBatch} {
		if got, err := format.Reporting(batch(size), noon); err != nil || len(got.Reports) != size {
			t.Errorf("%d reports of %d, %v", len(got.Reports), size, err)
		}
	}
	_, err := format.Reporting(batch(format.MaxBatch+1), noon)
	wantRefusal(t, err, problem.TooLarge, "more than 100")
}

func FuzzReporting(f *testing.F) {
	for _, request := range capturedPosts(f, "reporting.jsonl") {
		f.Add([]byte(request.Body))
	}
	for body := range browserReports {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := format.Reporting(body, noon)
		checkBatch(t, body, got, err, format.ReportingSkips)
	})
}

func BenchmarkReporting(b *testing.B) {
	body := []byte(capturedPosts(b, "reporting.jsonl")[0].Body)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := format.Reporting(body, noon); err != nil {
			b.Fatal(err)
		}
	}
}
