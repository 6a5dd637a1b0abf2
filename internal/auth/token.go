package auth

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/maypok86/otter/v2"
)

const (
	// clockSkew forgives an issuer whose clock is ahead. Expiry gets no grace.
	clockSkew = time.Minute
	// reverifyAfter bounds how long a token outlives its withdrawn key.
	reverifyAfter   = time.Minute
	tokenCacheBytes = 16 << 20
	// entryBytes is roughly what a cache spends on an entry besides its text, and knownBytes on an Identity's Known.
	entryBytes, knownBytes = 280, 300
)

// cacheWeight estimates the bytes of a cache entry that holds id and texts.
func cacheWeight(id Identity, texts ...string) uint32 {
	size := entryBytes + len(id.UserID) + len(id.Name)
	if id.Known != nil {
		size += knownBytes
	}
	for _, text := range texts {
		size += len(text)
	}
	return uint32(size)
}

// tokens verifies JSON Web Tokens, and remembers the good ones.
type tokens struct {
	cfg      Config
	parser   *jwt.Parser
	jwks     *jwks // nil without JWKSURL
	verified *otter.Cache[string, verified]
}

type verified struct {
	Identity
	until time.Time
}

func newTokens(cfg Config, keys *jwks) *tokens {
	methods := []string{}
	if len(cfg.Secret) > 0 {
		methods = append(methods, jwt.SigningMethodHS256.Alg())
	}
	if keys != nil {
		methods = append(methods, publicKeyMethods...)
	}
	options := []jwt.ParserOption{
		jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithIssuer(cfg.Issuer),
		jwt.WithJSONNumber(), jwt.WithLeeway(clockSkew), jwt.WithTimeFunc(cfg.Now),
	}
	return &tokens{cfg: cfg, jwks: keys, parser: jwt.NewParser(options...), verified: otter.Must(&otter.Options[string, verified]{
		MaximumWeight:    tokenCacheBytes,
		Weigher:          func(token string, v verified) uint32 { return cacheWeight(v.Identity, token) },
		ExpiryCalculator: otter.ExpiryWriting[string, verified](reverifyAfter),
	})}
}

func (t *tokens) verify(token string) (Identity, error) {
	if v, ok := t.verified.GetIfPresent(token); ok && t.cfg.Now().Before(v.until) {
		return v.Identity, nil
	}
	claims, ownKey, err := t.parse(token)
	if err != nil {
		return Identity{}, err
	}
	now := t.cfg.Now()
	expiry, _ := claims.GetExpirationTime() // the parser has required it
	if !now.Before(expiry.Time) {
		return Identity{}, errExpired
	}
	if t.cfg.Audience != "" && !meantFor(claims, t.cfg.Audience) {
		return Identity{}, errAudience
	}
	id, ok := identityIn(map[string]any(claims), t.cfg.UserClaim)
	if !ok {
		return Identity{}, errNoUser
	}
	id.Expires = expiry.Time
	adminByScope := ownKey && hasScope(claims, AdminScope)
	if ownKey && !adminByScope {
		id.Limit = limitIn(claims)
	}
	id.Admin = adminByScope || t.cfg.AdminClaim != "" && hasClaim(claims, t.cfg.AdminClaim, t.cfg.AdminValue)
	// The clone lets go of the whole Cookie header that token may be part of.
	t.verified.Set(strings.Clone(token), verified{id, now.Add(min(expiry.Sub(now), reverifyAfter))})
	return id, nil
}

// parse checks the signature, times and issuer. ownKey says that the token is
// signed with the service's secret. A token that none of the provider's keys
// verifies gets a second try, as they may have been rotated.
func (t *tokens) parse(token string) (claims jwt.MapClaims, ownKey bool, err error) {
	// One deadline for both tries, with a margin for a fetch to tell its own failure.
	ctx, cancel := context.WithTimeout(context.Background(), providerTimeout+time.Second/2)
	defer cancel()
	claims, triedProvider := jwt.MapClaims{}, false
	_, err = t.parser.ParseWithClaims(token, claims, func(parsed *jwt.Token) (any, error) {
		if parsed.Method == jwt.SigningMethodHS256 {
			return t.cfg.Secret, nil
		}
		triedProvider = true
		return t.jwks.current().matching(parsed), nil
	})
	if err != nil && triedProvider && !errors.Is(err, jwt.ErrTokenInvalidClaims) {
		keys, fetchErr := t.jwks.refreshed(ctx)
		if fetchErr != nil {
			return nil, false, fetchErr
		}
		_, err = t.parser.ParseWithClaims(token, claims, func(parsed *jwt.Token) (any, error) { return keys.matching(parsed), nil })
	}
	if err != nil {
		return nil, false, refusal(err)
	}
	return claims, !triedProvider, nil
}

// refusal words the parser's error for the caller.
func refusal(err error) error {
	switch {
	case !errors.Is(err, jwt.ErrTokenInvalidClaims):
		return errNotOurs
	case errors.Is(err, jwt.ErrTokenExpired):
		return errExpired
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return errEarly
	case errors.Is(err, jwt.ErrTokenInvalidIssuer):
		return errIssuer
	}
	return errClaims
}

// meantFor falls back on client_id, since Cognito's access tokens have no aud.
func meantFor(claims jwt.MapClaims, audience string) bool {
	if _, has := claims["aud"]; !has {
		return claims["client_id"] == audience
	}
	audiences, _ := claims.GetAudience()
	return slices.Contains(audiences, audience)
}
