package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/query"
)

// wireReading sets up the JSON API and the console, and adds the routes.
func (s *service) wireReading(context.Context) error {
	api := &admin.API{Store: s.groups, Stored: query.NewStore(s.db), Maps: s.maps}
	addRoutes(s.web, s.settings.path(), s.intake, api)
	addConsole(s.web, s.settings.path(), console.New(console.Config{
		Path: s.settings.path(), DB: s.db, API: api, Server: s.web, Intake: s.intake, SignIn: s.consoleSignIn(), Health: s.monitor.Current, Log: s.Log,
		Version: s.Version, RetentionDays: s.settings.RetentionDays,
	}))
	return nil
}
