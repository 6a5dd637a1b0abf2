// These tests run the files of this directory, and the steps of
// docs/database.md, against the real service and real programs.
package deploy_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/signin"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const report = `{"scope":"chat","message":"No account for ada@example.com"}`

func TestMain(m *testing.M) { testkit.Main(m) }

// read returns a file with each old text, which must be there, replaced by the new one after it.
func read(t *testing.T, path string, oldNew ...string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	apptest.Must(t, err)
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(string(text), oldNew[i]) {
			t.Fatalf("%s lacks %q", path, oldNew[i])
		}
	}
	return strings.NewReplacer(oldNew...).Replace(string(text))
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	apptest.Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// section returns the text under a heading of docs/database.md, up to the next heading.
func section(t *testing.T, heading string) string {
	t.Helper()
	_, text, found := strings.Cut(read(t, "../docs/database.md"), "# "+heading+"\n")
	if !found {
		t.Fatalf("docs/database.md has no heading %q", heading)
	}
	text, _, _ = strings.Cut(text, "\n#")
	return text
}

// steps returns the code blocks of a section.
func steps(t *testing.T, heading string) []string {
	t.Helper()
	return captures(t, "(?s)```\\w+\n(.*?)```", section(t, heading))
}

// captures returns the first group of each match. There must be one.
func captures(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if found == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return found
}

// consoleCookie signs in by a link, and returns the session's Cookie header.
func consoleCookie(t *testing.T, s *apptest.Service) string {
	t.Helper()
	answer := s.Get(console.Link(s.URL, signin.NewTickets([]byte(apptest.Secret), time.Now)), "")
	cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
	apptest.Must(t, err)
	return cookie.Name + "=" + cookie.Value
}

func hostOf(url string) string { return strings.TrimPrefix(url, "http://") }
