package client_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/client"
	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/scrub/frame"
)

func send(t *testing.T, report client.Report, options ...client.Option) map[string]any {
	t.Helper()
	f := &fake{}
	c := f.client(t, options...)
	c.Enqueue(report)
	return f.sent(t, c, 1)[0]
}

func everyText(text string) client.Report {
	return client.Report{
		Scope: text, Message: text, ErrorName: text, Stack: text, ComponentStack: text,
		RequestID: text, Route: "/" + text, PartType: text, RenderType: text, AppVersion: text,
		ErrorCode: text, App: text, Environment: text,
	}
}

func TestEveryTextIsScrubbedAndCutALittleBeyondTheServicesLimit(t *testing.T) {
	body := send(t, everyText("ada@example.com/"+strings.Repeat("é/", 3000)))
	for _, field := range ingest.TextFields {
		text, _ := body[field.Name].(string)
		if !strings.Contains(text, "[email]") || utf8.RuneCountInString(text) != field.Max+256 {
			t.Errorf("%s has %d characters, want %d: %.40q", field.Name, utf8.RuneCountInString(text), field.Max+256, text)
		}
	}
}

func TestTheHookComesBeforeScrubbing(t *testing.T) {
	body := send(t, boom, client.WithBeforeSend(func(r *client.Report) bool {
		r.Message += " for ada@example.com"
		r.Route = "https://shop.test/cart?coupon=ABC"
		return true
	}))
	wantFields(t, body, map[string]any{"message": "boom for [email]", "route": "/cart"})
}

func TestTheHookCanDropAReport(t *testing.T) {
	f := &fake{}
	c := f.client(t, client.WithBeforeSend(func(*client.Report) bool { return false }))
	if result, err := c.Report(t.Context(), boom); result != (client.Result{}) || err != nil {
		t.Errorf("got %+v, %v", result, err)
	}
	f.sent(t, c, 0)
}

func TestWithoutMessagesNoTextIsSent(t *testing.T) {
	const message = "no bed for Ada\n    at Ada (ward.txt:4:1)"
	body := send(t, client.Report{
		Scope: "test", ErrorName: "TypeError", Message: message,
		Stack: "TypeError: " + message + "\n    at admit (https://shop.test/app.js:1:2)\nCaused by: Error: Ada left",
	}, client.WithSendMessages(false))
	wantFields(t, body, map[string]any{"message": "TypeError", "stack": "    at admit (https://shop.test/app.js:1:2)\n"})
}

func TestFromError(t *testing.T) {
	notFound := &fs.PathError{Op: "open", Path: "a.txt", Err: fs.ErrNotExist}
	for _, c := range []struct {
		err           error
		name, message string
	}{
		{errors.New("plain"), "error", "plain"},
		{errors.New(""), "error", "error"},
		{fmt.Errorf("load: %w", notFound), "fs.PathError", "load: open a.txt: file does not exist"},
		{(*fs.PathError)(nil), "fs.PathError", "<nil>"},
		{nil, "nil", "nil"},
	} {
		body := send(t, client.FromError("test", c.err))
		wantFields(t, body, map[string]any{"errorName": c.name, "message": c.message})
		wantTopFrame(t, body, "client_test.TestFromError", "report_test.go")
	}
}

func wantTopFrame(t *testing.T, body map[string]any, function, file string) {
	t.Helper()
	stack, _ := body["stack"].(string)
	line, _, _ := strings.Cut(stack, "\n")
	top, _ := frame.Parse(line)
	if top.Function != function || top.File != "github.com/clienterrors/clienterrors/client_test/"+file || top.Line == 0 {
		t.Errorf("want %s in %s on top of\n%s", function, file, stack)
	}
}

type codedError struct{ error }

func (codedError) SQLState() string { return "23505" }

func TestAnErrorsCodeIsSent(t *testing.T) {
	err := fmt.Errorf("save: %w", codedError{errors.New("duplicate")})
	wantFields(t, send(t, client.FromError("test", err)), map[string]any{"errorCode": "23505"})
}

func TestDefaultsTagsAndFingerprint(t *testing.T) {
	t.Setenv("CLIENTERRORS_ENVIRONMENT", "staging")
	report := boom
	report.Tags, report.Fingerprint = map[string]string{"plan": "pro", "password": "x"}, []string{"{{ default }}", "pay"}
	f := &fake{}
	c := f.client(t, client.WithApp("shop"), client.WithTags(map[string]string{"plan": "free", "region": "eu"}))
	c.Enqueue(report)
	report.Tags["plan"], report.Fingerprint[1] = "changed later", "changed later"

	body := f.sent(t, c, 1)[0]
	wantFields(t, body, map[string]any{"app": "shop", "environment": "staging"})
	if got := fmt.Sprint(body["tags"], body["fingerprint"]); got != "map[password:[secret] plan:pro region:eu] [{{ default }} pay]" {
		t.Errorf("sent %s", got)
	}
}
