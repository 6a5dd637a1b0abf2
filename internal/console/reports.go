package console

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/admin"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
)

// reportView is a report that may have been unreadable.
type reportView struct{ query.Report }

// Readable returns the report, or fails the part of the page that asks.
func (r reportView) Readable() (query.Report, error) { return r.Report, r.Fault }

func reportViews(reports []query.Report) []reportView {
	views := make([]reportView, len(reports))
	for i, report := range reports {
		views[i].Report = report
	}
	return views
}

// Reports lists the reports that who may see.
func (con *Console) Reports(c echo.Context, who auth.Identity) error {
	found, err := con.config.API.Reports(c.Request().Context(), who, c.QueryParams())
	if err != nil {
		return err
	}
	if len(found.Items) == 0 {
		if shown, err := con.startIfEmpty(c, who); shown || err != nil {
			return err
		}
	}
	return con.render(c, http.StatusOK, "reports", "Reports", admin.Page[reportView]{Items: reportViews(found.Items), NextCursor: found.NextCursor})
}

// Report shows every field of one report.
func (con *Console) Report(c echo.Context, who auth.Identity) error {
	id, err := admin.PathID(c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	report, err := con.config.API.Report(ctx, who, id)
	if err != nil {
		return err
	}
	return con.render(c, http.StatusOK, "report", cmp.Or(text(report.ErrorName), "Report")+": "+report.Message, struct {
		Report reportView
		Traces traces
	}{reportView{report}, con.tracesOf(ctx, who, report)})
}
