package api

import (
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
)

// ListReleases answers GET P/releases.
func (h *Handlers) ListReleases(c echo.Context, _ auth.Identity) error {
	params := query.Params{Values: c.QueryParams()}
	filter, part := params.Filter(), params.Range()
	if params.Err != nil {
		return params.Err
	}
	page, err := h.Query.Releases(c.Request().Context(), filter, part)
	return answer(c, page, err)
}
