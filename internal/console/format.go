package console

import (
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// formats are the functions by which templates word values. Times are in UTC,
// like the server logs with which they are compared.
var formats = template.FuncMap{
	"number":     number[int64],
	"int":        number[int],
	"ago":        func(t time.Time) string { return ago(time.Since(t)) },
	"iso":        iso,
	"exact":      func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") },
	"recent":     func(t time.Time) bool { return time.Since(t) < 24*time.Hour },
	"percent":    percent,
	"heading":    splitHeading,
	"shellWord":  shellWord,
	"sparkline":  sparkline,
	"sparkWidth": func(counts []int64) int { return sparkStep*len(counts) - 1 },
	"text":       text,
	"list":       func(items ...string) []string { return items },
}

func iso(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// number groups a count's digits in threes.
func number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func ago(d time.Duration) string {
	switch {
	case d < -time.Minute:
		return "in the future"
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h ago", d/time.Hour)
	}
	return fmt.Sprintf("%d days ago", d/(24*time.Hour))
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

var plainWord = regexp.MustCompile(`^[\w@+.,:/-]+$`)

// shellWord quotes reported text for a command that a person will paste.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	// Shells disagree on a backslash within single quotes.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
}

// text reads a column that may be null.
func text(column *string) string {
	if column == nil {
		return ""
	}
	return *column
}
