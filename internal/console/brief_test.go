package console

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestListsKeepWhatTellsGroupsApart(t *testing.T) {
	for _, c := range [][2]string{
		{briefCulprit("View (app/apps/web/src/features/discussions/components/view.tsx)"), "View (…/discussions/components/view.tsx)"},
		{briefCulprit("Page (src/app/shop/(cart)/[id]/page.tsx)"), "Page (…/(cart)/[id]/page.tsx)"},
		{briefCulprit("Row (src/pages/Product.jsx)"), "Row (src/pages/Product.jsx)"},
		{briefCallers("f (src/a.js)", "f (src/a.js) ← g (src/lib/ui/b.js) ← g (src/lib/ui/b.js) ← src/lib/ui/c.js:12"), "g (…/ui/b.js) ← …/ui/c.js:12"},
		{briefCallers("f", "GET /api/v1.2/teams/*/comments/* 502 · on /app/teams"), "GET /api/v1.2/teams/*/comments/* 502 · on /app/teams"},
		{briefCallers("f", ""), ""},
		{briefVersion("@acme/bulletproof@1.14.2"), "1.14.2"}, {briefVersion("2027.01.04-nightly+build.4711"), "2027.01…ld.4711"}, {briefVersion("odd@"), "odd@"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestElidedTextFitsAndKeepsItsEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.StringN(0, 5, -1).Draw(t, "end")
		got := elide(10, rapid.String().Draw(t, "start")+end)
		if utf8.RuneCountInString(got) > 10 || !strings.HasSuffix(got, end) {
			t.Fatalf("got %q", got)
		}
	})
}
