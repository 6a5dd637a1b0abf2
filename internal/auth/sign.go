package auth

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Sign returns an HS256 token that an Authenticator with the same cfg accepts
// for ttl, rounded up to a whole second.
func Sign(cfg Config, user string, admin bool, ttl time.Duration) (string, error) {
	cfg, err := cfg.checked()
	if err != nil {
		return "", err
	}
	if len(cfg.Secret) == 0 {
		return "", errors.New("signing a user's or an admin's token needs CLIENTERRORS_JWT_SECRET, here and in the service; --read, --triage and --upload work without it")
	}
	claims, err := newClaims(cfg.UserClaim, user, cfg.Now(), ttl)
	if err != nil {
		return "", err
	}
	if cfg.Issuer != "" {
		claims["iss"] = cfg.Issuer
	}
	if cfg.Audience != "" {
		claims["aud"] = cfg.Audience
	}
	if admin {
		claims["scope"] = AdminScope
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(cfg.Secret)
}

// newClaims returns the claims that every token has.
func newClaims(userClaim, user string, now time.Time, ttl time.Duration) (jwt.MapClaims, error) {
	switch {
	case !validUser(user):
		return nil, errors.New("a user id must be " + userRule)
	case ttl <= 0:
		return nil, errors.New("a token's ttl must be more than zero")
	}
	return jwt.MapClaims{userClaim: user, "iat": now.Unix(), "exp": now.Add(ttl).Add(time.Second - 1).Unix()}, nil
}
