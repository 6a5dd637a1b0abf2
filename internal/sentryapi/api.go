// Package sentryapi serves the part of Sentry's API that its upload tools call:
// sentry-cli, and the plugins for Vite, webpack and Next.js.
//
// A tool packs a build into a zip archive, the artifact bundle. It asks which chunks of the
// archive are missing, uploads those, and asks again, which has the bundle's maps stored.
// Any organisation and project name will do.
package sentryapi

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/web"
)

// Root is where the API lies. The tools refuse an address with a path, so it is not under the service's own.
const Root = "/api/0"

var errNotServed = problem.New(problem.NotFound,
	"This is clienterrors, not Sentry. It takes source maps as artifact bundles, and does not serve this call.",
	"Use `sourcemaps upload` of @sentry/cli 3 or later, or a bundler plugin, and leave this step out. Events go to the tunnel or DSN in docs/sentry.md.")

// API answers the calls of the upload tools.
type API struct {
	maps      *sourcemap.Receiver
	publicURL string
	// reading lets one bundle at a time be read, which bounds the memory of their manifests.
	reading *semaphore.Weighted
}

// New returns an API that stores maps through a Receiver. publicURL is the
// address at which people reach the service, and may be empty.
func New(maps *sourcemap.Receiver, publicURL string) *API {
	return &API{maps: maps, publicURL: publicURL, reading: semaphore.NewWeighted(1)}
}

// A route's handler gets the name that its path holds, if any, still escaped.
type route struct {
	pattern *regexp.Regexp
	handle  func(a *API, c echo.Context, name string) error
}

const (
	organization = `/organizations/[^/]+`
	releases     = `(?:/organizations|/projects/[^/]+)/[^/]+/releases`
)

var routes = []route{
	{call(`GET ` + organization + `/chunk-upload`), (*API).describeUploads},
	{call(`POST ` + organization + `/chunk-upload`), (*API).takeChunks},
	{call(`POST ` + organization + `/artifactbundle/assemble`), (*API).assemble},

	{call(`GET `), (*API).describeToken},
	{call(`GET /users/me`), (*API).describeUser},
	{call(`GET /organizations/([^/]+)`), (*API).describeOrganization},
	{call(`GET ` + organization + `/repos`), (*API).listRepositories},
	{call(`POST ` + releases), (*API).createRelease},
	{call(`(?:GET|PUT) ` + releases + `/([^/]+)`), (*API).describeRelease},
	{call(`GET ` + releases + `/[^/]+/previous-with-commits`), (*API).describePreviousRelease},
	{call(`POST ` + releases + `/[^/]+/deploys`), (*API).createDeploy},
}

func call(pattern string) *regexp.Regexp { return regexp.MustCompile(`^` + pattern + `/?$`) }

// Handle answers any request under Root.
func (a *API) Handle(c echo.Context, _ auth.Identity) error {
	sourcemap.AllowUploadTime(c)
	request := c.Request().Method + " " + strings.TrimPrefix(c.Request().URL.EscapedPath(), Root)
	for _, r := range routes {
		if found := r.pattern.FindStringSubmatch(request); found != nil {
			return r.handle(a, c, strings.Join(found[1:], ""))
		}
	}
	// sentry-cli 3 prints "Project not found" for any 404, and the cause only for another status.
	if strings.HasPrefix(c.Request().UserAgent(), "sentry-cli/") {
		return problem.New(problem.Validation, errNotServed.Message, errNotServed.Hint)
	}
	return errNotServed
}

// WithDetail adds "detail" to the error answers of a route, as that is all that the tools print.
func WithDetail(server *web.Server) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			err := next(c)
			if err == nil || c.Response().Committed {
				return err
			}
			p, status := server.Explain(c, err)
			return c.JSON(status, object{
				"detail": p.Message + " " + p.Hint,
				"code":   p.Code, "message": p.Message, "hint": p.Hint, "requestId": c.Response().Header().Get(echo.HeaderXRequestID),
			})
		}
	}
}

type object = map[string]any

func answer(c echo.Context, body any) error { return c.JSON(http.StatusOK, body) }
