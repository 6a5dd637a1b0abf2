package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

// The headers by which the answer to a report speaks to the browser SDK.
const (
	// HeaderOwner holds the caller's mark.
	HeaderOwner = "Clienterrors-Owner"
	// HeaderIgnored says that a session's first crash did not count as one.
	HeaderIgnored = "Clienterrors-Ignored"
)

// CheckOrigin refuses a request from a page of a site that is not allowed.
func (s *Server) CheckOrigin(c echo.Context) error {
	if s.origins.Check(c.Request()) != nil {
		return errCrossSite
	}
	return nil
}

// allowOrigins lets pages of those origins call and read the answers. CORS
// alone would only hide the answer from other pages, whose POST would still
// run; the check in Identify is what refuses them.
func (s *Server) allowOrigins(origins []string) error {
	if len(origins) == 0 {
		return nil
	}
	for _, origin := range origins {
		if err := s.origins.AddTrustedOrigin(origin); err != nil {
			return err
		}
	}
	s.Echo.Use(middleware.CORSWithConfig(middleware.CORSConfig{
		AllowOriginFunc:  func(origin string) (bool, error) { return slices.Contains(origins, origin), nil },
		AllowCredentials: true,
		AllowMethods:     []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete},
		ExposeHeaders:    []string{echo.HeaderRetryAfter, echo.HeaderXRequestID, "X-Sentry-Rate-Limits", HeaderOwner, HeaderIgnored},
		MaxAge:           7200,
	}))
	return nil
}
