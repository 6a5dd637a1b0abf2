package console

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
)

// startIfEmpty shows how to send reports, if there are none that who may see.
func (con *Console) startIfEmpty(c echo.Context, who auth.Identity) (shown bool, err error) {
	found, err := con.config.API.Reports(c.Request().Context(), who, url.Values{"limit": {"1"}})
	if err != nil || len(found.Items) > 0 {
		return false, err
	}
	return true, con.render(c, http.StatusOK, "start", "No reports yet", nil)
}

// TestReport takes a report as POST P does, under the console's sign-in.
func (con *Console) TestReport(c echo.Context, who auth.Identity) error {
	return con.config.Intake.NativeFrom(c.Request().Context(), c, ingest.Caller{UserID: who.UserID})
}

// Help explains the console.
func (con *Console) Help(c echo.Context, _ auth.Identity) error {
	return con.render(c, http.StatusOK, "help", "Help", struct {
		Version               string
		RetentionDays, WarnAt int
	}{con.config.Version, con.config.RetentionDays, con.config.Health().WarnAt})
}
