package api

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
)

// EraseUser answers DELETE P/users/{userId}.
func (h *Handlers) EraseUser(c echo.Context, who auth.Identity) (err error) {
	userID := c.Param("userId")
	// When a path is escaped in an unusual way, as with %2F, Go keeps it in RawPath.
	// echo then routes on that, and leaves the parameter escaped.
	if c.Request().URL.RawPath != "" {
		if userID, err = url.PathUnescape(userID); err != nil {
			return err
		}
	}
	deleted, err := h.Query.Erase(c.Request().Context(), who, userID)
	return answer(c, map[string]int64{"deleted": deleted}, err)
}
