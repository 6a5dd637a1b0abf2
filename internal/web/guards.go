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
	errNotReader = problem.New(problem.Forbidden, "This route is for admins, and for tokens that may read.",
		"Add the user to CLIENTERRORS_ADMINS, or use a token from `clienterrors token NAME --read`.")
	errNotTriager = problem.New(problem.Forbidden, "Changing a group is for admins, and for tokens that may triage.",
		"Add the user to CLIENTERRORS_ADMINS, or use a token from `clienterrors token NAME --triage`.")
	errNotUploader = problem.New(problem.Forbidden, "This route is for upload tokens and admins.",
		"Use a token from `clienterrors token NAME --upload`.")

	// errLimited tells the holder of a limited token what it is good for.
	errLimited = map[auth.Scope]error{
		auth.ReadScope:   problem.New(problem.Forbidden, "This token may only read.", "Use a token that was made without --read."),
		auth.TriageScope: problem.New(problem.Forbidden, "This token may only read and triage.", "Use a token that was made without --triage."),
		auth.UploadScope: problem.New(problem.Forbidden, "This token may only upload source maps.", "Use a token that was made without --upload."),
	}
)

// UserHandler handles a request of a signed-in user.
type UserHandler = func(c echo.Context, who auth.Identity) error

// A guard refuses every limited token that its comment does not name.

// SignedIn lets any user through to handler.
func (s *Server) SignedIn(handler UserHandler) echo.HandlerFunc {
	return s.guard(refuseLimited, handler)
}

// Admin lets admins through to handler.
func (s *Server) Admin(handler UserHandler) echo.HandlerFunc {
	return s.guard(func(who auth.Identity) error { return require(who.Admin, errNotAdmin) }, handler)
}

// UserOrReader lets any user, and read and triage tokens, through to a handler
// that limits its answer to what the caller may see.
func (s *Server) UserOrReader(handler UserHandler) echo.HandlerFunc {
	return s.guard(func(who auth.Identity) error { return require(who.MayReadAll(), refuseLimited(who)) }, handler)
}

// Reader lets admins, and read and triage tokens, through to handler.
func (s *Server) Reader(handler UserHandler) echo.HandlerFunc {
	return s.guard(func(who auth.Identity) error { return require(who.MayReadAll(), errNotReader) }, handler)
}

// Triager lets admins and triage tokens through to handler.
func (s *Server) Triager(handler UserHandler) echo.HandlerFunc {
	return s.guard(RequireTriage, handler)
}

// RequireTriage is the check of Triager, for a route that both reads and changes.
func RequireTriage(who auth.Identity) error { return require(who.MayTriage(), errNotTriager) }

// Uploader lets admins and upload tokens through to handler. An upload is long and has a
// budget of its own, so it takes no turn.
func (s *Server) Uploader(handler UserHandler) echo.HandlerFunc {
	return s.authorized(func(who auth.Identity) error { return require(who.MayUpload(), errNotUploader) }, handler)
}

// Identify finds who is reporting. With anonymous, a caller who is signed out, or
// whose cookie has lapsed, passes with no user id.
func (s *Server) Identify(c echo.Context, anonymous bool) (auth.Identity, error) {
	who, err := s.authenticate(c, anonymous)
	if err != nil {
		return who, err
	}
	return who, refuseLimited(who)
}

func refuseLimited(who auth.Identity) error { return errLimited[who.Limit] }

func require(allowed bool, refusal error) error {
	if allowed {
		return nil
	}
	return refusal
}

// guard calls handler in its turn for a caller who is authorized.
func (s *Server) guard(authorize func(auth.Identity) error, handler UserHandler) echo.HandlerFunc {
	return s.authorized(authorize, s.InTurn(handler))
}

// authorized calls handler for a signed-in caller, unless authorize refuses them.
func (s *Server) authorized(authorize func(auth.Identity) error, handler UserHandler) echo.HandlerFunc {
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
