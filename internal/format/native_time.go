package format

import (
	"strings"
	"time"
)

// isoLayouts are ISO 8601's extended and basic forms, each with a zone.
var isoLayouts = func() (layouts []string) {
	for _, local := range []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02T15:04", "20060102T150405"} {
		for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
			layouts = append(layouts, local+zone)
		}
	}
	return layouts
}()

// isoTime returns the time that text names, or the zero time. Without a zone it
// names none.
func isoTime(text string) time.Time {
	const longest = 64
	if text = strings.TrimSpace(text); text == "" || len(text) > longest {
		return time.Time{}
	}
	text = strings.ToUpper(text)
	for _, layout := range isoLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

// epochMilliTime holds ms to the range of a JavaScript Date.
func epochMilliTime(ms float64) time.Time {
	const limit = 8.64e15
	return time.UnixMicro(int64(max(-limit, min(ms, limit)) * 1000))
}

// readTime reads ISO 8601 with a zone, or milliseconds since the Unix epoch.
func readTime(r *reader) time.Time {
	if r.kind() != '0' {
		return isoTime(r.text())
	}
	ms, _ := r.number() // one that is out of range is infinite, and is then bounded
	return epochMilliTime(ms)
}
