package query

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/store"
)

const (
	defaultLimit = 50
	maxLimit     = 1000
	// MaxTextChars bounds every parameter. The longest title fits, as does any other stored value.
	MaxTextChars = 1000
	wantCursor   = "the nextCursor of the page before, unchanged"
)

// Params reads query parameters. One that is absent or empty gives the zero
// value. The first one that is wrong sets Err, which the caller checks at the end.
type Params struct {
	Values url.Values
	Err    error
}

// Refuse records that a parameter is wrong, and what it should be.
func (p *Params) Refuse(name, want string) {
	if p.Err == nil {
		p.Err = problem.New(problem.Validation, fmt.Sprintf("The parameter %s is wrong.", name), "Give "+want+".")
	}
}

// Text reads a text that the database can hold.
func (p *Params) Text(name string) string { return p.checked(name, p.Values.Get(name)) }

func (p *Params) checked(name, text string) string {
	switch text = strings.TrimSpace(text); {
	case !IsStorable(text):
		p.Refuse(name, "UTF-8 text with no NUL")
	case utf8.RuneCountInString(text) > MaxTextChars:
		p.Refuse(name, fmt.Sprintf("a shorter text, of at most %d characters", MaxTextChars))
	default:
		return text
	}
	return ""
}

// IsStorable reports whether PostgreSQL takes text as a parameter.
func IsStorable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// Number reads a positive integer.
func (p *Params) Number(name string) int64 {
	text := p.Text(name)
	n, err := strconv.ParseInt(text, 10, 64)
	if text != "" && (err != nil || n < 1) {
		p.Refuse(name, "a whole number, 1 or more")
		return 0
	}
	return n
}

// Filter reads the filters that every list and figure takes.
func (p *Params) Filter() figures.Filter {
	return figures.Filter{
		App: p.Text("app"), Environment: p.Text("environment"), AppVersion: p.Text("appVersion"),
		Since: p.time("since"), Until: p.time("until"),
	}
}

// time reads an RFC 3339 time, or a date, which stands for its start in UTC.
func (p *Params) time(name string) time.Time {
	// An offset's "+" arrives as a space unless it was escaped.
	text := strings.ReplaceAll(p.Text(name), " ", "+")
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	if text != "" {
		p.Refuse(name, "a time such as 2026-05-01T12:00:00Z, or a date")
	}
	return time.Time{}
}

// Period is a length of time up to now, and how the API's trend divides it.
type Period struct {
	Name               string
	StepHours, Buckets int
}

// Periods are the values of the parameter period, the default first.
var Periods = []Period{{"24h", 1, 24}, {"7d", 6, 28}, {"30d", 24, 30}}

// Length is the time that the period covers.
func (p Period) Length() time.Duration { return time.Duration(p.StepHours*p.Buckets) * time.Hour }

// Period reads the parameter period.
func (p *Params) Period() Period {
	name := cmp.Or(p.Text("period"), Periods[0].Name)
	i := slices.IndexFunc(Periods, func(period Period) bool { return period.Name == name })
	if i < 0 {
		p.Refuse("period", "24h, 7d or 30d")
	}
	return Periods[max(i, 0)]
}

// limit reads the size of a page, which is held to the largest allowed.
func (p *Params) limit() int { return int(min(cmp.Or(p.Number("limit"), defaultLimit), maxLimit)) }

// cursorAt names the last item of a page, by its sort key and its id.
func cursorAt(key, id int64) *string { return new(fmt.Sprintf("%d_%d", key, id)) }

// cursor reads what cursorAt wrote.
func (p *Params) cursor() (key, id int64, given bool) {
	text := p.Text("cursor")
	// A failure shows in the comparison below, as do characters that are left over.
	_, _ = fmt.Sscanf(text, "%d_%d", &key, &id)
	if text != "" && text != *cursorAt(key, id) {
		p.Refuse("cursor", wantCursor)
	}
	return key, id, text != ""
}

// Range reads the cursor and the limit of a list that is paged by position.
func (p *Params) Range() Range {
	offset, id, _ := p.cursor()
	if offset < 0 || offset > math.MaxInt32 || id != 0 {
		p.Refuse("cursor", wantCursor)
	}
	return Range{int(offset), p.limit()}
}

// ParseID reads the id in a path. What is not an id names nothing.
func ParseID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 {
		return 0, store.ErrNotFound
	}
	return id, nil
}
