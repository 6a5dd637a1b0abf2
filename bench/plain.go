package main

import (
	"context"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
)

// plainRules are the five basic scrubbing rules as a chain of regexes, as in scrub/bench_test.go.
var plainRules = []struct {
	pattern     *regexp.Regexp
	placeholder string
}{
	{regexp.MustCompile(`\?[^\s:)]+`), "?[query]"},
	{regexp.MustCompile(`[\w.+-]+@[\w-]+\.[\w.]+`), "[email]"},
	{regexp.MustCompile(`(?i)(password|secret|token|key)=\S+`), "[secret]"},
	{regexp.MustCompile(`\w{32,}`), "[token]"},
	{regexp.MustCompile(`\d{7,}`), "[number]"},
}

func plainScrub(text string, limit int) string {
	for _, rule := range plainRules {
		text = rule.pattern.ReplaceAllLiteralString(text, rule.placeholder)
	}
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// Plain is the design that first comes to mind: regexes, and one INSERT each.
type Plain struct{}

// Run serves until the process is ended.
func (Plain) Run(ctx context.Context) error {
	db, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL")+"&pool_max_conns=16")
	if err != nil {
		return err
	}
	e := echo.New()
	context.AfterFunc(ctx, func() { _ = e.Close() })
	e.POST(path, func(c echo.Context) error {
		var claims jwt.RegisteredClaims
		_, err := jwt.ParseWithClaims(strings.TrimPrefix(c.Request().Header.Get("Authorization"), "Bearer "), &claims,
			func(*jwt.Token) (any, error) { return []byte(secret), nil }, jwt.WithValidMethods([]string{"HS256"}))
		if err != nil {
			return echo.ErrUnauthorized
		}
		var r struct{ Scope, Message, ErrorName, Stack, ComponentStack, Route, AppVersion string }
		if err := c.Bind(&r); err != nil {
			return err
		}
		_, err = db.Exec(c.Request().Context(), `
			INSERT INTO assistant_client_error (user_id, scope, message, error_name, stack, component_stack, route, app_version)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, claims.Subject, r.Scope, plainScrub(r.Message, 500), r.ErrorName,
			plainScrub(r.Stack, 4000), plainScrub(r.ComponentStack, 4000), plainScrub(r.Route, 300), r.AppVersion)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusAccepted, map[string]bool{"accepted": true})
	})
	return e.Start(os.Getenv("LISTEN"))
}
