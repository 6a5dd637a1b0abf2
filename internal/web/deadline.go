package web

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"
)

// Deadline is the time that a request has, so that it is answered within 10 s.
const Deadline = 9 * time.Second

// Within gives a route's requests a deadline.
func Within(limit time.Duration) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			ctx, cancel := context.WithTimeout(c.Request().Context(), limit)
			defer cancel()
			c.SetRequest(c.Request().WithContext(ctx))
			return next(c)
		}
	}
}
