package webhook

import (
	"slices"
	"strings"
	"time"
)

// A message is an event as it is told, to whichever kind of receiver.
type message struct {
	ID        string
	Type      EventType
	Timestamp time.Time
	// Headline and each of Details is one line, in which all reported text is inert.
	Headline string
	Details  []string
	// URL is the console's page for the event, and SourceURL the line in the repository. Either may be empty.
	URL, SourceURL string
	// Data is exact, and only a webhook gets it.
	Data any
}

type link struct{ title, url string }

func (m message) links() []link {
	return slices.DeleteFunc([]link{{"Console", m.URL}, {"Source", m.SourceURL}}, func(l link) bool { return l.url == "" })
}

// line returns the message as one line.
func (m message) line() string {
	text := strings.Join(append([]string{m.Headline}, m.Details...), " · ")
	if m.URL != "" {
		text += " " + m.URL
	}
	if m.SourceURL != "" {
		text += " · source " + m.SourceURL
	}
	return text
}

// lines returns the message as plain text, in paragraphs.
func (m message) lines() string {
	var links []string
	for _, l := range m.links() {
		links = append(links, l.title+": "+l.url)
	}
	paragraphs := []string{m.Headline, strings.Join(m.Details, "\n"), strings.Join(links, "\n")}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}
