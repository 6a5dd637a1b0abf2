package app

import (
	"context"
	"strings"

	"github.com/clienterrors/clienterrors"
	"github.com/clienterrors/clienterrors/internal/api"
	"github.com/clienterrors/clienterrors/internal/console"
	"github.com/clienterrors/clienterrors/internal/mcp"
	"github.com/clienterrors/clienterrors/internal/query"
)

// snippetPath is the path from which the snippet loads the SDK, as it is written.
const snippetPath = "/qqq/v1/assistant/client-errors"

// wireReading sets up the JSON API and the console, and adds the routes.
func (s *service) wireReading(context.Context) error {
	path := s.settings.path()
	queries := query.New(s.db.Pool, s.groups, s.figures, s.maps, s.settings.cleaner())
	pages := console.New(console.Config{
		Path: path, Query: queries, Server: s.web, Intake: s.intake, SignIn: s.consoleSignIn(), Log: s.Log,
		Health: s.monitor.Current, AlertEnvironments: s.settings.alertEnvironments(),
		Version: s.Version, RetentionDays: s.settings.RetentionDays,
		Snippet: strings.TrimSpace(strings.ReplaceAll(clienterrors.BrowserSnippet, snippetPath, path)),
	})
	agents := mcp.New(mcp.Config{Query: queries, Web: s.web, GroupURL: pages.GroupURL, Version: s.Version})
	s.addRoutes(&api.Handlers{Query: queries, GroupURL: pages.GroupURL}, agents)
	addConsole(s.web, path, pages)
	return nil
}
