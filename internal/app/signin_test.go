package app_test

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/golang-jwt/jwt/v5"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// provider is an identity provider at /keys, and an app at /me that knows the
// session "of-NAME".
type provider struct {
	*httptest.Server
	kid   atomic.Value
	away  atomic.Bool
	calls atomic.Int64
}

func newProvider(t *testing.T) *provider {
	p, routes := &provider{}, http.NewServeMux()
	p.kid.Store("first")
	routes.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		kid := p.kid.Load().(string)
		_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: keyNamed(kid).Public(), KeyID: kid}}})
	})
	routes.HandleFunc("GET /me", func(w http.ResponseWriter, r *http.Request) {
		if _, user, ok := strings.Cut(r.Header.Get("Cookie")+r.Header.Get("Authorization"), "of-"); ok {
			fmt.Fprintf(w, `{"user":{"id":%q}}`, user)
		} else {
			http.Redirect(w, r, "/sign-in", http.StatusFound)
		}
	})
	routes.HandleFunc("/sign-in", func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.calls.Add(1); p.away.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) keysAt(path string) []string {
	return []string{"--jwks-url", p.URL + path, "--jwt-issuer", "login", "--jwt-audience", "shop"}
}

func (p *provider) sessions() []string {
	return []string{"--session-url", p.URL + "/me", "--session-user-field", "user.id", "--cookie", "sid"}
}

func keyNamed(kid string) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%32s", kid))
}

func postSigned(t *testing.T, s *apptest.Service, kid, user, issuer, audience string) apptest.Answer {
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"sub": user, "iss": issuer, "aud": audience, "exp": time.Now().Add(time.Hour).Unix()})
	token.Header["kid"] = kid
	signed, err := token.SignedString(keyNamed(kid))
	apptest.Must(t, err)
	return s.Do(http.MethodPost, "", signed, minimal)
}

func postSession(s *apptest.Service, session string) apptest.Answer {
	return s.Do(http.MethodPost, "", "", minimal, "Cookie", "theme=dark; sid="+session)
}

func wantUnavailable(t *testing.T, answer apptest.Answer) {
	t.Helper()
	if wantProblem(t, answer, 503, "UNAVAILABLE"); answer.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
}

func wantUsers(t *testing.T, s *apptest.Service, want string) {
	t.Helper()
	if got := testkit.SQL(t, s.DatabaseURL, `SELECT string_agg(user_id, ' ' ORDER BY id) FROM assistant_client_error`)[0][0]; got != want {
		t.Errorf("the reports are of %q, want %q", got, want)
	}
}

func TestAProvidersTokensSignInThroughRotationAndOutage(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := apptest.Start(t, p.keysAt("/keys")...)
	postSigned(t, s, "first", "ada", "login", "shop")
	wantProblem(t, postSigned(t, s, "first", "eve", "another", "shop"), 401, "UNAUTHENTICATED")
	wantProblem(t, postSigned(t, s, "first", "eve", "login", "another"), 401, "UNAUTHENTICATED")

	p.kid.Store("second")
	postSigned(t, s, "second", "bob", "login", "shop")
	wantProblem(t, postSigned(t, s, "first", "eve", "login", "shop"), 401, "UNAUTHENTICATED")

	p.kid.Store("third")
	p.away.Store(true)
	s.Advance(10 * time.Minute)
	postSigned(t, s, "second", "cy", "login", "shop")
	wantUnavailable(t, postSigned(t, s, "third", "eve", "login", "shop"))

	p.away.Store(false)
	s.Advance(time.Minute)
	apptest.Eventually(t, "the new key", func() bool { return postSigned(t, s, "third", "di", "login", "shop").Accepted() })
	wantUsers(t, s, "ada bob cy di")
}

func TestAWrongKeysURLStopsTheStart(t *testing.T) {
	t.Parallel()
	var serve app.Serve
	_, err := app.Parse(&serve, append(newProvider(t).keysAt("/wrong"),
		"--database-url", testkit.Database(t), "--listen", "127.0.0.1:0", "--ops-listen", "127.0.0.1:0"))
	apptest.Must(t, err)
	err = serve.Run(t.Context(), &app.Process{Log: slog.New(slog.DiscardHandler), Now: time.Now})
	if text := fmt.Sprint(err); !strings.Contains(text, "CLIENTERRORS_JWKS_URL") || !strings.Contains(text, "404") {
		t.Errorf("got %v", err)
	}
}

