package sourcemap

import (
	"net/url"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const shopTemplate = "https://git.example/shop/blob/{version}/{path}#L{line}"

func TestLinksLeadToTheLineInItsRelease(t *testing.T) {
	links, err := ParseLinks([]string{
		shopTemplate, "my blog = https://git.example/blog/{path}", "admin=https://git.example/admin?path=/{path}&version=GT{version}&line={line}",
	})
	testkit.Must(t, err)
	for _, c := range []struct{ app, version, file, want string }{
		{"shop", "1.4.0", "src/cart.ts", "https://git.example/shop/blob/1.4.0/src/cart.ts#L7"},
		{"", "@acme/shop@release/2", "app/[id]/a b.tsx", "https://git.example/shop/blob/release/2/app/%5Bid%5D/a%20b.tsx#L7"},
		{"admin", "1+2&x", "a.ts", "https://git.example/admin?path=/a.ts&version=GT1%2B2%26x&line=7"},
		{"my blog", "", "a.ts", "https://git.example/blog/a.ts"},
		{"shop", "", "a.ts", ""},
		{"shop", "../../other/blob/main", "a.ts", ""},
	} {
		equal(t, links.to(Script{App: c.app, AppVersion: c.version}, &stack.Original{File: c.file, Line: 7}), c.want)
	}
	equal(t, Links{"blog": shopTemplate}.to(Script{App: "shop", AppVersion: "1"}, &stack.Original{File: "a.ts"}), "")
}

func TestAWrongTemplateIsRefused(t *testing.T) {
	for _, entries := range []string{
		"git.example/{path}", "javascript:{path}", "https://git.example/", "https://{version}.example/{path}", "https://git.example{path}",
		"https://git.example/{commit}/{path}", "shop=", "=https://git.example/{path}", shopTemplate + ",*=" + shopTemplate,
	} {
		if _, err := ParseLinks(strings.Split(entries, ",")); err == nil {
			t.Errorf("%s was taken", entries)
		}
	}
}

func FuzzALinkStaysInTheRepository(f *testing.F) {
	for _, text := range []string{"1.0", "..", "a/../..", `..\..`, "%2e%2e", "?a#b", "{line}", "> <b>", "\x1b\xff"} {
		f.Add(text, "a.ts")
		f.Add("1", text)
	}
	f.Fuzz(func(t *testing.T, version, file string) {
		link := Links{everyApp: shopTemplate}.to(Script{AppVersion: version}, &stack.Original{File: file, Line: 7})
		if link == "" {
			return
		}
		resolved, err := new(url.URL).Parse(link)
		testkit.Must(t, err)
		if !strings.HasPrefix(resolved.String(), "https://git.example/shop/blob/") || resolved.Fragment != "L7" || strings.ContainsAny(link, `?<> \`) {
			t.Errorf("got %s", link)
		}
	})
}
