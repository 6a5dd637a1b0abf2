package app_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
)

// withSecret names a database that cannot be opened, as none is needed.
var withSecret = []string{"--jwt-secret", apptest.Secret, "--database-url", "not a database"}

// consoleLink runs the console command.
func consoleLink(t *testing.T, s *apptest.Service, flags ...string) string {
	t.Helper()
	var command app.Console
	_, err := app.Parse(&command, append([]string{"--listen", strings.TrimPrefix(s.Origin, "http://")}, flags...))
	apptest.Must(t, err)
	var out strings.Builder
	apptest.Must(t, command.Run(t.Context(), &app.Process{Stdout: &out, Log: slog.New(slog.DiscardHandler), Now: time.Now}))
	return strings.TrimSuffix(out.String(), "\n")
}

// signInBy follows a link, and returns the cookie that it sets, or "".
func signInBy(t *testing.T, s *apptest.Service, link string) string {
	t.Helper()
	answer := s.Get(link, "")
	if answer.Status != http.StatusSeeOther || strings.Contains(answer.Header.Get("Location"), "?") {
		t.Fatalf("the link stays in the address bar: %s %v", answer, answer.Header)
	}
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	return cookie
}

func TestConsoleLinkWorksOnceAndSoon(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	replica := apptest.StartOn(t, s.DatabaseURL)
	link, late := consoleLink(t, s, withSecret...), consoleLink(t, s, append(withSecret, "--url", s.URL+"/")...)
	start, ticket, _ := strings.Cut(link, "=")
	_, lateTicket, _ := strings.Cut(late, start+"=")
	cookie := signInBy(t, s, link)
	name, session, _ := strings.Cut(cookie, "=")
	open := func(s *apptest.Service, cookie string) apptest.Answer {
		return s.Do(http.MethodGet, "/console/help", "", nil, "Cookie", cookie)
	}
	wantPage(t, open(replica, cookie), 200, "Sign out")

	for why, refused := range map[string]string{
		"used":             link,
		"used elsewhere":   strings.Replace(link, s.Origin, replica.Origin, 1),
		"of another key":   consoleLink(t, s, "--jwt-secret", apptest.Secret+"2"),
		"a session":        start + "=" + session,
		"an admin's token": start + "=" + s.AdminToken(),
	} {
		if signInBy(t, s, refused) != "" {
			t.Errorf("a link that is %s signs in", why)
		}
	}
	wantPage(t, s.Get(s.Origin+s.Get(link, "").Header.Get("Location"), ""), 401, "That link did not sign you in", "used already", "A link works once, within 15 minutes")
	wantPage(t, open(s, name+"="+lateTicket), 401)
	wantProblem(t, s.Get("/groups", lateTicket), 401, "UNAUTHENTICATED")
	wantProblem(t, s.Get("/groups", session), 401, "UNAUTHENTICATED")

	behindTLS := s.Do(http.MethodGet, consoleLink(t, s, withSecret...), "", nil, "X-Forwarded-Proto", "https")
	if got := behindTLS.Header.Get("Set-Cookie"); !strings.HasSuffix(got, "/console; Max-Age=43200; HttpOnly; Secure; SameSite=Lax") {
		t.Errorf("the cookie is %s", got)
	}

	s.Advance(16 * time.Minute)
	if lateTicket == "" || signInBy(t, s, late) != "" {
		t.Errorf("%s is malformed, or has not expired", late)
	}
	wantPage(t, s.Get(s.Origin+s.Get(late, "").Header.Get("Location"), ""), 401, "It has expired")
	wantPage(t, open(s, cookie), 200)
	s.Advance(12 * time.Hour)
	wantPage(t, open(s, cookie), 401)
	wantNone(t, "the log", s.Log.String()+replica.Log.String(), ticket, lateTicket, session)
}

func TestConsoleLinkNeedsNoSecret(t *testing.T) {
	t.Parallel()
	key, _, _ := ed25519.GenerateKey(nil)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"1","x":%q}]}`, base64.RawURLEncoding.EncodeToString(key))
	}))
	defer provider.Close()

	for _, method := range [][]string{
		{"--session-url", provider.URL},
		{"--jwks-url", provider.URL, "--jwt-issuer", "provider", "--jwt-audience", "app"},
	} {
		s := apptest.Start(t, append(method, "--jwt-secret=")...)
		if signInBy(t, s, consoleLink(t, s, withSecret...)) != "" {
			t.Errorf("%s: a link made with a secret signs in", method[0])
		}
		cookie := signInBy(t, s, consoleLink(t, s, append(method, "--database-url", s.DatabaseURL)...))
		if answer := s.Do(http.MethodPost, "/console/test-report", "", minimal, "Cookie", cookie); !answer.Accepted() {
			t.Fatalf("%s: %s", method[0], answer)
		}
		s.Settle()
		wantPage(t, s.Do(http.MethodGet, "/console", "", nil, "Cookie", cookie), 200, "1 group<", "it broke")
	}
}

func TestAPathInTheConsolesURLIsTheServicesPath(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{"https://shop.example/": "/p", "https://shop.example/errors/": "/errors"} {
		link := consoleLink(t, &apptest.Service{Origin: "http://127.0.0.1:1"}, append(withSecret, "--url", address, "--path", "/p")...)
		if !strings.HasPrefix(link, "https://shop.example"+want+"/console/") {
			t.Errorf("%s: got %s", address, link)
		}
	}
}
