// Package signin gives people sessions of the console. A session starts with a
// link, with a bearer token of the app, or at an OpenID Connect provider.
//
// A session is a signed ticket in a cookie, and a row in the database. The ticket
// says who the person is, so nothing readable about them is stored. The row says that the
// session has not been ended, which all replicas see at once.
package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/ratelimit"
)

const (
	sessionLife = 12 * time.Hour
	// linkUser and linkName stand for whoever signed in by a link.
	linkUser, linkName = "clienterrors-console", "Admin (by link)"
)

// The reasons why a link signs nobody in.
var (
	ErrUsedLink    = linkRefusal("It has been used already, perhaps by a chat's preview. Print a new one.")
	ErrExpiredLink = linkRefusal("It has expired. Print a new one.")
	ErrForeignLink = linkRefusal("It is incomplete, or was printed with another secret or database than this service has.")
)

func linkRefusal(hint string) *problem.Error {
	return problem.New(problem.Unauthenticated, "That link did not sign you in.", hint)
}

// Sessions starts, finds and ends sessions.
type Sessions struct {
	Tickets Tickets
	DB      *pgxpool.Pool
	Auth    *auth.Authenticator
	// Admins are the entries of the setting ADMINS.
	Admins []string
	// Exchanges limits the sessions that each user starts with a token, since any user may.
	Exchanges *ratelimit.Memory
}

// A Session is a new session's ticket, and how long it lasts.
type Session struct {
	Ticket string
	Life   time.Duration
}

// admin is who holds a session that began with a link or at the provider.
type admin struct {
	UserID string `json:"user,omitempty"`
	Name   string `json:"name,omitempty"`
	// ListedAs is the entry of ADMINS that let the person in, if one did.
	// The session ends when that entry is removed.
	ListedAs string `json:"listedAs,omitempty"`
}

// sessionClaims hold either an admin or a Token.
type sessionClaims struct {
	jwt.RegisteredClaims
	admin
	Token *tokenClaims `json:"token,omitempty"`
}

// StartByLink starts an admin's session. The session takes the link's id, which is
// why a link works only once.
func (s *Sessions) StartByLink(ctx context.Context, ticket string) (Session, error) {
	var link jwt.RegisteredClaims
	switch err := s.Tickets.verify(ticket, forLink, &link); {
	case errors.Is(err, jwt.ErrTokenExpired):
		return Session{}, ErrExpiredLink
	case err != nil:
		return Session{}, ErrForeignLink
	}
	claims := sessionClaims{RegisteredClaims: s.Tickets.newClaims(forSession, sessionLife), admin: admin{UserID: linkUser, Name: linkName}}
	claims.ID = link.ID
	first, err := s.record(ctx, claims, nil)
	if err != nil {
		return Session{}, err
	}
	if !first {
		return Session{}, ErrUsedLink
	}
	return Session{s.Tickets.sign(claims), sessionLife}, nil
}

// StartByAccount starts a session for an account of the provider, if ADMINS lists it.
func (s *Sessions) StartByAccount(ctx context.Context, account Account) (Session, error) {
	listed := slices.IndexFunc(s.Admins, account.matches)
	if listed < 0 {
		return Session{}, account.refusal()
	}
	return s.start(ctx, sessionClaims{admin: admin{account.userID(), account.Name, s.Admins[listed]}}, nil, sessionLife)
}

func (s *Sessions) start(ctx context.Context, claims sessionClaims, sealedToken []byte, life time.Duration) (Session, error) {
	claims.RegisteredClaims = s.Tickets.newClaims(forSession, life)
	if _, err := s.record(ctx, claims, sealedToken); err != nil {
		return Session{}, err
	}
	return Session{s.Tickets.sign(claims), life}, nil
}

// record stores a session's id, and reports whether it is new. It also deletes
// the sessions that have expired.
func (s *Sessions) record(ctx context.Context, claims sessionClaims, sealedToken []byte) (first bool, err error) {
	tag, err := s.DB.Exec(ctx, `
		WITH expired AS (DELETE FROM clienterrors_console_session WHERE expires_at < $3)
		INSERT INTO clienterrors_console_session (id, expires_at, sealed_token) VALUES ($1, $2, $4) ON CONFLICT DO NOTHING`,
		claims.ID, claims.ExpiresAt.Time, s.Tickets.now(), sealedToken)
	if err != nil {
		return false, fmt.Errorf("storing a console session: %w", err)
	}
	return tag.RowsAffected() == 1, nil
}

// A Holder is the person whose session is going.
type Holder struct {
	auth.Identity
	// ByToken is set if the session was opened with a bearer token.
	ByToken bool
}

// Find returns the holder of the session whose ticket r has brought, or nil if it is over.
// A cookie that the app renews when it is asked about r is set in response.
func (s *Sessions) Find(response http.Header, r *http.Request, ticket string) (*Holder, error) {
	var claims sessionClaims
	genuine := s.Tickets.verify(ticket, forSession, &claims) == nil
	if !genuine || claims.ListedAs != "" && !slices.Contains(s.Admins, claims.ListedAs) {
		return nil, nil
	}
	var sealedToken []byte
	err := s.DB.QueryRow(r.Context(), `SELECT sealed_token FROM clienterrors_console_session WHERE id = $1 AND NOT ended`, claims.ID).Scan(&sealedToken)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading a console session: %w", err)
	case claims.Token == nil:
		return &Holder{Identity: auth.Identity{UserID: claims.UserID, Name: claims.Name, Admin: true}}, nil
	}
	who, err := s.holderOfToken(response, r, claims.Token, sealedToken)
	if err != nil {
		return nil, err
	}
	if who.UserID == "" {
		return nil, s.End(r.Context(), ticket)
	}
	return &Holder{who, true}, nil
}

// End ends the session with that ticket, if there is one. Its row stays until it
// expires, so that the link that started it stays used.
func (s *Sessions) End(ctx context.Context, ticket string) error {
	var claims sessionClaims
	if genuine := s.Tickets.verify(ticket, forSession, &claims) == nil; !genuine {
		return nil
	}
	if _, err := s.DB.Exec(ctx, `UPDATE clienterrors_console_session SET ended = true, sealed_token = NULL WHERE id = $1`, claims.ID); err != nil {
		return fmt.Errorf("ending a console session: %w", err)
	}
	return nil
}
