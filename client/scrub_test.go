package client_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/client"
	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/testkit"
	"github.com/clienterrors/clienterrors/scrub"
)

type scrubCase struct{ Field, Text string }

func scrubCases(t *testing.T) (cases []scrubCase) {
	t.Helper()
	paths, _ := filepath.Glob("../scrub/testdata/cases*.jsonl")
	for _, path := range paths {
		for _, c := range testkit.ReadLines[scrubCase](t, path) {
			cases = append(cases, scrubCase{c.Field, strings.ReplaceAll(c.Text, "{{}}", "")})
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return cases
}

// sentBy returns a function that gives what the SDK sends of a text in a field.
func sentBy(t *testing.T) func(field, text string) string {
	f := &fake{}
	c := f.client(t)
	return func(field, text string) string {
		f.attempts = nil
		var report client.Report
		*map[string]*string{"message": &report.Message, "stack": &report.Stack, "componentStack": &report.ComponentStack, "route": &report.Route}[field] = text
		if _, err := c.Report(t.Context(), report); err != nil {
			t.Fatal(err)
		}
		sent, _ := f.attempts[0].body[field].(string)
		return sent
	}
}

func TestATextIsStoredAsIfItWerePostedDirectly(t *testing.T) {
	cases, random := scrubCases(t), rand.New(rand.NewPCG(1, 2))
	whole := len(cases)
	for range 2000 {
		var text strings.Builder
		for range 1 + random.IntN(12) {
			from := cases[random.IntN(whole)].Text
			text.WriteString(from[random.IntN(len(from)):] + " ")
		}
		cases = append(cases, scrubCase{[]string{"message", "stack"}[random.IntN(2)], text.String()})
	}
	sent, service := sentBy(t), scrub.New(scrub.Options{})
	for _, c := range cases {
		field := ingest.FieldNamed(c.Field)
		direct, through := ingest.CleanText(service, field, c.Text), ingest.CleanText(service, field, sent(c.Field, c.Text))
		// A text that is cut may keep a little more of its end.
		if through != direct && (len(c.Text) < field.Max || !strings.HasPrefix(through, strings.TrimSpace(direct))) {
			t.Errorf("%q\n direct: %q\nthrough: %q", c.Text, direct, through)
		}
	}
}

func TestTheServiceStillFindsWhatOnlyItKnows(t *testing.T) {
	sent, service, known := sentBy(t), scrub.New(scrub.Options{Keys: []string{"member_no"}}), scrub.NewKnown("Marta Kowalska")
	for text, gone := range map[string]string{
		"member_no=12345678-XQ failed":                "XQ",
		"member_no: ada@example.com/XQ":               "XQ",
		strings.Repeat("word ", 99) + "Kowalska left": "Kowa",
	} {
		if got := service.CleanKnown(scrub.Message, sent("message", text), 500, known); strings.Contains(got, gone) {
			t.Errorf("%q is left in %q", gone, got)
		}
	}
}

func TestIDsInTagsAreLeftForTheServiceToJudge(t *testing.T) {
	const uuid = "54cd781b-11ba-4749-9cf9-d1727b1c39c0"
	t.Setenv("CLIENTERRORS_KEEP_TAGS", "account_number")
	t.Setenv("CLIENTERRORS_SCRUB_PATTERNS", `MRN-\d{7,9}-\w`)
	report := client.Report{Scope: "s", Message: "m", Tags: map[string]string{
		"order": "48291375", "cart": uuid, "account_number": "48291375",
		"note": "call 4155550191", "phone": "4155550191", "pin": "48291375", "owner": "ada@example.com", "chart": "MRN-4829137-Q",
	}}
	tags, _ := send(t, report)["tags"].(map[string]any)
	wantFields(t, tags, map[string]any{
		"order": "48291375", "cart": uuid, "account_number": "48291375",
		"note": "call [number]", "phone": "[personal]", "pin": "[secret]", "owner": "[email]", "chart": "[secret]",
	})
}
