package signin

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
)

// subjectPrefix marks an entry of ADMINS as a subject of the provider. A bare id
// there is a user of the app, and the provider's user 42 may be someone else.
const subjectPrefix = "oidc:"

// An Account is a person whom the provider has signed in.
type Account struct {
	Subject, Name, Email string
	// Verified says that the provider has checked that Email is the person's.
	Verified bool
}

// accountIn reads the claims of an ID token, or those of the UserInfo endpoint.
func accountIn(subject string, claims map[string]any) Account {
	// Entra ID has xms_edov in place of the standard flag. Either may be a boolean, a number or a string.
	flag, _ := strconv.ParseBool(fmt.Sprint(cmp.Or(claims["email_verified"], claims["xms_edov"])))
	email, _ := claims["email"].(string)
	return Account{Subject: subject, Name: auth.DisplayName(claims, ""), Email: email, Verified: email != "" && flag}
}

// completedBy fills in what the ID token lacked. An address is verified only by the claims that gave it.
func (a Account) completedBy(info Account) Account {
	a.Name = cmp.Or(a.Name, info.Name)
	if info.Verified && !a.Verified || a.Email == "" {
		a.Email, a.Verified = info.Email, info.Verified
	}
	return a
}

// matches reports whether an entry of ADMINS names the account.
func (a Account) matches(entry string) bool {
	return entry == subjectPrefix+a.Subject || a.Verified && strings.Contains(entry, "@") && lowerASCII(entry) == lowerASCII(a.Email)
}

// lowerASCII leaves other letters alone. Unicode's rules would make a K of the
// Kelvin sign, and so let one address pass for another.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

func (a Account) userID() string {
	if a.Verified {
		return lowerASCII(a.Email)
	}
	return subjectPrefix + a.Subject
}

// refusal tells a person whom ADMINS does not list what would let them in.
func (a Account) refusal() error {
	hint := fmt.Sprintf("To let you in, an operator can add %s to CLIENTERRORS_ADMINS.", a.userID())
	if a.Verified {
		return problem.New(problem.Forbidden, "Your account is not one of the admins.", hint)
	}
	return problem.New(problem.Forbidden, "The provider has not verified an e-mail address of yours.",
		hint+" With Entra ID, they can instead add the optional claims email and xms_edov to the app registration.")
}

// NamesAProviderAccount reports whether an entry of ADMINS is for the console's
// provider alone, and so must match no user of the app.
func NamesAProviderAccount(entry string) bool { return strings.HasPrefix(entry, subjectPrefix) }
