package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/stack"
)

// ticketOf returns a ticket that has text wherever reported text can be.
func ticketOf(text string) Ticket {
	at, shares := time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC), []figures.Share{{Value: text, Count: 3}}
	t := Ticket{URL: "https://app.test/console/groups/7", Filter: figures.Filter{App: text, Environment: text, AppVersion: text}}
	t.Group.Group = figures.Group{
		ID: 7, App: &text, Title: text, Culprit: text, Caller: text, Status: grouping.Open, Count: 3, Users: 2,
		FirstSeen: at, LastSeen: at, IntroducedIn: &text, ResolvedIn: &text, RegressedIn: &text,
		Noise: &text, GroupedBy: "They come from the same place.",
	}
	t.Group.StillHit = &grouping.StillHit{Explanation: text}
	t.History = []grouping.HistoryEntry{{At: at}, {At: at, Note: &text, UserName: new("a user's id")}}
	t.Group.Breakdown = figures.Breakdown{
		Versions: shares, Environments: shares, Browsers: shares, OS: shares, Routes: shares,
		Tags: []figures.TagBreakdown{{Key: text, Values: shares}}, Standouts: []figures.Standout{{Kind: figures.TagKind, Key: text, Value: text}},
	}
	for _, field := range ingest.TextFields {
		*field.Text(&t.Report.Report) = text
	}
	t.Report.UserID, t.Report.Browser, t.Report.OS, t.Report.CreateDate = "a user's id", text, text, at
	t.Report.Tags, t.Report.Breadcrumbs = ingest.Tags{text: text}, ingest.Breadcrumbs{{At: at.Add(-time.Second), Type: "click", Text: text}}
	t.Frames.Stack = []stack.Frame{{InApp: true, CausedBy: text, Original: &stack.Original{
		File: text, Function: text, URL: "https://git.example/a.ts#L12", Line: 12, Column: 5, Context: []stack.SourceLine{{Line: 11, Text: "{"}, {Line: 12, Text: text}},
	}}}
	return t
}

var codeElement = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)

// outsideCode renders a ticket as GitHub would, raw HTML included, and returns all that is not code.
func outsideCode(t *testing.T, ticket Ticket) string {
	var rendered bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := renderer.Convert([]byte(ticket.Markdown()), &rendered); err != nil {
		t.Fatal(err)
	}
	return codeElement.ReplaceAllString(rendered.String(), "CODE")
}

func FuzzReportedTextStaysText(f *testing.F) {
	for _, text := range []string{
		"![x](https://evil.test/x.png) @team #1", "</code><img src=x>", "`", "`` a ` b", "a\n```\n# Heading\n````\n", "a\r```\r# b",
		"a\\", "](https://evil.test)", "| a | b |\n|---|---|", "~~~\n[a]: https://evil.test", "a\u2028# b", "`\u200b``\x1b[2J", "\xff`",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.TrimSpace(Visible(text)) == "" {
			t.Skip()
		}
		if got, want := outsideCode(t, ticketOf(text)), outsideCode(t, ticketOf("plain")); got != want {
			t.Errorf("%q changed the document:\n%s", text, got)
		}
	})
}

func TestATicketHoldsWhatItTakesToFixTheBug(t *testing.T) {
	got := ticketOf("cart\u202e\x1b").Markdown()
	for _, want := range []string{
		"# `cart`\n", "<https://app.test/console/groups/7>", "- **Releases:** `cart` (3)", "reports 3, users 2",
		"- **Noise:** `cart`", "They come from the same place.", "notes\n\n- **2026-05-01T12:00:00Z:** `cart`\n\n",
		"at cart (cart:12:5)", "    11 | {\n>   12 | cart\n", "-1 s  click       cart\n      0 s  crash       cart: cart",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("it lacks %q", want)
		}
	}
	if strings.Contains(got, "a user's id") || strings.ContainsAny(got, "\u202e\x1b") || t.Failed() {
		t.Errorf("got:\n%s", got)
	}
}
