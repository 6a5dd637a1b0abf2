package app_test

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// sharedPage has filters with characters that each step of a sign-in must keep.
const sharedPage = "/console/reports?q=caf%C3%A9+%26+%2F%3B%22&appVersion=1.0%2B7"

// visitor is a client that keeps cookies and follows redirects, and the page that it is on.
type visitor struct {
	t      *testing.T
	client http.Client
	url    *url.URL
	page   apptest.Answer
}

func newVisitor(t *testing.T) *visitor {
	jar, _ := cookiejar.New(nil)
	return &visitor{t: t, client: http.Client{Jar: jar}, url: &url.URL{}}
}

func (v *visitor) arrive(response *http.Response, err error) *visitor {
	v.t.Helper()
	apptest.Must(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	apptest.Must(v.t, err)
	v.url, v.page = response.Request.URL, apptest.Answer{Status: response.StatusCode, Header: response.Header, Body: string(body), Request: response.Request}
	return v
}

func (v *visitor) open(address string) *visitor {
	v.t.Helper()
	return v.arrive(v.client.Get(address))
}

// find returns the address that the pattern's group matches on the page.
func (v *visitor) find(pattern string) string {
	v.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(v.page.Body)
	if match == nil {
		v.t.Fatalf("%s has no %s: %s", v.url, pattern, v.page)
	}
	target, err := v.url.Parse(html.UnescapeString(match[1]))
	apptest.Must(v.t, err)
	return target.String()
}

func (v *visitor) wantAt(address string, texts ...string) {
	v.t.Helper()
	if v.url.String() != address {
		v.t.Errorf("arrived at %s, want %s", v.url, address)
	}
	wantPage(v.t, v.page, 200, texts...)
}

// exchange trades a token for a session, and returns the session's cookie.
func exchange(t *testing.T, s *apptest.Service, token string, headers ...string) *http.Cookie {
	t.Helper()
	answer := s.Do(http.MethodPost, "/console/session", token, nil, headers...)
	cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
	if answer.Status != http.StatusNoContent || err != nil {
		t.Fatalf("got %s, %v", answer, err)
	}
	return cookie
}

func openWith(s *apptest.Service, page string, session *http.Cookie) apptest.Answer {
	return s.Do(http.MethodGet, page, "", nil, "Cookie", session.Name+"="+session.Value)
}

func TestSignOutEndsTheSessionOnEveryReplica(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	replica := apptest.StartOn(t, s.DatabaseURL)
	link := consoleLink(t, s, withSecret...)
	cookie, other := signInBy(t, s, link), exchange(t, s, s.AdminToken())
	send := func(s *apptest.Service, method, page string) apptest.Answer {
		return s.Do(method, page, "", nil, "Cookie", cookie)
	}
	wantPage(t, send(replica, http.MethodGet, "/console/reports"), 200)

	s.Exec(`ALTER TABLE clienterrors_console_session ADD CONSTRAINT refuses CHECK (NOT ended)`)
	failed := send(s, http.MethodPost, "/console/sign-out")
	if wantPage(t, failed, 500, "You are still signed in", "Sign out again"); failed.Header.Get("Set-Cookie") != "" {
		t.Errorf("a sign-out that failed answered %d %v", failed.Status, failed.Header)
	}
	s.Exec(`ALTER TABLE clienterrors_console_session DROP CONSTRAINT refuses`)

	wantPage(t, s.Get(s.Origin+send(s, http.MethodPost, "/console/sign-out").Header.Get("Location"), ""), 401, "You have signed out")
	for _, s := range []*apptest.Service{s, replica, apptest.StartOn(t, s.DatabaseURL)} {
		wantPage(t, send(s, http.MethodGet, "/console/reports"), 401)
		wantPage(t, openWith(s, "/console/reports", other), 200)
	}
	if signInBy(t, s, link) != "" {
		t.Error("the link of an ended session works again")
	}
}

func TestATokenIsExchangedForASessionOfTheSameUser(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--admins", "root")
	s.Report("ada", object{"scope": "test", "message": "the cart broke"})
	s.Report("bob", object{"scope": "test", "message": "the search broke"})
	ada, root := exchange(t, s, s.Token("ada")), exchange(t, s, s.Token("root"))
	own := openWith(s, "/console/reports", ada)
	wantPage(t, own, 200, "the cart broke", "Sign out")
	wantNone(t, "ada's page", own.Body, "the search broke")
	wantPage(t, openWith(s, "/console/groups/1", ada), 403, "Groups are for admins", "clienterrors console")
	wantPage(t, openWith(s, "/console/reports", root), 200, "the cart broke", "the search broke")
	wantProblem(t, openWith(s, "/groups", root), 401, "UNAUTHENTICATED")

	for _, headers := range [][]string{
		nil, {"Authorization", "Bearer nonsense"}, {"Authorization", "Bearer " + root.Value},
		{"Cookie", "sessionId=" + s.AdminToken()}, {"Cookie", root.Name + "=" + root.Value},
	} {
		wantProblem(t, s.Do(http.MethodPost, "/console/session", "", nil, headers...), 401, "UNAUTHENTICATED")
	}

	wantPage(t, openWith(apptest.StartOn(t, s.DatabaseURL, "--admins", "another"), "/console/groups/1", root), 403)
	exchange(t, s, s.Token("bob"), "Cookie", ada.Name+"="+ada.Value)
	wantPage(t, openWith(s, "/console/reports", ada), 401)
}

func TestASessionEndsWhenItsTokenExpires(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for ttl, want := range map[time.Duration]time.Duration{5 * time.Minute: 5 * time.Minute, 3 * time.Hour: 3 * time.Hour, 720 * time.Hour: 12 * time.Hour} {
		claims := jwt.MapClaims{"sub": "7", "name": "Ada Lovelace", "exp": time.Now().Add(ttl).Unix(), "padding": strings.Repeat("x", 8000)}
		token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(apptest.Secret))
		apptest.Must(t, err)
		session := exchange(t, s, token)
		if got := (time.Duration(session.MaxAge) * time.Second).Round(5 * time.Minute); got != want || len(session.Value) > 1000 {
			t.Errorf("a token of %s gave a session of %s, in %d bytes", ttl, got, len(session.Value))
		}
		wantPage(t, openWith(s, "/console/help", session), 200, "Ada Lovelace")
		s.Advance(want + time.Second)
		wantPage(t, openWith(s, "/console/help", session), 401, "Your session has ended")
		s.Advance(-want - time.Second)
	}
	if rows := testkit.SQL(t, s.DatabaseURL, `SELECT id FROM clienterrors_console_session WHERE position('Bearer' IN sealed_token) = 0`); len(rows) != 3 {
		t.Errorf("%d of 3 sessions keep their token unreadable", len(rows))
	}
}

