package console

import (
	"regexp"
	"strings"
)

// A notePart is a piece of a note. Link is set if its text is a web address.
type notePart struct {
	Text string
	Link bool
}

var webAddress = regexp.MustCompile(`(?i)\bhttps?://[^\s<>"]+`)

// withLinks divides a note into plain text and web addresses. It is for the team's own
// text alone: reported text never becomes a link.
func withLinks(note string) (parts []notePart) {
	done := 0
	for _, at := range webAddress.FindAllStringIndex(note, -1) {
		address := withoutPunctuation(note[at[0]:at[1]])
		parts = append(parts, notePart{note[done:at[0]], false}, notePart{address, true})
		done = at[0] + len(address)
	}
	return append(parts, notePart{note[done:], false})
}

// withoutPunctuation removes from an address's end what belongs to the sentence around
// it. A closing bracket stays if the address has the opening one.
func withoutPunctuation(address string) string {
	const punctuation = ".,;:!?'`*"
	address = strings.TrimRight(address, punctuation)
	for _, pair := range []string{"()", "[]"} {
		opening, closing := pair[:1], pair[1:]
		if strings.Count(address, closing) > strings.Count(address, opening) {
			address = strings.TrimSuffix(address, closing)
		}
	}
	return strings.TrimRight(address, punctuation)
}