func TestTheAppsSessionsSignInUnlessItIsAway(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := apptest.Start(t, append(p.sessions(), "--allow-anonymous")...)
	var together sync.WaitGroup
	for range 3 {
		together.Go(func() { postSession(s, "of-ada") })
	}
	if together.Wait(); p.calls.Load() != 1 {
		t.Errorf("the app was asked %d times about one session", p.calls.Load())
	}
	s.Do(http.MethodPost, "", "of-bob", minimal)
	wantProblem(t, s.Do(http.MethodPost, "", "lapsed", minimal), 401, "UNAUTHENTICATED")

	// An outage neither signs a user out nor makes them anonymous.
	p.away.Store(true)
	s.Advance(time.Minute)
	wantUnavailable(t, postSession(s, "of-ada"))
	wantUnavailable(t, postSession(s, "lapsed"))
	p.away.Store(false)
	postSession(s, "of-ada")

	wantUsers(t, s, "ada ada ada bob ada")
	if log := s.Log.String(); s.Count("user_id IS NULL") > 0 || strings.Contains(log, "of-ada") || !strings.Contains(log, "CLIENTERRORS_SESSION_URL") {
		t.Error("want no anonymous report, and a log that names the setting but no session")
	}
}

func TestBadCredentialsDoNotFloodTheProvider(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := apptest.Start(t, append(p.sessions(), p.keysAt("/keys")...)...)
	postSession(s, "of-ada")
	start := time.Now()
	for i := range 200 {
		for _, answer := range []apptest.Answer{postSession(s, fmt.Sprint("guess-", i)), postSigned(t, s, fmt.Sprint("unknown-", i), "eve", "login", "shop")} {
			if answer.Status != 401 && answer.Status != 503 {
				t.Fatalf("got %s", answer)
			}
		}
	}
	if calls, most := p.calls.Load(), 40+6*time.Since(start).Seconds(); float64(calls) > most {
		t.Errorf("the provider had %d calls, want %.0f at most", calls, most)
	}
	postSession(s, "of-ada")
	postSigned(t, s, "first", "bob", "login", "shop")
	wantUsers(t, s, "ada ada bob")
}

func TestARotatedCookieGoesOutWithEveryAnswer(t *testing.T) {
	t.Parallel()
	rotating := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", r.Header.Get("Cookie")+"-new; Path=/; HttpOnly")
		fmt.Fprint(w, `{"id":"ada"}`)
	}))
	defer rotating.Close()
	s := apptest.Start(t, "--session-url", rotating.URL, "--per-user-per-minute", "1")
	for i, c := range []struct {
		method, target, body, origin string
		status                       int
	}{
		{"POST", "", minimal, "", 202}, {"POST", "", minimal, "", 202}, {"POST", "", "{", "", 400}, {"POST", "", minimal, "https://other.example", 403},
		{"POST", "/sentry", "{}\n{\"type\":\"event\"}\n{\"message\":\"x\"}", "", 429}, {"POST", "/reporting", "[]", "", 202},
		{"GET", "", "", "", 200}, {"GET", "/999", "", "", 404}, {"GET", "/groups", "", "", 403},
		{"GET", "/console/reports", "", "", 200}, {"GET", "/console/groups/1", "", "", 403},
	} {
		for _, session := range []string{fmt.Sprint("fresh", i), "cached"} {
			answer := s.Do(c.method, c.target, "", c.body, "Cookie", "sessionId="+session, "Origin", c.origin)
			if got := answer.Header.Get("Set-Cookie"); answer.Status != c.status || got != "sessionId="+session+"-new; Path=/; HttpOnly" ||
				answer.Header.Get("Cache-Control") != "no-store" {
				t.Errorf("%+v: got %d %v", c, answer.Status, answer.Header)
			}
		}
	}
}

func TestAProvidersUserIsAnAdminOnlyByTheChosenClaim(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := apptest.Start(t, append(p.keysAt("/keys"), "--jwt-admin-claim", "roles", "--jwt-admin-value", "ops")...)
	for role, status := range map[string]int{"ops": 200, "shopper": 403} {
		token, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{
			"sub": "ada", "iss": "login", "aud": "shop", "exp": time.Now().Add(time.Hour).Unix(), "scope": "clienterrors:admin", "roles": []string{role},
		}).SignedString(keyNamed("first"))
		apptest.Must(t, err)
		if answer := s.Get("/groups", token); answer.Status != status {
			t.Errorf("%s: got %s", role, answer)
		}
	}
}

func TestTheReportersOwnNameIsNotStored(t *testing.T) {
	t.Parallel()
	me := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"id":1,"profile":{"lastName":"Kowalczyk","login":"mkow77"}}`)
	}))
	defer me.Close()
	s := apptest.Start(t, "--session-url", me.URL)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"sub": "2", "exp": time.Now().Add(time.Hour).Unix(), "family_name": "Kowalczyk", "preferred_username": "mkow77",
	}).SignedString([]byte(apptest.Secret))
	apptest.Must(t, err)
	for _, credential := range []string{"opaque", token} {
		s.Do(http.MethodPost, "", credential, object{"scope": "cart", "message": "No cart for Kowalczyk", "route": "/people/mkow77"})
	}
	if n := s.Count(`message = 'No cart for [personal]' AND route = '/people/[personal]'`); n != 2 {
		t.Errorf("stored %v", s.Reports(""))
	}
}