// startWithApp starts a service that asks an app about sessions. The app takes a credential
// for the user of that name, and answers with the status that the test has set.
func startWithApp(t *testing.T, flags ...string) (*apptest.Service, *atomic.Int32) {
	var status atomic.Int32
	status.Store(http.StatusOK)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") + strings.TrimPrefix(r.Header.Get("Cookie"), "sessionId=")
		w.WriteHeader(int(status.Load()))
		fmt.Fprintf(w, `{"id":%q}`, user)
	}))
	t.Cleanup(app.Close)
	return apptest.Start(t, append(flags, "--session-url", app.URL, "--admins", "root")...), &status
}

func TestASessionEndsWhenTheAppSignsItsTokenOut(t *testing.T) {
	t.Parallel()
	s, appStatus := startWithApp(t)
	session := exchange(t, s, "root")
	openWhile := func(status int32) apptest.Answer {
		appStatus.Store(status)
		s.Advance(31 * time.Second)
		return openWith(s, "/console/releases", session)
	}
	wantPage(t, openWhile(http.StatusBadGateway), 503)
	wantPage(t, openWhile(http.StatusOK), 200)
	wantPage(t, openWhile(http.StatusUnauthorized), 401, "Your session has ended")
	wantPage(t, openWhile(http.StatusOK), 401)
}

func TestATokensSessionYieldsToTheAppsNextUser(t *testing.T) {
	t.Parallel()
	s, _ := startWithApp(t)
	beside := func(session *http.Cookie, appUser string) apptest.Answer {
		return s.Do(http.MethodGet, "/console/releases", "", nil, "Cookie", session.Name+"="+session.Value+"; sessionId="+appUser)
	}
	session := exchange(t, s, "root")
	wantPage(t, beside(session, "root"), 200)
	wantPage(t, beside(session, "bob"), 403, `title="bob"`)
	wantPage(t, openWith(s, "/console/releases", session), 401)

	session = exchange(t, s, "root")
	wantPage(t, s.Do(http.MethodGet, "/console/releases", "bob", nil, "Cookie", session.Name+"="+session.Value), 403)

	// A user of the app may choose an admin's token, or a link, for the console.
	session = exchange(t, s, s.AdminToken(), "Cookie", "sessionId=ada")
	wantPage(t, beside(session, "ada"), 200)
	wantPage(t, beside(session, "bob"), 403)
	byLink := signInBy(t, s, consoleLink(t, s, withSecret...))
	wantPage(t, s.Do(http.MethodGet, "/console/releases", "", nil, "Cookie", byLink+"; sessionId=bob"), 200)
}

func TestTheProviderIsOfferedWhileTheAppCannotBeAsked(t *testing.T) {
	t.Parallel()
	issuer := testkit.FreeAddr(t)
	s, appStatus := startWithApp(t, "--console-oidc-issuer", "http://"+issuer, "--console-oidc-client-id", "console")
	appStatus.Store(http.StatusBadGateway)
	wantPage(t, s.Do(http.MethodGet, "/console", "", nil, "Cookie", "sessionId=ada"), 503, "cannot be asked", "Sign in with "+issuer)
}

func TestASharedPageOpensAfterALink(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	v := newVisitor(t).open(s.URL + sharedPage)
	wantPage(t, v.page, 401)
	for _, way := range []string{`data-next="([^"]+)"`, `href="([^"]+)">open this page again`} {
		if got := v.find(way); got != s.URL+sharedPage {
			t.Errorf("%s leads to %s", way, got)
		}
	}
	wantPage(t, v.open(s.URL+"/console/sign-in?ticket=used").page, 401, "That link did not sign you in")
	v.open(consoleLink(t, s, withSecret...)).wantAt(s.URL + sharedPage)
	v.open(consoleLink(t, s, withSecret...)).wantAt(s.URL + "/console")

	form := s.Do(http.MethodPost, "/console/groups/1", "", "status=resolved", "Referer", s.URL+"/console/groups/1?period=7d")
	wantPage(t, form, 401, `/console/groups/1?period=7d"`)
}
