package sourcemap

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
)

const (
	// Route is where maps are uploaded, under the service's path.
	Route = "/sourcemaps"
	// UploadTimeout is the time that one map has to arrive and be stored.
	UploadTimeout = 5 * time.Minute
)

// Handle answers PUT P/sourcemaps.
func (r *Receiver) Handle(c echo.Context, _ auth.Identity) error {
	request := c.Request()
	if request.ContentLength > MaxSize {
		return ErrTooLarge
	}
	script := Script{
		App: c.QueryParam("app"), AppVersion: c.QueryParam("appVersion"), File: c.QueryParam("file"), DebugID: c.QueryParam("debugId"),
	}
	if script.File == "" {
		return errFile
	}
	AllowUploadTime(c)
	stored, err := r.Put(request.Context(), script, "", request.Body)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, stored)
}

// AllowUploadTime gives a connection as long as its request's context has, because the
// server's own deadlines are sized for a report. Call it once the caller is signed in.
func AllowUploadTime(c echo.Context) {
	deadline, _ := c.Request().Context().Deadline()
	connection := http.NewResponseController(c.Response())
	_ = connection.SetReadDeadline(deadline)
	_ = connection.SetWriteDeadline(deadline.Add(time.Second))
}
