package console

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
)

// helpPage is what the help page and the first-run page show.
type helpPage struct {
	Version, Snippet      string
	RetentionDays, WarnAt int64
	// Setup ticks the steps that have been taken.
	query.Setup
}

func (con *Console) helpPage() helpPage {
	return helpPage{
		Version: con.config.Version, Snippet: con.config.Snippet,
		RetentionDays: int64(con.config.RetentionDays), WarnAt: int64(con.config.Health().WarnAt),
	}
}

// unfinishedSetup returns the steps of setting up, or nil once all have been taken.
func (con *Console) unfinishedSetup(ctx context.Context, who auth.Identity) (_ *helpPage, err error) {
	if !who.Admin {
		return nil, nil
	}
	page := con.helpPage()
	if page.Setup, err = con.config.Query.Setup(ctx); err != nil || page.HasReports && page.HasMaps {
		return nil, err
	}
	return &page, nil
}

// startIfEmpty shows the first-run page, if there is no report that who may see.
func (con *Console) startIfEmpty(c echo.Context, who auth.Identity) (shown bool, err error) {
	found, err := con.config.Query.Reports(c.Request().Context(), who, query.ReportRequest{Limit: 1})
	if err != nil || len(found.Items) > 0 {
		return false, err
	}
	return true, con.render(c, http.StatusOK, "start", "No reports yet", con.helpPage())
}

// TestReport takes a report as POST P does, under the console's sign-in.
func (con *Console) TestReport(c echo.Context, who auth.Identity) error {
	return con.config.Intake.NativeFrom(c.Request().Context(), c, ingest.Caller{UserID: who.UserID, Known: who.Known})
}

// Help explains the console.
func (con *Console) Help(c echo.Context, _ auth.Identity) error {
	return con.render(c, http.StatusOK, "help", "Help", con.helpPage())
}
