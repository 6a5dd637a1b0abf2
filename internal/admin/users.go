package admin

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
)

var (
	errOtherUser = problem.New(problem.Forbidden, "Only an admin may erase another user.", "Give your own user id.")
	errBadUserID = problem.New(problem.Validation, "The user id is not UTF-8 text.", "Percent-encode it as UTF-8.")
)

// EraseUser answers DELETE P/users/{userId}.
func (a *API) EraseUser(c echo.Context, who auth.Identity) (err error) {
	user := c.Param("userId")
	// echo routes on the escaped path, and so leaves the parameter escaped,
	// only when Go would have escaped that path otherwise.
	if c.Request().URL.RawPath != "" {
		user, err = url.PathUnescape(user)
	}
	if err != nil || !storable(user) {
		return errBadUserID
	}
	if !who.Admin && user != who.UserID {
		return errOtherUser
	}
	deleted, err := a.Store.Erase(c.Request().Context(), user)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]int64{"deleted": deleted})
}
