package auth

import (
	"bytes"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

var (
	secret = bytes.Repeat([]byte("k"), MinSecretBytes)
	start  = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
)

// fixture is an Authenticator with its clock and its log.
type fixture struct {
	*Authenticator
	elapsed atomic.Int64
	logMu   sync.Mutex
	log     bytes.Buffer
}

func newFixture(t testing.TB, cfg Config) *fixture {
	t.Helper()
	f := &fixture{}
	cfg.Now = func() time.Time { return start.Add(time.Duration(f.elapsed.Load())) }
	cfg.Log = slog.New(slog.NewTextHandler(f, nil))
	var err error
	if f.Authenticator, err = New(t.Context(), cfg); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) advance(d time.Duration) { f.elapsed.Add(int64(d)) }

func (f *fixture) Write(p []byte) (int, error) {
	f.logMu.Lock()
	defer f.logMu.Unlock()
	return f.log.Write(p)
}

// expect checks that r signs in the user, or fails with the error, in want.
func (f *fixture) expect(t testing.TB, r *http.Request, want any) {
	t.Helper()
	id, err := f.Identify(http.Header{}, r)
	if wantErr, ok := want.(error); ok {
		if !errors.Is(err, wantErr) || id.UserID != "" || id.Admin {
			t.Errorf("got %+v, %v; want %v", id, err, wantErr)
		}
	} else if err != nil || id.UserID != want {
		t.Errorf("got %+v, %v; want user %v", id, err, want)
	}
}

func request(headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return r
}

func bearer(token string) *http.Request { return request("Authorization", "Bearer "+token) }
func cookie(value string) *http.Request { return request("Cookie", "theme=dark; sessionId="+value) }

// claims are ada's for a week, with changes; nil removes a claim.
func claims(changes jwt.MapClaims) jwt.MapClaims {
	all := jwt.MapClaims{"sub": "ada", "iss": "idp", "aud": "shop", "exp": start.Add(7 * 24 * time.Hour).Unix()}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, v any) bool { return v == nil })
	return all
}

func signed(t testing.TB, method jwt.SigningMethod, key any, kid string, changes jwt.MapClaims) string {
	t.Helper()
	token := jwt.NewWithClaims(method, claims(changes))
	if kid != "" {
		token.Header["kid"] = kid
	}
	text, err := token.SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func hs256(t testing.TB, changes jwt.MapClaims) string {
	return signed(t, jwt.SigningMethodHS256, secret, "", changes)
}

// server is a provider whose behaviour a test can change.
type server struct {
	*httptest.Server
	calls   atomic.Int64
	handler atomic.Pointer[http.HandlerFunc]
}

func newServer(t testing.TB, handler http.HandlerFunc) *server {
	s := &server{}
	s.set(handler)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.calls.Add(1)
		(*s.handler.Load())(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) set(handler http.HandlerFunc) { s.handler.Store(&handler) }

func answers(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
