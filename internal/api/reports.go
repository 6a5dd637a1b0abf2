package api

import (
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
)

// searchBudget is how long a search reads reports before it answers with what it has.
// Most searches of a million reports end within it, and none comes near the request's deadline.
const searchBudget = 1500 * time.Millisecond

// ListReports answers GET P.
func (h *Handlers) ListReports(c echo.Context, who auth.Identity) error {
	params := query.Params{Values: c.QueryParams()}
	request := params.ReportRequest(searchBudget)
	if params.Err != nil {
		return params.Err
	}
	page, err := h.Query.Reports(c.Request().Context(), who, request)
	return answer(c, page, err)
}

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
