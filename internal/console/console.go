// Package console is the web console. Its pages are rendered on the server, from
// the same queries as the JSON routes.
package console

import (
	"cmp"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/web"
)

// Route is where the console is, under the service's path.
const Route = "/console"

// Config sets up a Console.
type Config struct {
	// Path is what all public routes begin with.
	Path   string
	Query  *query.Service
	Server *web.Server
	Intake *intake.Handlers
	SignIn SignInConfig
	Log    *slog.Logger

	Health func() health.Result
	// AlertEnvironments are the environments that count for health. None means all.
	AlertEnvironments []string

	// These are shown on the help page. Snippet is the HTML that loads the SDK from Path.
	Version, Snippet string
	RetentionDays    int
}

// Console holds the handlers.
type Console struct {
	config    Config
	home      string
	templates *template.Template
	// origins trusts no other origin, not even those that may send reports.
	origins http.CrossOriginProtection
}

// New returns a Console.
func New(config Config) *Console {
	con := &Console{config: config, home: config.Path + Route}
	con.templates = con.parseTemplates()
	return con
}

// Home redirects to the console's first page.
func (con *Console) Home(c echo.Context) error { return c.Redirect(http.StatusFound, con.home) }

// GroupURL returns the whole address of a group's page. Unless the service has been
// told its own address, that is on the host to which the request was sent.
func (con *Console) GroupURL(c echo.Context, id int64) string {
	requested := url.URL{Scheme: c.Scheme(), Host: c.Request().Host, Path: con.home}
	return fmt.Sprintf("%s/groups/%d", cmp.Or(con.config.SignIn.URL, requested.String()), id)
}
