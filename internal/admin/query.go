package admin

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	defaultLimit = 50
	maxLimit     = 1000
)

// Query reads query parameters. One that is absent or empty gives the zero
// value; the first that is wrong sets Err.
type Query struct {
	Values url.Values
	Err    error
}

// Refuse records that the parameter is wrong, and what it should be.
func (q *Query) Refuse(name, want string) {
	if q.Err == nil {
		q.Err = problem.New(problem.Validation, fmt.Sprintf("The parameter %s is wrong.", name), "Give "+want+".")
	}
}

// Text reads a parameter that the database can hold.
func (q *Query) Text(name string) string {
	text := strings.TrimSpace(q.Values.Get(name))
	if !storable(text) {
		q.Refuse(name, "UTF-8 text with no NUL")
		return ""
	}
	return text
}

// Number reads a positive integer.
func (q *Query) Number(name string) int64 {
	text := q.Text(name)
	n, err := strconv.ParseInt(text, 10, 64)
	if text != "" && (err != nil || n < 1) {
		q.Refuse(name, "a whole number, 1 or more")
		return 0
	}
	return n
}

// Limit reads the size of a page, which is held to the largest allowed.
func (q *Query) Limit() int {
	if n := q.Number("limit"); n > 0 {
		return int(min(n, maxLimit))
	}
	return defaultLimit
}

// Time reads an RFC 3339 time, or a date, which stands for its start in UTC.
func (q *Query) Time(name string) time.Time {
	// An offset's "+" arrives as a space unless it was escaped.
	text := strings.ReplaceAll(q.Text(name), " ", "+")
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	if text != "" {
		q.Refuse(name, "a time such as 2026-05-01T12:00:00Z, or a date")
	}
	return time.Time{}
}

const wantCursor = "the nextCursor of the page before, unchanged"

// cursorAt names the last item of a page, by its sort key and its id.
func cursorAt(key, id int64) *string { return new(fmt.Sprintf("%d_%d", key, id)) }

// Cursor reads what cursorAt wrote.
func (q *Query) Cursor() (key, id int64, given bool) {
	text := q.Text("cursor")
	_, _ = fmt.Sscanf(text, "%d_%d", &key, &id)
	if text != "" && text != *cursorAt(key, id) {
		q.Refuse("cursor", wantCursor)
	}
	return key, id, text != ""
}

// PathID reads the id in the path. What is not an id names nothing.
func PathID(c echo.Context) (int64, error) {
	id, err := strconv.ParseInt(c.Param("id"), 10, 64)
	if err != nil || id < 1 {
		return 0, store.ErrNotFound
	}
	return id, nil
}

func storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }
