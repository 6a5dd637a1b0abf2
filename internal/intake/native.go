package intake

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/format"
	"github.com/clienterrors/clienterrors/internal/web"
)

var (
	accepted    = []byte(`{"accepted":true}`)
	notAccepted = []byte(`{"accepted":false}`)
)

// Native takes one report in the service's own format. The content type is not
// looked at: a beacon sends text/plain, and curl a form's type.
func (h *Handlers) Native(c echo.Context) error {
	ctx, cancel := reportContext(c)
	defer cancel()
	who, err := h.config.Web.Identify(c, h.config.AllowAnonymous)
	if isUnauthenticated(err) && bodyStartMatches(c.Request(), h.hasRecentMark) {
		who, err = h.config.Web.Identify(c, true)
	}
	if err != nil {
		return err
	}
	return h.NativeFrom(ctx, c, callerOf(c, who))
}

// NativeFrom is Native for a caller who has signed in some other way.
func (h *Handlers) NativeFrom(ctx context.Context, c echo.Context, caller ingest.Caller) error {
	result, err := h.submit(ctx, c, caller, plainOrGzip, func(body []byte) ([]ingest.Report, error) {
		reports := make([]ingest.Report, 1)
		return reports, format.Native(body, &reports[0])
	})
	if err != nil {
		return err
	}
	return answerAccepted(c, result)
}

func answerAccepted(c echo.Context, result ingest.Result) error {
	if result.Limited > 0 {
		web.SetRetryAfter(c, result.RetryAfter)
		return c.JSONBlob(http.StatusAccepted, notAccepted)
	}
	return c.JSONBlob(http.StatusAccepted, accepted)
}
