package app_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// These lists name the routes that each kind of caller may use, without P. A route
// that is in none of them must refuse everybody but an admin.
var (
	openRoutes = []string{
		"GET /", "GET /sdk.js", "HEAD /sdk.js", "GET /readyz", "HEAD /readyz", "GET /console/assets/:file",
		"GET /console/sign-in", "GET /console/sign-in/:notice", "GET /console/sign-in/oidc", "GET /console/sign-in/callback", "POST /console/sign-out",
	}
	userRoutes = []string{
		"POST ", "POST /session", "POST /sentry", "POST /sentry/api/:project/envelope", "POST /reporting", "GET ", "GET /:id",
		"POST /console/session", "GET /console", "GET /console/reports", "GET /console/reports/:id", "GET /console/help", "POST /console/test-report",
	}
	readRoutes = []string{
		"GET ", "GET /:id", "GET /groups", "GET /groups/:id", "GET /groups/:id/users", "GET /groups/:id/history", "GET /groups/:id/markdown",
		"GET /releases", "POST /mcp",
	}
	triageRoutes = []string{
		"PATCH /groups/:id", "POST /groups/:id/merge", "DELETE /groups/:id/merge", "DELETE /groups/:id/merge/:partId",
		"PATCH /groups", "POST /groups/merge",
	}
	uploadRoutes = []string{"PUT /sourcemaps", "ANY /api/0", "ANY /api/0/*"}
)

// printToken runs the token command.
func printToken(t *testing.T, args ...string) string {
	t.Helper()
	var command app.Token
	_, err := app.Parse(&command, args)
	apptest.Must(t, err)
	var printed strings.Builder
	apptest.Must(t, command.Run(t.Context(), &app.Process{Stdout: &printed, Now: time.Now}))
	return strings.TrimSpace(printed.String())
}

// guardedRoute is a route, by its name in the lists above and by a request that reaches it.
type guardedRoute struct{ name, method, path string }

// guardedRoutes returns every route that the service has, except the open ones.
func guardedRoutes(t *testing.T) (guarded []guardedRoute) {
	var serve app.Serve
	_, err := app.Parse(&serve, []string{"--database-url", testkit.Database(t), "--jwt-secret", apptest.Secret})
	apptest.Must(t, err)
	routes, err := serve.PublicRoutes(t.Context())
	apptest.Must(t, err)
	parameter := regexp.MustCompile(`:\w+|\*`)
	for _, route := range routes {
		name := route.Method + " " + strings.TrimPrefix(route.Path, serve.Path)
		if strings.HasPrefix(route.Path, "/api/0") {
			name = "ANY " + route.Path
		}
		doesNothing := route.Method == "echo_route_not_found" || strings.HasSuffix(route.Name, ".PostOnly")
		if !doesNothing && !slices.Contains(openRoutes, name) {
			guarded = append(guarded, guardedRoute{name, route.Method, parameter.ReplaceAllString(route.Path, "1")})
		}
	}
	return guarded
}

func isRefusal(status int) bool {
	return status == http.StatusForbidden || status == http.StatusUnauthorized
}

func TestEveryRouteTakesOnlyTheTokensThatAreListedForIt(t *testing.T) {
	t.Parallel()
	// Neither a name in ADMINS nor a door for signed-out pages gives a limited token more.
	s, routes := apptest.Start(t, "--allow-anonymous", "--admins", "bot"), guardedRoutes(t)
	limited := func(flag string) string { return printToken(t, "bot", flag, "--jwt-secret", apptest.Secret) }
	for kind, caller := range map[string]struct {
		token   string
		allowed []string
	}{
		"a user":   {s.Token("ada"), userRoutes},
		"--read":   {limited("--read"), readRoutes},
		"--triage": {limited("--triage"), slices.Concat(readRoutes, triageRoutes)},
		"--upload": {limited("--upload"), uploadRoutes},
	} {
		for _, route := range routes {
			asBearer := s.Do(route.method, s.Origin+route.path, caller.token, nil).Status
			asCookie := s.Do(route.method, s.Origin+route.path, "", nil, "Cookie", "sessionId="+caller.token).Status
			if slices.Contains(caller.allowed, route.name) {
				if isRefusal(asBearer) {
					t.Errorf("%s refused %s with %d", route.name, kind, asBearer)
				}
			} else if asBearer != http.StatusForbidden || asCookie != http.StatusForbidden {
				t.Errorf("%s is not listed for %s, and answered %d, and %d to a cookie", route.name, kind, asBearer, asCookie)
			}
		}
	}
	for _, route := range routes {
		if status := s.Do(route.method, s.Origin+route.path, s.AdminToken(), nil).Status; isRefusal(status) {
			t.Errorf("%s refused an admin with %d", route.name, status)
		}
	}
}

func TestALimitedTokenReadsEveryUsersReportsAndErasesNone(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Report("ada", minimal)
	for _, flag := range []string{"--read", "--triage"} {
		token := printToken(t, "bot", flag, "--jwt-secret", apptest.Secret)
		if answer := s.Get("", token); !strings.Contains(answer.Body, "it broke") {
			t.Errorf("%s: got %s", flag, answer)
		}
		wantProblem(t, s.Do(http.MethodDelete, "/users/bot", token, nil), 403, "FORBIDDEN")
		if _, err := app.Parse(&app.Token{}, []string{"bot", flag, "--admin"}); err == nil {
			t.Errorf("%s was taken with --admin", flag)
		}
	}
}

func TestToolsTokensWorkOnEveryReplicaWithNoJWTSecret(t *testing.T) {
	t.Parallel()
	flags := []string{"--jwt-secret=", "--session-url", "http://" + testkit.FreeAddr(t) + "/me", "--jwt-issuer", "idp", "--jwt-user-claim", "user.id"}
	s := apptest.Start(t, flags...)
	token := printToken(t, "bot", "--read", "--database-url", s.DatabaseURL)
	for _, replica := range []*apptest.Service{s, apptest.StartOn(t, s.DatabaseURL, flags...)} {
		if answer := replica.Get("/groups", token); answer.Status != http.StatusOK {
			t.Errorf("got %s", answer)
		}
	}
	// With JWT_SECRET set, whoever can read the database can sign nothing.
	wantProblem(t, apptest.StartOn(t, s.DatabaseURL).Get("/groups", token), 401, "UNAUTHENTICATED")
}
