package auth

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Sign returns an HS256 token that an Authenticator with the same cfg accepts
// for ttl, rounded up to a whole second.
func Sign(cfg Config, user string, admin bool, ttl time.Duration) (string, error) {
	if admin {
		return sign(cfg, user, AdminScope, ttl)
	}
	return sign(cfg, user, "", ttl)
}

// SignUpload is Sign for a token that may upload source maps and do nothing else.
func SignUpload(cfg Config, user string, ttl time.Duration) (string, error) {
	return sign(cfg, user, UploadScope, ttl)
}

func sign(cfg Config, user, scope string, ttl time.Duration) (string, error) {
	cfg, err := cfg.checked()
	switch {
	case err != nil:
		return "", err
	case len(cfg.Secret) == 0:
		return "", errors.New("signing a token needs CLIENTERRORS_JWT_SECRET, here and in the service; it works beside CLIENTERRORS_JWKS_URL and CLIENTERRORS_SESSION_URL")
	case !validUser(user):
		return "", errors.New("a user id must be " + userRule)
	case ttl <= 0:
		return "", errors.New("a token's ttl must be more than zero")
	}
	now := cfg.Now()
	claims := jwt.MapClaims{cfg.UserClaim: user, "iat": now.Unix(), "exp": now.Add(ttl).Add(time.Second - 1).Unix()}
	if cfg.Issuer != "" {
		claims["iss"] = cfg.Issuer
	}
	if cfg.Audience != "" {
		claims["aud"] = cfg.Audience
	}
	if scope != "" {
		claims["scope"] = scope
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(cfg.Secret)
}
