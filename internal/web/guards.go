package web

import (
	"errors"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
)

var (
	errCrossSite = problem.New(problem.Forbidden, "The request comes from a site that is not allowed.",
		"Serve this route on the app's own origin, or add the page's origin to CLIENTERRORS_ALLOWED_ORIGINS.")
	errNotAdmin = problem.New(problem.Forbidden, "This route is for admins.",
		"Add the user to CLIENTERRORS_ADMINS, or use a token from `clienterrors token USER --admin`.")
	errNotUploader = problem.New(problem.Forbidden, "This route is for upload tokens and admins.",
		"Use a token from `clienterrors token USER --upload`.")
	errUploadOnly = problem.New(problem.Forbidden, "This token may only upload source maps.",
		"Use a token that was made without --upload.")
)

// UserHandler handles a request of a signed-in user.
type UserHandler = func(c echo.Context, who auth.Identity) error

// SignedIn lets any user through to handler.
func (s *Server) SignedIn(handler UserHandler) echo.HandlerFunc {
	return s.guard(refuseUploadToken, handler)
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

// Uploader lets upload tokens and admins through to handler. Every other guard refuses an upload token.
func (s *Server) Uploader(handler UserHandler) echo.HandlerFunc {
	return s.guard(func(who auth.Identity) error {
		if !who.UploadOnly && !who.Admin {
			return errNotUploader
		}
		return nil
	}, handler)
}

// Identify finds who is reporting. With anonymous, a caller who is signed out, or
// whose cookie has lapsed, passes with no user id.
func (s *Server) Identify(c echo.Context, anonymous bool) (auth.Identity, error) {
	who, err := s.authenticate(c, anonymous)
	if err != nil {
		return who, err
	}
	return who, refuseUploadToken(who)
}

func refuseUploadToken(who auth.Identity) error {
	if who.UploadOnly {
		return errUploadOnly
	}
	return nil
}

// guard calls handler for a signed-in caller, unless authorize refuses them.
func (s *Server) guard(authorize func(auth.Identity) error, handler UserHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		c.Response().Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
		who, err := s.authenticate(c, false)
		if err == nil {
			err = authorize(who)
		}
		if err != nil {
			return err
		}
		return handler(c, who)
	}
}

// authenticate checks the request's credential. A session cookie that the app has
// rotated is set in the response here, so it goes out with any answer of any route.
func (s *Server) authenticate(c echo.Context, anonymous bool) (auth.Identity, error) {
	who, err := s.config.Auth.Identify(c.Response().Header(), c.Request())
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
