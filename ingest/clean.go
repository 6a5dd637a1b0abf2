package ingest

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/clienterrors/clienterrors/internal/noise"
	"github.com/clienterrors/clienterrors/scrub"
)

// Cleaner scrubs and bounds reports. It is safe for concurrent use.
type Cleaner struct {
	scrubber *scrub.Scrubber
	// reporter holds the reporter's own name and phone, if they are known.
	reporter *scrub.Known
	// trim removes the space around a text as it arrives. A stored text may end in a
	// space where it was cut, and must not count as changed for that.
	trim bool
}

// NewCleaner returns a Cleaner for stored reports, which applies the rules of scrubber.
func NewCleaner(scrubber *scrub.Scrubber) *Cleaner { return &Cleaner{scrubber: scrubber} }

// Clean scrubs and bounds every field of r. It replaces lists and maps, and never
// changes their contents, so a copy of r that was made before stays as it was.
func (c *Cleaner) Clean(r *Report) {
	for _, field := range TextFields {
		if text := field.in(r); text.Len() > 0 {
			text.SetString(c.Text(field, text.String()))
		}
	}
	// A required text that is all control characters comes out empty.
	r.Scope, r.Message = cmp.Or(r.Scope, "\uFFFD"), cmp.Or(r.Message, "\uFFFD")
	r.Fingerprint = c.cleanFingerprint(r.Fingerprint)
	r.Tags = c.cleanTags(r.Tags)
	r.Breadcrumbs = c.cleanBreadcrumbs(r.Breadcrumbs)
	r.DebugIDs = c.cleanDebugIDs(r.DebugIDs, r)
}

// CleanValues is Clean for a whole row, in which an app that inserted it may have
// put any text as the browser, the OS or the reason for noise.
func (c *Cleaner) CleanValues(v *Values) {
	c.Clean(&v.Report)
	v.Browser, v.OS = c.Platform(v.Browser), c.Platform(v.OS)
	if _, known := noise.KindOf(v.Noise); !known {
		v.Noise = ""
	}
}

// Text returns text as one of TextFields holds it. "" is stored as null.
func (c *Cleaner) Text(field *Field, text string) string {
	return c.clean(field.Rules, text, field.Max)
}

// releaseFields are the fields that a session shares with a report.
var releaseFields = [...]*Field{FieldNamed("app"), FieldNamed("environment"), FieldNamed("appVersion")}

// Release is Text for an app, an environment and a version.
func (c *Cleaner) Release(app, environment, version string) (_, _, _ string) {
	return c.Text(releaseFields[0], app), c.Text(releaseFields[1], environment), c.Text(releaseFields[2], version)
}

// Platform is Text for the name of a browser or an OS.
func (c *Cleaner) Platform(name string) string {
	const maxPlatformChars = 64
	return c.clean(scrub.Message, name, maxPlatformChars)
}

// CleanText returns what is stored of a text that arrives in one of TextFields.
func CleanText(scrubber *scrub.Scrubber, field *Field, text string) string {
	return (&Cleaner{scrubber: scrubber, trim: true}).Text(field, text)
}

func (c *Cleaner) clean(rules scrub.Field, text string, maxChars int) string {
	if IsBlank(text) {
		return ""
	}
	if c.trim && rules != scrub.Stack { // a stack's indentation is part of its grammar
		text = strings.TrimSpace(text)
	}
	reporter := c.reporter
	if rules == scrub.AppVersion && isSlug(text) {
		reporter = nil // a user named Acme must not turn the app acme-web into another
	}
	return c.scrubber.CleanKnown(rules, text, maxChars, reporter)
}

// isSlug reports whether text is a name as programs write one, with no space or capital.
func isSlug(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsUpper(r) })
}

// IsBlank reports whether text would show as nothing.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsSpace(r) && !unicode.IsControl(r) && !unicode.Is(unicode.Cf, r)
	})
}
