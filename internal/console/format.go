package console

import (
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/grouping"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// formats are the functions by which templates word values. Times are in UTC,
// like the server logs with which they are compared.
var formats = template.FuncMap{
	"number":        number,
	"int64":         func(n int) int64 { return int64(n) },
	"plural":        plural,
	"fraction":      fraction,
	"percent":       percent,
	"ago":           func(t time.Time) string { return ago(time.Since(t)) },
	"iso":           iso,
	"exact":         exact,
	"recent":        func(t time.Time) bool { return time.Since(t) < day },
	"heading":       splitHeading,
	"briefCallers":  briefCallers,
	"briefCulprit":  briefCulprit,
	"briefTitle":    briefTitle,
	"briefVersion":  briefVersion,
	"elide":         elide,
	"withLinks":     withLinks,
	"maxNoteChars":  func() int { return grouping.MaxNoteChars },
	"highlight":     highlight,
	"wasCut":        wasCut,
	"testScope":     func() string { return query.TestScope },
	"text":          query.OrEmpty,
	"uploadCommand": sourcemap.Command,
	"sparkline":     sparkline,
	"sparkWidth":    func(counts []int64) int { return max(sparkStep*len(counts)-1, 1) },
	"list":          func(items ...string) []string { return items },
}

func iso(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func exact(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") }

// number groups a count's digits in threes.
func number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// plural counts things whose plural ends in s.
func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func ago(d time.Duration) string {
	switch {
	case d < -time.Minute:
		return "in the future"
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d h ago", d/time.Hour)
	}
	return fmt.Sprintf("%d days ago", d/day)
}

// fraction is percent for a share from 0 to 1.
func fraction(share float64) string {
	const whole = 1e6
	if share == 0 {
		return "0%"
	}
	return percent(int64(share*whole), whole)
}

// percent rounds a share, but never to all or nothing.
func percent(part, whole int64) string {
	switch share := 100 * float64(part) / float64(max(whole, 1)); {
	case part >= whole:
		return "100%"
	case share < 1:
		return "<1%"
	default:
		return fmt.Sprintf("%.0f%%", min(share, 99))
	}
}

// heading is a title whose error name is set apart.
type heading struct{ Name, Message string }

func splitHeading(title string) heading {
	if name, message, ok := strings.Cut(title, ": "); ok && !strings.ContainsAny(name, " \n") {
		return heading{name, message}
	}
	return heading{Message: title}
}

// wasCut reports whether the text of a report's field has the most characters that are stored.
func wasCut(field, text string) bool {
	return utf8.RuneCountInString(text) >= ingest.FieldNamed(field).Max
}
