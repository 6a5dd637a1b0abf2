// Package console is the web console: pages rendered on the server from the
// same reads as the JSON routes.
package console

import (
	"html/template"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/health"
	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/intake"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/web"
)

// Route is where the console is, under the service's path.
const Route = "/console"

// Config sets up a Console.
type Config struct {
	// Path is what all public routes begin with.
	Path   string
	DB     *store.Store
	API    *admin.API
	Server *web.Server
	Intake *intake.Handlers
	SignIn SignInConfig
	Health func() health.Result
	Log    *slog.Logger

	// These are shown on the help page.
	Version       string
	RetentionDays int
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
