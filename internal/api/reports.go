package api

import (
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
)

// GetReport answers GET P/{id}.
func (h *Handlers) GetReport(c echo.Context, who auth.Identity) error {
	id, err := query.ParseID(c.Param("id"))
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	report, err := h.Query.Report(ctx, who, id)
	if err != nil {
		return err
	}
	mapped, err := h.Query.Frames(ctx, who, report)
	members := report.JSON()
	members["frames"] = mapped.Stack
	return answer(c, members, err)
}
