package signin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
)

// A session that is opened with a bearer token has no rights of its own. It keeps the
// token, which is checked again for every page, as it would be for a call of the API.

// keyBytes is the size of an AES-256 key.
const keyBytes = 32

var errTooManySessions = problem.New(problem.RateLimited, "You have started too many sessions.", "Wait a minute, and try again.")

// tokenClaims are the part of a ticket that belongs to such a session.
type tokenClaims struct {
	// Key decrypts the token, which the database holds since it may not fit a cookie.
	Key []byte `json:"key"`
	// AppUser is whose cookie of the app the browser had when the session began, if any.
	// A person may be signed in to the app and still choose another token for the console.
	AppUser string `json:"appUser,omitempty"`
}

// StartByToken starts a session for who, the holder of the request's bearer token.
func (s *Sessions) StartByToken(response http.Header, r *http.Request, who auth.Identity) (Session, error) {
	if ok, _ := s.Exchanges.Allow(who.UserID); !ok {
		return Session{}, errTooManySessions
	}
	appUser, err := s.userOf(response, withAuthorization(r, ""))
	if err != nil {
		return Session{}, err
	}
	life := sessionLife
	if !who.Expires.IsZero() {
		life = min(life, who.Expires.Sub(s.Tickets.now()))
	}
	token := &tokenClaims{Key: make([]byte, keyBytes), AppUser: appUser.UserID}
	_, _ = rand.Read(token.Key) // it never fails
	sealed := token.cipher().Seal(nil, nil, []byte(r.Header.Get("Authorization")), nil)
	return s.start(r.Context(), sessionClaims{Token: token}, sealed, life)
}

// holderOfToken returns whom a session's token stands for now. That is nobody once the
// token has ended, or once the browser brings the credential of another user.
func (s *Sessions) holderOfToken(response http.Header, r *http.Request, token *tokenClaims, sealed []byte) (auth.Identity, error) {
	authorization, err := token.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return auth.Identity{}, fmt.Errorf("decrypting a console session's token: %w", err)
	}
	holder, err := s.userOf(response, withAuthorization(r, string(authorization)))
	if err != nil || holder.UserID == "" {
		return auth.Identity{}, err
	}
	caller, err := s.userOf(response, r)
	if err != nil || !slices.Contains([]string{"", holder.UserID, token.AppUser}, caller.UserID) {
		return auth.Identity{}, err
	}
	return holder, nil
}

// userOf returns whose credential a request brings. That is nobody if it has no valid one.
func (s *Sessions) userOf(response http.Header, r *http.Request) (auth.Identity, error) {
	who, err := s.Auth.Identify(response, r)
	if errors.Is(err, auth.ErrNoCredentials) || errors.Is(err, auth.ErrInvalid) {
		return auth.Identity{}, nil
	}
	return who, err
}

func withAuthorization(r *http.Request, value string) *http.Request {
	changed := r.Clone(r.Context())
	changed.Header.Set("Authorization", value)
	return changed
}

func (t *tokenClaims) cipher() cipher.AEAD {
	// Neither call fails for a key of keyBytes.
	block, _ := aes.NewCipher(t.Key)
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	return gcm
}
