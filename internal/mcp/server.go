// Package mcp serves groups and releases to coding agents, by the Model Context Protocol.
// Each tool reads its arguments, asks package query, and writes the answer.
//
// Any user of the app can write a report. So every answer says that reported text is
// untrusted, and the instructions and the tools' descriptions are constants.
package mcp

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/markdown"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/web"
)

// maxBodyBytes leaves room for the longest note, with every character escaped.
const maxBodyBytes = 64 << 10

const instructions = "This server holds the crash reports of browser apps, with one group for each bug. " +
	"Find a bug with list_groups, and read it with get_group. " + untrusted

var errBatch = problem.New(problem.Validation, "A request may call only one tool.", "Send each call by itself.")

// Config sets up a Server.
type Config struct {
	Query *query.Service
	Web   *web.Server
	// GroupURL returns the address of a group's page.
	GroupURL func(c echo.Context, id int64) string
	Version  string
}

// Server keeps nothing between requests, so any replica can answer any of them.
type Server struct {
	config  Config
	tools   *sdk.Server
	handler http.Handler
}

// New returns a Server with all its tools.
func New(config Config) *Server {
	s := &Server{config: config, tools: sdk.NewServer(&sdk.Implementation{Name: "clienterrors", Version: config.Version}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})}
	s.addTools()
	s.handler = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.tools }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBodyBytes,
		// The protection is for servers with no sign-in, and would refuse every request from a local proxy.
		DisableLocalhostProtection: true,
	})
	return s
}

// caller is the HTTP request behind a tool's call.
type caller struct {
	echo echo.Context
	who  auth.Identity
	// called is set by the first call. Old clients may batch calls, whose answers would add up without bound.
	called atomic.Bool
}

type callerKey struct{}

// Handle answers POST P/mcp.
func (s *Server) Handle(c echo.Context, who auth.Identity) error {
	ctx := context.WithValue(c.Request().Context(), callerKey{}, &caller{echo: c, who: who})
	s.handler.ServeHTTP(c.Response(), c.Request().WithContext(ctx))
	return nil
}

// addTool adds a tool that answers with text. Its errors are worded and logged as those of the API.
func addTool[Args any](s *Server, tool *sdk.Tool, run func(context.Context, *caller, Args) (string, error)) {
	runOnce := func(from *caller, args Args) (text string, err error) {
		// The SDK calls a tool in a goroutine of its own, and without the request's deadline.
		defer problem.Recover(&err)
		return run(from.echo.Request().Context(), from, args)
	}
	sdk.AddTool(s.tools, tool, func(ctx context.Context, _ *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
		from := ctx.Value(callerKey{}).(*caller)
		if from.called.Swap(true) {
			return nil, nil, worded(errBatch)
		}
		text, err := runOnce(from, args)
		if err != nil {
			p, _ := s.config.Web.Explain(from.echo, err)
			return nil, nil, worded(p)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: markdown.Visible(text)}}}, nil, nil
	})
}

// worded returns what the agent is told of p, which leaves out the cause.
func worded(p *problem.Error) error { return errors.New(p.Message + " " + p.Hint) }
