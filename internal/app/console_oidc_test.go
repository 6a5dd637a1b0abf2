package app_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const (
	providerLink   = `href="([^"]+)">Sign in with`
	providerSecret = "not a secret"
)

// startOIDCProvider runs npm's oidc-provider, which lets those services' consoles use it.
func startOIDCProvider(t *testing.T, address string, services ...*apptest.Service) *testkit.Process {
	dir := filepath.Join(testkit.Root(t), "internal", "signin", "testprovider")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil && os.Getenv("CLIENTERRORS_TEST_ALL") != "1" {
		t.Skip("run npm ci in " + dir)
	}
	args := []string{filepath.Join(dir, "provider.js"), address}
	for _, s := range services {
		args = append(args, s.URL+"/console/sign-in/callback")
	}
	provider := testkit.Start(t, nil, testkit.Program(t, "node"), args...)
	provider.AwaitListening(address)
	return provider
}

// signInAs goes from the console's sign-in page through the provider's two forms.
func (v *visitor) signInAs(login string) *visitor {
	v.t.Helper()
	return v.open(v.find(providerLink)).submitLogin(login)
}

func (v *visitor) submitLogin(login string) *visitor {
	v.t.Helper()
	for _, form := range []url.Values{{"prompt": {"login"}, "login": {login}, "password": {"any"}}, {"prompt": {"consent"}}} {
		v.arrive(v.client.PostForm(v.find(`<form[^>]* action="([^"]+)"`), form))
	}
	return v
}

func TestTheTeamSignsInAtARealProvider(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	address, database := testkit.FreeAddr(t), testkit.Database(t)
	start := func(issuer, client, secret, admins string) *apptest.Service {
		return apptest.StartOn(t, database, "--console-oidc-issuer", "http://"+address+issuer,
			"--console-oidc-client-id", client, "--console-oidc-client-secret="+secret, "--admins", admins)
	}
	s := start("", "console", providerSecret, "ada@EXAMPLE.com, 42, bob")
	public := start("/", "public", "", "oidc:42")
	wrongSecret := start("", "console", "mistyped", "ada@example.com")

	s.Report("ada", minimal) // the provider is still down
	early := newVisitor(t).open(s.URL + sharedPage)
	wantPage(t, early.open(early.find(providerLink)).page, 503, "The provider cannot be asked", "clienterrors console")
	startOIDCProvider(t, address, s, public, wrongSecret)
	arrive := func(t *testing.T, s *apptest.Service) *visitor { return newVisitor(t).open(s.URL + sharedPage) }

	t.Run("an admin reaches the shared page", func(t *testing.T) {
		early.signInAs("ada").wantAt(s.URL+sharedPage, "Sign out")
		wantPage(t, early.open(s.URL+"/console/reports").page, 200, "it broke")
		arrive(t, public).signInAs("42").wantAt(public.URL + sharedPage)
	})
	t.Run("a group's history has the admin's name", func(t *testing.T) {
		_, group := pagesOf(s, "")
		early.arrive(early.client.PostForm(s.URL+group, url.Values{"status": {"resolved"}}))
		wantPage(t, s.Get(group, s.AdminToken()), 200, "Ada Lovelace")
	})
	t.Run("only a verified address in ADMINS gets in", func(t *testing.T) {
		for login, advice := range map[string]string{
			"bob": "add bob@example.com to", "unverified": "has not verified", "ada@example.com": "has not verified", "42": "add oidc:42 to",
		} {
			v := arrive(t, s).signInAs(login)
			wantPage(t, v.page, 403, advice)
			wantPage(t, v.open(s.URL+"/console/reports").page, 401)
		}
	})
	t.Run("someone who was refused can use another account", func(t *testing.T) {
		v := arrive(t, s).signInAs("bob")
		if page := v.open(v.find(providerLink)).page; !strings.Contains(page.Body, `name="login"`) {
			t.Errorf("the provider did not ask for an account: %d at %s", page.Status, v.url)
		}
	})
	t.Run("each tab keeps its page", func(t *testing.T) {
		first := arrive(t, s)
		first.open(first.find(providerLink))
		second := *first
		second.open(second.open(s.URL + "/console/help").find(providerLink))
		first.submitLogin("ada").wantAt(s.URL + sharedPage)
	})
	t.Run("a callback works only in the browser that began it", func(t *testing.T) {
		v := arrive(t, s)
		v.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
			if strings.HasSuffix(next.URL.Path, "/callback") {
				return http.ErrUseLastResponse
			}
			return nil
		}
		callback := v.signInAs("ada").page.Header.Get("Location")
		wantPage(t, newVisitor(t).open(callback).page, 401, "started in another browser")
		v.open(callback).wantAt(s.URL + sharedPage)
		v.open(callback).wantAt(s.URL + "/console")
	})
	t.Run("a refusal leads back to the sign-in", func(t *testing.T) {
		v := arrive(t, s)
		v.open(v.open(v.find(providerLink)).find(`href="([^"]+/abort)"`))
		wantPage(t, v.page, 401, "The provider did not sign you in")
		v.signInAs("ada").wantAt(s.URL + sharedPage)

		wantPage(t, arrive(t, wrongSecret).signInAs("ada").page, 401, "The provider did not sign you in")
		if log := wrongSecret.Log.String(); !strings.Contains(log, "invalid_client") || strings.Contains(log, "mistyped") {
			t.Errorf("logged %s", log)
		}
	})
	wantNone(t, "the log", s.Log.String(), "ada@example.com", "Lovelace", providerSecret)
}

func TestOIDCSettingsGoTogether(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"--console-oidc-issuer=https://login.example":                    "CONSOLE_OIDC_CLIENT_ID",
		"--console-oidc-client-id=console":                               "CONSOLE_OIDC_ISSUER",
		"--console-oidc-client-id=console --console-oidc-issuer=example": "CONSOLE_OIDC_ISSUER",
	} {
		if _, err := app.Parse(&app.Serve{}, strings.Fields(flags)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", flags, err)
		}
	}
}
