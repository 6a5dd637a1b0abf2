package format_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	eventID   = "9ec79c33ec9942ab8353589fcb2e04dc"
	eventItem = "\n" + `{"type":"event"}` + "\n"
	hello     = `{"message":"héllo"}`
)

func TestSentryFraming(t *testing.T) {
	for name, c := range map[string]struct {
		body    string
		reports int
		skipped map[string]int
	}{
		"headers alone":           {`{}`, 0, nil},
		"no last newline":         {"{}" + eventItem + hello, 1, nil},
		"CRLF, BOM, blank lines":  {"\uFEFF{}\r\n{\"type\":\"event\"}\r\n" + hello + "\r\n\r\n", 1, nil},
		"a length counts bytes":   {"{}\n" + `{"type":"event","length":20}` + "\n" + hello + "\n", 1, nil},
		"a null length":           {"{}\n" + `{"type":"event","length":null}` + "\n" + hello, 1, nil},
		"an event of many lines":  {"{}\n" + `{"type":"event","length":17}` + "\n{\n\"message\":\"a\"\n}", 1, nil},
		"an event in a payload":   {"{}\n" + `{"type":"attachment","length":38}` + "\n" + eventItem + hello, 0, map[string]int{"attachment": 1}},
		"binary, then an event":   {"{}\n" + `{"type":"replay_recording","length":3}` + "\n\xff\n\x00" + eventItem + hello, 1, map[string]int{"replay_recording": 1}},
		"empty payloads":          {"{}" + strings.Repeat("\n"+`{"type":"attachment","length":0}`+"\n", 2), 0, map[string]int{"attachment": 2}},
		"a type not yet invented": {"{}\n" + `{"type":"ada@example.com"}` + "\nnot JSON", 0, map[string]int{"other": 1}},
		"an event with no words":  {"{}" + eventItem + `{"message":" \u200b","exception":{"values":[{}]}}`, 0, map[string]int{"empty": 1}},
		"a full batch":            {"{}" + strings.Repeat(eventItem+hello, format.MaxBatch), format.MaxBatch, nil},
	} {
		got, err := format.Sentry([]byte(c.body))
		if err != nil || len(got.Reports) != c.reports || !maps.Equal(got.Skipped, c.skipped) {
			t.Errorf("%s: %d reports, skipped %v, %v", name, len(got.Reports), got.Skipped, err)
		}
	}
}

func TestSentryRefusals(t *testing.T) {
	sized := func(length string) string { return "{}\n" + `{"type":"event","length":` + length + "}\n" + hello }
	for body, says := range map[string]string{
		"":                            "first line",
		"[]" + eventItem + hello:      "first line",
		"{\n}":                        "first line",
		"{}\n" + hello:                "with a type",
		"{}\n{\"type\":\"event\"\n{}": "with a type",
		sized("19"):                   "length",
		sized("21"):                   "length",
		sized("-1"):                   "length",
		sized("1e30"):                 "length",
		sized("19.5"):                 "length",
		"{}" + eventItem:              "An event",
		"{}" + eventItem + `"boom"`:   "An event",
		"{}" + eventItem + hello[:15]: "An event",
		"{}" + eventItem + `{"extra":` + strings.Repeat("[", 100_000): "An event",
	} {
		_, err := format.Sentry([]byte(body))
		wantRefusal(t, err, problem.Validation, says)
	}
	_, err := format.Sentry([]byte("{}" + strings.Repeat(eventItem+hello, format.MaxBatch+1)))
	wantRefusal(t, err, problem.TooLarge, "more than 100")
}

func TestSentryEventIDs(t *testing.T) {
	got, _ := format.Sentry([]byte(`{"event_id":"9EC79C33-EC99-42AB-8353-589FCB2E04DC"}` + eventItem + hello + eventItem + hello))
	if got.ID != uuid.MustParse(eventID) || got.Reports[0].ReportID != got.ID || got.Reports[1].ReportID != uuid.Nil {
		t.Errorf("the envelope's id must name its first event alone: %+v", got)
	}
	got, _ = format.Sentry([]byte(`{"event_id":"<script>"}` + eventItem + hello))
	if got.ID != uuid.Nil {
		t.Errorf("id %q would be echoed", got.ID)
	}
}

func FuzzSentry(f *testing.F) {
	for _, request := range capturedPosts(f, "sentry.jsonl") {
		f.Add([]byte(request.Body))
	}
	for _, c := range sentryEvents {
		f.Add([]byte("{}" + eventItem + strings.ReplaceAll(c.event, "\n", "")))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := format.Sentry(body)
		checkBatch(t, body, got.Batch, err, format.SentrySkips)
		if format.SentryHasNoEvent(body) && len(got.Reports) > 0 {
			t.Error("SentryHasNoEvent missed an event")
		}
	})
}

func BenchmarkSentry(b *testing.B) {
	for name, body := range map[string]string{
		"captured event":  capturedPosts(b, "sentry.jsonl")[1].Body,
		"1 MiB of frames": "{}" + eventItem + `{"exception":[{"value":"a","stacktrace":{"frames":[` + strings.Repeat(`{"function":"f"},`, 60_000) + "{}]}}]}",
		"1 MiB of items":  "{}" + strings.Repeat("\n{\"type\":\"a\"}\n", 70_000),
	} {
		b.Run(name, func(b *testing.B) {
			data := []byte(body)
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := format.Sentry(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
