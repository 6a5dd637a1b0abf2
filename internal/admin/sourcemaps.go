package admin

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// PutSourceMap answers PUT P/sourcemaps.
func (a *API) PutSourceMap(c echo.Context, _ auth.Identity) error {
	r := c.Request()
	// The server's own deadline is sized for a report, not for a map.
	deadline, _ := r.Context().Deadline()
	_ = http.NewResponseController(c.Response()).SetReadDeadline(deadline)

	stored, err := a.Maps.Put(r.Context(), strings.TrimSpace(c.QueryParam("appVersion")), c.QueryParam("file"), r.Body)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, stored)
}
