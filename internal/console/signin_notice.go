package console

import (
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/signin"
)

var (
	errSignedOut    = problem.New(problem.Unauthenticated, "You have signed out of the console.", "Your sign-in to the app has not changed.")
	errSessionEnded = problem.New(problem.Unauthenticated, "Your session has ended.",
		"A session lasts 12 hours at most, and ends with the token that opened it. Sign in again to go on.")
)

// notices are what the sign-in page can say after a redirect, by the last part of its path.
var notices = map[string]error{
	"signed-out":   errSignedOut,
	"used-link":    signin.ErrUsedLink,
	"expired-link": signin.ErrExpiredLink,
	"bad-link":     signin.ErrForeignLink,
}

// noticePage returns the address of the sign-in page that tells of err, or "" if there is none.
func (con *Console) noticePage(err error) string {
	for name, notice := range notices {
		if err == notice { //nolint:errorlint // these differ only in their hints, which errors.Is ignores
			return con.home + SignInRoute + "/" + name
		}
	}
	return ""
}

// Notice shows the ways to sign in, under the notice that the path names.
func (con *Console) Notice(c echo.Context) error {
	notice, found := notices[c.Param("notice")]
	if !found {
		return errNoPage
	}
	return con.showFailedSignIn(c, notice, con.nextPage(c))
}
