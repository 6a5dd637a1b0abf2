package app_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/apptest"
)

// shopsCustomers removes the names that the shop's reports hold.
var shopsCustomers = strings.NewReplacer("Ada Byron", "[personal]", "Li Wei", "[personal]", "Sean O'Neill", "[personal]")

func TestRealReportsAreStoredWhole(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	shop := apptest.Shop(t)
	for i, captured := range shop {
		s.Report(fmt.Sprint("user", i%3), captured.Report, "User-Agent", captured.UserAgent)
	}
	stored := s.Reports("limit=100")
	if len(stored) != len(shop) {
		t.Fatalf("%d rows, want %d", len(stored), len(shop))
	}
	removals := strings.NewReplacer("127.0.0.1", "[ip]", "?v=1.1.0", "?[query]")
	for i, captured := range shop {
		row := stored[len(shop)-1-i]
		for name, sent := range captured.Report {
			if text, ok := sent.(string); ok { // the shop's host is an address, and may go
				sent = shopsCustomers.Replace(removals.Replace(text))
				row[name] = strings.ReplaceAll(fmt.Sprint(row[name]), "127.0.0.1", "[ip]")
			}
			if text, _ := captured.Report[name].(string); len(text) > 4000 { // a stack overflow, which is cut
				row[name], sent = row[name].(string)[:3000], sent.(string)[:3000]
			}
			if row[name] != sent && (sent != "" || row[name] != "<nil>") {
				t.Errorf("report %d: %s is %q, want %q", i, name, row[name], sent)
			}
		}
		want := map[bool]string{true: "Firefox 153", false: "Chrome 156"}[strings.Contains(captured.UserAgent, "Firefox")]
		if row["browser"] != want || row["os"] != "Linux" {
			t.Errorf("report %d: from %v on %v, want %s on Linux", i, row["browser"], row["os"], want)
		}
	}
}

func TestFieldRules(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	for _, c := range []struct {
		field, sent string
		want        any
	}{
		{"message", `"mail ada@example.com or call 4155550191"`, "mail [email] or call [number]"},
		{"message", `"a\u0000b\u001bc\r\n\td"`, "abc\n\td"},
		{"message", `"lone \ud83d, whole \ud83d\ude00"`, "lone \ufffd, whole 😀"},
		{"message", "\"broken \xff byte\"", "broken \ufffd byte"},
		{"message", `"` + strings.Repeat(" ", 600) + `late"`, "late"},
		{"scope", `" cart\n"`, "cart"},
		{"errorName", `"ada@example.com"`, "[email]"},
		{"errorName", `42`, nil},
		{"errorName", `{"a":["b"]}`, nil},
		{"errorName", `"  "`, nil},
		{"requestId", `"3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34"`, "3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34"},
		{"appVersion", `"shop@1.2.3"`, "shop@1.2.3"},
		{"route", `"https://shop.example.com/cart?coupon=x#top"`, "/cart"},
		{"route", `"cart"`, nil},
		{"conversationId", `7`, nil},
		{"occurredAt", `"2024-05-01T12:00:00.250Z"`, "2024-05-01T12:00:00.25Z"},
		{"occurredAt", `"2024-05-01T14:00:00+02:00"`, "2024-05-01T12:00:00Z"},
		{"occurredAt", `"2024-05-01T14:00:00+0200"`, "2024-05-01T12:00:00Z"},
		{"occurredAt", `"2024-05-01T07:00-05"`, "2024-05-01T12:00:00Z"},
		{"occurredAt", `"20240501T120000Z"`, "2024-05-01T12:00:00Z"},
		{"occurredAt", `1714564800000`, "2024-05-01T12:00:00Z"},
		{"occurredAt", `1714564800000.5`, "2024-05-01T12:00:00.0005Z"},
		{"occurredAt", `"2024-05-01T12:00:00"`, nil},
		{"occurredAt", `"0000-01-01T00:00:00Z"`, nil},
		{"occurredAt", `-1e999`, nil},
		{"occurredAt", `true`, nil},
		{"reportId", `"3F2B8C1E-9D4A-4C6B-8E2F-1A7D5C9B0E34"`, "3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34"},
		{"reportId", `"seven"`, nil},
		{"userId", `"someone else"`, "ada"},
	} {
		s.Report("ada", fmt.Sprintf(`{"scope":"s","message":"m","unknown":[{}],%q:%s}`, c.field, c.sent))
		if got := s.Reports("limit=1")[0][c.field]; got != c.want {
			t.Errorf("%s %.60s was stored as %q, want %q", c.field, c.sent, got, c.want)
		}
	}
}

