package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// ticketKind is what a ticket is good for, and for how long.
type ticketKind struct {
	audience string
	life     time.Duration
}

var (
	linkTicket    = ticketKind{"link", 15 * time.Minute}
	sessionTicket = ticketKind{"session", 12 * time.Hour}
)

// Tickets signs the console's own credentials: links, and the sessions that they start.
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

// Link returns a link that signs an admin in to the service whose endpoint has that URL.
func (t Tickets) Link(endpoint string) string {
	return endpoint + Route + SignInRoute + "?ticket=" + t.issue(linkTicket)
}

func (t Tickets) issue(kind ticketKind) string {
	// HMAC fails only for a key that is not bytes.
	ticket, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"aud": kind.audience, "exp": t.now().Add(kind.life).Unix(), "jti": rand.Text()[:16],
	}).SignedString(t.key)
	return ticket
}

func (t Tickets) check(kind ticketKind, ticket string) (claims jwt.RegisteredClaims, ok bool) {
	_, err := jwt.ParseWithClaims(ticket, &claims, func(*jwt.Token) (any, error) { return t.key, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithAudience(kind.audience),
		jwt.WithExpirationRequired(), jwt.WithTimeFunc(t.now))
	return claims, err == nil
}
