package format_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/format"
)

func decodeEvent(t *testing.T, event string) ingest.Report {
	t.Helper()
	body := fmt.Appendf(nil, "{}\n{\"type\":\"event\",\"length\":%d}\n%s", len(event), event)
	got, err := format.Sentry(body)
	if err != nil || len(got.Reports) != 1 {
		t.Fatalf("%d reports, %v", len(got.Reports), err)
	}
	clear(body) // the caller reuses it
	got.Reports[0].OccurredAt = got.Reports[0].OccurredAt.UTC()
	return got.Reports[0]
}

var noon = time.Date(2027, 1, 2, 12, 0, 0, 966e6, time.UTC)

var sentryEvents = map[string]struct {
	event string
	want  ingest.Report
}{
	"the app, environment, tags and fingerprint": {`{"message":"m","environment":"staging","fingerprint":["{{ default }}",404],
		"tags":{"app":"shop","plan":"pro","seats":5,"beta":true,"nested":{"a":1}},"contexts":{"response":{"status_code":502}}}`,
		ingest.Report{Scope: "sentry", Message: "m", App: "shop", Environment: "staging", ErrorCode: "502",
			Fingerprint: ingest.Fingerprint{"{{ default }}", "404"}, Tags: ingest.Tags{"plan": "pro", "seats": "5", "beta": "true"}}},
	"breadcrumbs without their private parts": {`{"message":"m","breadcrumbs":{"values":[
		{"category":"navigation","data":{"from":"/","to":"/#/cart?private"}},
		{"category":"ui.click","message":"li[title=\"a \"]private\"] > button.w-[2px][aria-label=\"private\"][type=\"button\"]"},
		{"category":"ui.input","message":"input#mail[name=\"cut private"},
		{"category":"xhr","data":{"method":"post","url":"https://u:private@api.test/pay?private","status_code":500}},
		{"category":"fetch","data":{"url":"/offline"}},
		{"category":"sentry.event","message":"private"},{"category":"cart","message":"emptied"}]}}`,
		ingest.Report{Scope: "sentry", Message: "m", Breadcrumbs: ingest.Breadcrumbs{
			{Type: "navigation", Text: "/#/cart"}, {Type: "click", Text: "li > button.w-[2px]"}, {Type: "input", Text: "input#mail"},
			{Type: "request", Text: "POST /pay 500"}, {Type: "request", Text: "GET /offline 0"}, {Type: "custom", Text: "emptied"},
		}}},
	"a cause that carries the mechanism": {`{"contexts":{"PayError":{"code":"card_declined"}},"exception":{"values":[
		{"type":"Error","value":"inner","mechanism":{"type":"auto.browser.global_handlers.onunhandledrejection","parent_id":0}},
		{"type":"PayError","value":"outer","mechanism":{"type":"generic"}}]}}`,
		ingest.Report{Scope: "unhandledrejection", ErrorName: "PayError", ErrorCode: "card_declined", Message: "outer", Stack: "PayError: outer\nCaused by: Error: inner"}},
	"an error with a cause, and nothing private": {`{"event_id":"` + eventID + `","timestamp":1798891200.966,"release":"shop@1.2.3",
		"user":{"id":"private"},"extra":{"message":"private"},"breadcrumbs":[{"category":"console","message":"private"}],
		"request":{"url":"https://shop.test/cart","cookies":"private","headers":{"url":"private"}},"transaction":"/other",
		"exception":{"values":[
			{"type":"SyntaxError","value":"bad\ncard","stacktrace":{"frames":[{"function":"JSON.parse","filename":"<anonymous>"}]}},
			{"type":"Error","value":"no card","mechanism":{"type":"auto.browser.global_handlers.onerror"},"stacktrace":{"frames":[
				{"function":"?","filename":"a.js","abs_path":"https:\/\/shop.test\/a.js","lineno":1,"colno":2},
				{"function":"pay","filename":"b.js","lineno":3,"colno":4,"vars":{"a":"private"},"context_line":"private"}]}}]}}`,
		ingest.Report{
			Scope: "window.error", ErrorName: "Error", Message: "no card", Route: "https://shop.test/cart", AppVersion: "shop@1.2.3",
			ReportID: uuid.MustParse(eventID), OccurredAt: noon,
			Stack: "Error: no card\n    at pay (b.js:3:4)\n    at https://shop.test/a.js:1:2\nCaused by: SyntaxError: bad\n    at JSON.parse (<anonymous>)",
		}},
	"debug ids, one of them of a blob": {`{"debug_meta":{"images":[7,{"code_file":"b.js","debug_id":"none"},
			{"type":"sourcemap","code_file":"a.js","debug_id":"AAAAAAAA-0000-4000-8000-000000000001"},
			{"type":"sourcemap","code_file":"blob:https://shop.test/5f0c","debug_id":"bbbbbbbb-0000-4000-8000-000000000002"}]},
			"exception":[{"value":"x","stacktrace":{"frames":[
				{"filename":"a.js","lineno":1,"colno":2},{"filename":"blob:https://shop.test/5f0c","lineno":3,"colno":4}]}}]}`,
		ingest.Report{
			Scope: "sentry", Message: "x", Stack: "x\n    at blob:https://shop.test/bbbbbbbb-0000-4000-8000-000000000002:3:4\n    at a.js:1:2",
			DebugIDs: ingest.DebugIDs{
				"a.js": "aaaaaaaa-0000-4000-8000-000000000001",
				"blob:https://shop.test/bbbbbbbb-0000-4000-8000-000000000002": "bbbbbbbb-0000-4000-8000-000000000002",
			},
		}},
	"React's linked exception": {`{"exception":{"values":[
			{"type":"React ErrorBoundary TypeError","value":"x","stacktrace":{"frames":[{"function":"main"},{"function":"Cart","filename":"a.js","lineno":1,"colno":2}]}},
			{"type":"TypeError","value":"x"}]}}`,
		ingest.Report{Scope: "error-boundary", ErrorName: "TypeError", Message: "x", ComponentStack: "\n    at Cart (a.js:1:2)\n    at main (<anonymous>)"}},
	"React's context": {`{"message":"x","contexts":{"react":{"componentStack":"\n    in Cart"}}}`,
		ingest.Report{Scope: "error-boundary", Message: "x", ComponentStack: "\n    in Cart"}},
	"a flat list, outermost first": {`{"exception":[{"type":"Group","mechanism":{"exception_id":0}},{"type":"Member","mechanism":{"parent_id":0}}]}`,
		ingest.Report{Scope: "sentry", ErrorName: "Group", Message: "Group", Stack: "Group\nCaused by: Member"}},
	"a rejected string": {`{"exception":{"values":[{"type":"UnhandledRejection","value":"Non-Error promise rejection captured with value: late",
			"mechanism":{"type":"onunhandledrejection"}}]}}`,
		ingest.Report{Scope: "unhandledrejection", Message: "late"}},
	"a message with a made-up exception": {`{"message":"slow","exception":{"values":[{"value":"slow","mechanism":{"synthetic":true},
			"stacktrace":{"frames":[{"function":"run","filename":"a.js","lineno":2}]}}]}}`,
		ingest.Report{Scope: "sentry", Message: "slow", Stack: "slow\n    at run (a.js:2)"}},
	"a message with its thread": {`{"logentry":{"formatted":"a b","message":"a %s"},"threads":{"values":[
			{"stacktrace":{"frames":[{"function":"mine"}]},"current":true},{"stacktrace":{"frames":[{"function":"idle"}]},"crashed":false}]}}`,
		ingest.Report{Scope: "sentry", Message: "a b", Stack: "a b\n    at mine (<anonymous>)"}},
	"a template, and a time with no zone": {`{"logentry":{"message":"%s of %s %s","params":[1,"%s"]},"timestamp":"2027-01-02T12:00:00.966","transaction":"/cart"}`,
		ingest.Report{Scope: "sentry", Message: "1 of %s %s", OccurredAt: noon, Route: "/cart"}},
	"tags win": {`{"message":"x","tags":{"scope":"chat","requestId":77,"route":"/c/:id","partType":"card","render_type":"live","appVersion":"2",
			"conversationId":1,"messageId":"2","turn_id":3},"release":"1","request":{"url":"/c/9"}}`,
		ingest.Report{
			Scope: "chat", Message: "x", RequestID: "77", Route: "/c/:id", PartType: "card", RenderType: "live", AppVersion: "2",
			ConversationID: 1, MessageID: 2, TurnID: 3,
		}},
	"a stack alone": {`{"stacktrace":{"frames":[{"filename":"a.js","function":"f","lineno":1,"colno":2}]}}`,
		ingest.Report{Scope: "sentry", Message: "An event with no message", Stack: "\n    at f (a.js:1:2)"}},
	"the level and the user agent": {`{"message":"x","level":"info","request":{"headers":{"Cookie":"a=b","user-agent":"Googlebot"}}}`,
		ingest.Report{Scope: "sentry", Message: "x", Level: "info", UserAgent: "Googlebot"}},
	"headers as pairs": {`{"message":"x","request":{"headers":[["User-Agent","Googlebot"],["Cookie","a=b"],[]]}}`,
		ingest.Report{Scope: "sentry", Message: "x", UserAgent: "Googlebot"}},
	"what a fingerprint's variables name": {`{"message":"x","transaction":"pay","logger":"cart","fingerprint":["{{transaction}}","{{ level }}"]}`,
		ingest.Report{Scope: "sentry", Message: "x", Route: "pay", Fingerprint: ingest.Fingerprint{"{{transaction}}", "{{ level }}"},
			Tags: ingest.Tags{"transaction": "pay", "level": "error"}}},
	"tags as pairs": {`{"message":"x","tags":[["requestId","r"],["scope"," "],["turnId","1.5"],[],7]}`,
		ingest.Report{Scope: "sentry", Message: "x", RequestID: "r"}},
	"wrong types count as absent": {`{"message":"x","timestamp":"NaN","release":{},"request":[],"tags":7,"event_id":1,"threads":null,
			"exception":{"values":[{"type":[],"mechanism":1,"stacktrace":{"frames":[1,{"filename":"a.js","lineno":"Inf","colno":2}]}},null]}}`,
		ingest.Report{Scope: "sentry", Message: "x", Stack: "x\n    at a.js"}},
	"broken Unicode and repeated names": {"{\"message\":\"a\",\"message\":\"\\ud83d \xff\"}",
		ingest.Report{Scope: "sentry", Message: "\uFFFD \uFFFD"}},
}