func TestAFutureTimeBecomesNow(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, future := range []any{"9999-01-01T00:00:00Z", time.Now().Add(time.Hour).UnixMilli(), 1e300} {
		s.Report("ada", object{"scope": "s", "message": "m", "occurredAt": future})
	}
	if n := s.Count(`occurred_at BETWEEN create_date - interval '1 minute' AND create_date`); n != 3 {
		t.Errorf("%d of 3 became now", n)
	}
}

func TestLongTextIsScrubbedAndThenCut(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	long, straddling := object{}, object{}
	for _, field := range ingest.TextFields {
		long[field.Name] = "/" + strings.Repeat("é😀", 5000)
		straddling[field.Name] = "/" + strings.Repeat("/", field.Max-12) + "adalovelace@example.com"
	}
	straddling["route"] = "/x" + straddling["route"].(string)[2:]
	s.Report("ada", long)
	s.Report("ada", straddling)
	rows := s.Reports("")
	for _, field := range ingest.TextFields {
		if n := utf8.RuneCountInString(rows[1][field.Name].(string)); n != field.Max {
			t.Errorf("%s has %d characters, want %d", field.Name, n, field.Max)
		}
		if text := rows[0][field.Name].(string); strings.Contains(text, "ada") {
			t.Errorf("the cut left part of an address in %s: %q", field.Name, text)
		}
	}
}

