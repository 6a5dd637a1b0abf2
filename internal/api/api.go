// Package api holds the JSON routes that read and manage what is stored. Each
// handler reads its request, asks package query, and writes the answer.
package api

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/web"
)

// maxBodyBytes leaves room for a whole group that is sent back with one field changed.
const maxBodyBytes = 1 << 20

// Handlers holds the handlers. Each is given a caller who is already signed in.
type Handlers struct {
	Query *query.Service
	// GroupURL returns the address of a group's page, for the Markdown.
	GroupURL func(c echo.Context, id int64) string
}

// readJSON reads the body into target. If the body is not JSON of that shape, it returns invalid.
func readJSON(c echo.Context, target any, invalid error) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.Response(), c.Request().Body, maxBodyBytes))
	if err != nil {
		return web.BodyError(err)
	}
	if json.Unmarshal(body, target) != nil {
		return invalid
	}
	return nil
}

// answer writes value as JSON, unless getting it has failed with err.
func answer(c echo.Context, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, value)
}
