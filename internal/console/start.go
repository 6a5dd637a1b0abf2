package console

import (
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
}

func (con *Console) helpPage() helpPage {
	return helpPage{con.config.Version, con.config.Snippet, int64(con.config.RetentionDays), int64(con.config.Health().WarnAt)}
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