func TestSentryEvents(t *testing.T) {
	for name, c := range sentryEvents {
		t.Run(name, func(t *testing.T) {
			if got := decodeEvent(t, c.event); !reflect.DeepEqual(got, c.want) {
				t.Errorf("\n got %#v\nwant %#v", got, c.want)
			}
		})
	}
}

// exceptionJSON has frames that are numbered from the top.
func exceptionJSON(name, message, file string, frames int) string {
	var list []string
	for i := frames; i > 0; i-- {
		list = append(list, fmt.Sprintf(`{"function":"%s_%d","filename":%q,"lineno":1,"colno":2}`, name, i, file))
	}
	return fmt.Sprintf(`{"type":%q,"value":%q,"stacktrace":{"frames":[%s]}}`, name, message, strings.Join(list, ","))
}

func TestAHugeEventKeepsTheTopOfEachStack(t *testing.T) {
	var exceptions []string
	for i := 40; i > 0; i-- {
		exceptions = append(exceptions, exceptionJSON(fmt.Sprint("e", i), strings.Repeat("word ", 1000), "https://shop.test/app.js", 300))
	}
	got := decodeEvent(t, `{"exception":[`+strings.Join(exceptions, ",")+`]}`)
	for _, want := range []string{"word…\n    at e1_1 (", "at e1_20 (", "\nCaused by: e2: word", "at e2_5 (", "at e3_1 ("} {
		if at := strings.Index(got.Stack, want); at < 0 || at > 4000 {
			t.Errorf("%q is at %d", want, at)
		}
	}
	if len(got.Stack) > 5000 || got.ErrorName != "e1" || len(got.Message) != 5000 {
		t.Errorf("%s with a message of %d bytes and a stack of %d", got.ErrorName, len(got.Message), len(got.Stack))
	}
}

func TestAQueryThatWillBeScrubbedCostsNoFrames(t *testing.T) {
	got := decodeEvent(t, `{"exception":[`+exceptionJSON("e", "x", "https://shop.test/app.js?sig="+strings.Repeat("a", 900), 50)+`]}`)
	if n := strings.Count(got.Stack, "\n    at "); n != 50 {
		t.Errorf("%d frames", n)
	}
}

func TestALongHeadingLeavesNoPartOfASecret(t *testing.T) {
	for _, private := range []string{"ada.byron@example.com", "4111 1111 1111 1111", "+44 (20) 7946 0958"} {
		for pad := 480; pad < 500; pad++ {
			message := strings.Repeat("x", pad) + " " + private + " " + strings.Repeat("y", 100)
			stack := decodeEvent(t, `{"exception":[`+exceptionJSON("e", message, "a.js", 1)+`]}`).Stack
			if strings.Contains(stack, private[:3]) && !strings.Contains(stack, private) {
				t.Fatalf("cut inside %q: %s", private, stack[pad:])
			}
		}
	}
}
