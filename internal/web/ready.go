package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

var errNotReady = problem.New(problem.Unavailable, "The service is not ready.", "Try again after Retry-After.")

// Ready answers a load balancer's probe. Anyone may ask, so it gives no detail.
func Ready(ready func() bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		if !ready() {
			SetRetryAfter(c, problem.RetryAfter)
			return c.JSON(http.StatusServiceUnavailable, newEnvelope(errNotReady, c.Response().Header().Get(echo.HeaderXRequestID)))
		}
		return c.String(http.StatusOK, "ok\n")
	}
}
