package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// A tool's token is for CI, a script or a coding agent. It always has a Limit, and never
// stands for a user of the app. So it holds none of the claims that the app's tokens
// need, and it works under every sign-in method.

// SignTool returns a tool's token, which an Authenticator whose ToolSecret or Secret
// is secret accepts for ttl from now, rounded up to a whole second.
func SignTool(secret []byte, name string, limit Scope, now time.Time, ttl time.Duration) (string, error) {
	claims, err := newClaims("sub", name, now, ttl)
	if err != nil {
		return "", err
	}
	claims["scope"] = limit
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(toolKey(secret))
}

// toolKey derives a key from secret, so that a tool's token never passes for a user's.
func toolKey(secret []byte) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("clienterrors tool"))
	return mac.Sum(nil)
}

// toolTokens verifies the tokens of tools.
type toolTokens struct {
	parser *jwt.Parser
	keys   jwt.VerificationKeySet
}

func newToolTokens(cfg Config) *toolTokens {
	t := &toolTokens{parser: jwt.NewParser(
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(cfg.Now),
	)}
	for _, secret := range [][]byte{cfg.ToolSecret, cfg.Secret} {
		if len(secret) > 0 {
			t.keys.Keys = append(t.keys.Keys, toolKey(secret))
		}
	}
	return t
}

func (t *toolTokens) verify(token string) (Identity, error) {
	claims := jwt.MapClaims{}
	if _, err := t.parser.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) { return t.keys, nil }); err != nil {
		return Identity{}, refusal(err)
	}
	name, _ := claims.GetSubject()
	expiry, _ := claims.GetExpirationTime() // the parser has required it
	id := Identity{UserID: name, Name: name, Limit: limitIn(claims), Expires: expiry.Time}
	if id.Limit == "" || !validUser(name) {
		return Identity{}, errNotOurs
	}
	return id, nil
}
