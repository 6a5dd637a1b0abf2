package signin

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// LinkLife is how long a link can be used.
const LinkLife = 15 * time.Minute

// A ticket's audience says what it is good for.
const (
	forLink    = "link"
	forSession = "session"
	forFlow    = "oidc"
)

// Tickets signs the console's own credentials: links, sessions, and the state of
// a sign-in that is under way at the provider.
type Tickets struct {
	key []byte
	now func() time.Time
}

// NewTickets derives its key from secret, so that a ticket is never a token of
// the API, nor a token a ticket.
func NewTickets(secret []byte, now func() time.Time) Tickets {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("clienterrors console"))
	return Tickets{mac.Sum(nil), now}
}

// NewLink returns the ticket of a link that signs an admin in, once.
func (t Tickets) NewLink() string { return t.sign(t.newClaims(forLink, LinkLife)) }

// newClaims returns the claims that every ticket has, with a random id.
func (t Tickets) newClaims(audience string, life time.Duration) jwt.RegisteredClaims {
	return jwt.RegisteredClaims{Audience: jwt.ClaimStrings{audience}, ExpiresAt: jwt.NewNumericDate(t.now().Add(life)), ID: rand.Text()}
}

func (t Tickets) sign(claims jwt.Claims) string {
	// HMAC fails only for a key that is not bytes.
	ticket, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(t.key)
	return ticket
}

// verify reads ticket into claims, and fails unless it is genuine, unexpired and meant for audience.
func (t Tickets) verify(ticket, audience string, claims jwt.Claims) error {
	_, err := jwt.ParseWithClaims(ticket, claims, func(*jwt.Token) (any, error) { return t.key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithAudience(audience),
		jwt.WithExpirationRequired(), jwt.WithTimeFunc(t.now))
	return err
}
