package console

import (
	"net/url"
	"strings"
	"testing"
)

func TestASignInLeadsOnlyToAPageOfTheConsole(t *testing.T) {
	con := &Console{home: "/p/console"}
	for address, want := range map[string]string{
		"/p/console":                                        "/p/console",
		"/p/console/?a=1":                                   "/p/console?a=1",
		"/p/console/groups/7?q=a+%26+b&app=x":               "/p/console/groups/7?q=a+%26+b&app=x",
		"https://other.example/p/console/help":              "/p/console/help",
		"/p/console?q=" + strings.Repeat("x", maxNextBytes): "/p/console",
		"": "", "//other.example": "", "/p/consoles": "", "/p/console/../../x": "", "/p/console/%2e%2e/x": "", `/p/console/..\x`: "",
		"javascript:/p/console/../1": "", "/p/console\n": "", "/p/console/sign-in?ticket=x": "",
	} {
		if got := con.ownPage(address); got != want {
			t.Errorf("%.50q: got %.50q, want %q", address, got, want)
		}
	}
}

func FuzzOwnPage(f *testing.F) {
	f.Add("https://a.example/p/console/../console/%2e?x=%2F#y")
	con := &Console{home: "/p/console"}
	f.Fuzz(func(t *testing.T, address string) {
		page := con.ownPage(address)
		if page == "" {
			return
		}
		target, err := (&url.URL{Host: "ours"}).Parse(page)
		if err != nil || target.Host != "ours" || !strings.HasPrefix(target.Path+"/", "/p/console/") {
			t.Errorf("%q leads to %q", address, page)
		}
	})
}
