package auth

import "github.com/clienterrors/clienterrors/internal/problem"

// The errors of Identify. Match them with errors.Is: the hint varies.
var (
	ErrNoCredentials = problem.New(problem.Unauthenticated, "Sign-in is required.",
		"Send `Authorization: Bearer TOKEN` or the app's session cookie.")
	ErrInvalid = problem.New(problem.Unauthenticated, "The token or session is not valid.",
		"Sign in again.")
	ErrUnavailable = problem.New(problem.Unavailable, "The sign-in service cannot be asked right now.",
		"Try again in a few seconds.")
)

// The ways of being invalid. A library's own error is never passed on, as it
// may quote the credential.
var (
	errNotOurs   = invalid("The token is malformed, or not signed with a key that this service trusts. `clienterrors token` needs the service's CLIENTERRORS_JWT_SECRET or, where it has none, its CLIENTERRORS_DATABASE_URL and CLIENTERRORS_DATA_DIR.")
	errExpired   = invalid("The token has expired: get a new one.")
	errEarly     = invalid("The token is not valid yet: check the clock of its issuer.")
	errIssuer    = invalid("The token's `iss` claim is not CLIENTERRORS_JWT_ISSUER.")
	errAudience  = invalid("The token's `aud` claim, or `client_id` if it has none, does not hold CLIENTERRORS_JWT_AUDIENCE.")
	errClaims    = invalid("The token needs an `exp` claim, and `iss` where CLIENTERRORS_JWT_ISSUER is set.")
	errSignedOut = invalid("The app knows no user for this session: sign in again.")
	errNoUser    = invalid("The claim named by CLIENTERRORS_JWT_USER_CLAIM must be " + userRule + ".")
)

func invalid(hint string) error {
	return problem.New(ErrInvalid.Code, ErrInvalid.Message, hint)
}
