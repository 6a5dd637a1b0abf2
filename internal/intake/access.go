package intake

import (
	"context"
	"errors"
	"net/netip"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/socket"
)

var (
	errCrossSite = problem.New(problem.Forbidden, "The request comes from a site that is not allowed.",
		"Serve this route on the app's own origin, or add the page's origin to CLIENTERRORS_ALLOWED_ORIGINS.")
	errNotAdmin = problem.New(problem.Forbidden, "This route is for admins.",
		"Add the user to CLIENTERRORS_ADMINS, or use a token from `clienterrors token USER --admin`.")
)

// UserHandler handles a request of a signed-in user.
type UserHandler = func(c echo.Context, who auth.Identity) error

// ReportHandler handles a request that brings reports.
type ReportHandler = func(ctx context.Context, c echo.Context, caller ingest.Caller) error

// SignedIn lets any user through to handler.
func (s *Server) SignedIn(handler UserHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
		who, err := s.identify(c, false)
		if err != nil {
			return err
		}
		return handler(c, who)
	}
}

// Admin lets admins through to handler.
func (s *Server) Admin(handler UserHandler) echo.HandlerFunc {
	return s.SignedIn(func(c echo.Context, who auth.Identity) error {
		if !who.Admin {
			return errNotAdmin
		}
		return handler(c, who)
	})
}

// Reporter lets those who may report through to handler, and counts a request
// that it or handler refuses. The context outlives the connection: a tab that
// reports as it closes does not wait for the answer.
func (s *Server) Reporter(handler ReportHandler) echo.HandlerFunc {
	handle := func(c echo.Context) error {
		socket.IgnoreHangUp(c.Request())
		ctx := s.deadline.context()
		who, err := s.identify(c, s.config.AllowAnonymous)
		if err != nil {
			return err
		}
		caller := ingest.Caller{UserID: who.UserID}
		if caller.UserID == "" {
			caller.Address, _ = netip.ParseAddr(c.RealIP())
		}
		return handler(ctx, c, caller)
	}
	return func(c echo.Context) error {
		err := safely(handle, c)
		if err != nil {
			s.metrics.countFailure(s.classify(err).Code)
		}
		return err
	}
}

// identify finds who is calling. With anonymous, a caller who is signed out, or
// whose cookie has lapsed, passes with no user id.
func (s *Server) identify(c echo.Context, anonymous bool) (auth.Identity, error) {
	who, err := s.config.Auth.Identify(c.Request())
	signedOut := errors.Is(err, auth.ErrNoCredentials) || errors.Is(err, auth.ErrInvalid) && who.FromCookie
	if err != nil && (!signedOut || !anonymous) {
		return auth.Identity{}, err
	}
	// Any page can make a browser send a cookie, or nothing; only a bearer
	// token proves that the page itself is entitled.
	if (who.FromCookie || signedOut) && s.origins.Check(c.Request()) != nil {
		return auth.Identity{}, errCrossSite
	}
	return who, nil
}
