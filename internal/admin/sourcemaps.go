package admin

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// PutSourceMap returns the handler of PUT P/sourcemaps.
func PutSourceMap(maps *sourcemap.Resolver) func(echo.Context, auth.Identity) error {
	return func(c echo.Context, _ auth.Identity) error {
		r := c.Request()
		// The server's own deadlines are sized for a report, not for a map.
		deadline, _ := r.Context().Deadline()
		connection := http.NewResponseController(c.Response())
		_ = connection.SetReadDeadline(deadline)
		_ = connection.SetWriteDeadline(deadline)

		stored, err := maps.Put(r.Context(), strings.TrimSpace(c.QueryParam("appVersion")), c.QueryParam("file"), r.Body)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, stored)
	}
}