func TestEveryOrdinaryWayOfSendingIsTheSame(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, contentType := range []string{"", "application/json; charset=utf-8", "text/plain;charset=UTF-8", "application/x-www-form-urlencoded"} {
		s.Report("ada", minimal, "Content-Type", contentType)
	}
	s.Report("ada", gzipOf(minimal), "Content-Encoding", "GZIP")
	s.Report("ada", "\ufeff\r\n"+minimal+"\r\n")
	s.Report("ada", minimal+strings.Repeat(" ", 1<<20-len(minimal)))
	s.Report("ada", gzipOf(minimal+strings.Repeat(" ", 1<<20-len(minimal))), "Content-Encoding", "gzip")
	s.Do(http.MethodPost, "/", s.Token("ada"), minimal)
	if n := s.Count(`scope = 'test' AND message = 'it broke'`); n != 9 {
		t.Errorf("%d of 9 were stored", n)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for body, cause := range map[string]string{
		``: "empty", `[]`: "not an object", `null`: "not an object", minimal + minimal: "more than one",
		`{"scope":"s","message":"private`: "byte", `scope=s&message=private`: "byte", `{"scope":}`: "byte",
		`{"message":"private"}`: "scope", `{"scope":1,"message":"private"}`: "scope", `{"Scope":"s","message":"m"}`: "scope",
		`{"scope":"s"}`: "message", `{"scope":"s","message":" \n\u0000\u00a0"}`: "message",
	} {
		answer := s.Post("ada", body)
		wantProblem(t, answer, 400, "VALIDATION")
		if !strings.Contains(answer.JSON["message"].(string), cause) || strings.Contains(answer.Body, "private") {
			t.Errorf("%s: got %s, want it to name %q and quote nothing", body, answer, cause)
		}
	}
	over := minimal + strings.Repeat(" ", 1<<20+1-len(minimal))
	wantProblem(t, s.Post("ada", over), 413, "TOO_LARGE")
	wantProblem(t, s.Post("ada", strings.Repeat(over, 8)), 413, "TOO_LARGE")
	wantProblem(t, s.Post("ada", gzipOf(over), "Content-Encoding", "gzip"), 413, "TOO_LARGE")
	wantProblem(t, s.Post("ada", minimal, "Content-Encoding", "gzip"), 400, "VALIDATION")
	wantProblem(t, s.Post("ada", gzipOf(minimal)[:30], "Content-Encoding", "gzip"), 400, "VALIDATION")
	wantProblem(t, s.Post("ada", minimal, "Content-Encoding", "zstd"), 415, "UNSUPPORTED_ENCODING")
	wantProblem(t, s.Do(http.MethodPut, "", s.Token("ada"), minimal), 405, "METHOD_NOT_ALLOWED")
	for _, path := range []string{"/health", "/metrics", "/livez", "/elsewhere"} {
		wantProblem(t, s.Get(s.Origin+path, s.Token("ada")), 404, "NOT_FOUND")
	}
	if n, invalid := s.Count("true"), s.Metric(`clienterrors_reports_total{outcome="invalid"}`); n != 0 || invalid != 18 {
		t.Errorf("%d stored and %v counted invalid, want 0 and 18", n, invalid)
	}
	if strings.Contains(s.Log.String(), "private") {
		t.Error("reported text reached the log")
	}
}

func TestAnyObjectIsTakenOrRefusedAsInvalid(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, noLimit...)
	names := []string{"conversationId", "messageId", "turnId", "occurredAt", "reportId", "other"}
	for _, field := range ingest.TextFields {
		names = append(names, field.Name)
	}
	values := rapid.OneOf(rapid.String().AsAny(), rapid.StringN(400, 5000, -1).AsAny(), rapid.Int64().AsAny(),
		rapid.Float64().AsAny(), rapid.Bool().AsAny(), rapid.SliceOf(rapid.Int()).AsAny(), rapid.Just[any](nil))
	objects := rapid.MapOf(rapid.SampledFrom(names), values)
	taken := 0
	for seed := range 300 {
		report := objects.Example(seed)
		if seed%3 > 0 {
			report["scope"], report["message"] = rapid.String().Example(seed), rapid.String().Example(seed+1000)
		}
		switch answer := s.Post("ada", report); {
		case answer.Accepted():
			taken++
		case answer.Status != http.StatusBadRequest:
			body, _ := json.Marshal(report)
			t.Fatalf("seed %d: %s for %s", seed, answer, body)
		}
	}
	if n := s.Count("true"); n != taken || n < 100 {
		t.Errorf("%d rows for %d accepted reports", n, taken)
	}
}

func TestARequiredTextThatCleansToNothingIsStillStored(t *testing.T) {
	t.Parallel()
	s, text := apptest.Start(t), strings.Repeat("\x7f", 100_000)+"x"
	s.Report("ada", object{"scope": text, "message": text})
	if s.Count("scope = '\uFFFD' AND message = '\uFFFD'") != 1 {
		t.Errorf("got %v", s.Reports(""))
	}
}

func TestAWrongPathIsToldFromAWrongMethod(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for request, want := range map[string]int{
		"POST /nope": 404, "POST /a/b": 404, "GET /nope": 404, "DELETE /groups/x": 404,
		"POST /1": 405, "PUT /groups/1": 405, "GET /sentry": 405, "GET /reporting": 405, "PUT ": 405,
	} {
		method, target, _ := strings.Cut(request, " ")
		if answer := s.Do(method, target, s.AdminToken(), nil); answer.Status != want || (answer.Header.Get("Allow") != "") != (want == 405) {
			t.Errorf("%s: got %s, allowing %q", request, answer, answer.Header.Get("Allow"))
		}
	}
}
