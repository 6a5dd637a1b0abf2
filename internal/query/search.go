package query

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
)

var (
	// A word is a phrase in double quotes, or a run of anything but spaces.
	wordPattern = regexp.MustCompile(`"[^"]+"|[^\s\p{Zs}]+`)
	// Browsers put this before an error's title in their own consoles.
	uncaughtPrefix = regexp.MustCompile(`^Uncaught (\(in promise\) )?`)
	urlPattern     = regexp.MustCompile(`^https?://\S+$`)
	// A long word with a digit or an @ is an id, rather than a word of a message.
	idPattern = regexp.MustCompile(`^\S*[\d@]\S*$`)
)

const minIDLength = 8

// search is what a person typed or pasted into the search box.
type search struct {
	// text is the whole of it, which may be a request id, a user id or a tag.
	text string
	// words must all occur, in any order and case.
	words []string
	// route is set instead of words when the text is a URL with no more than "/" for a path.
	route string
}

func parseSearch(text string, cleaner *ingest.Cleaner) search {
	s := search{text: text}
	if urlPattern.MatchString(text) {
		// Only the path of a page's URL is stored, so that is what to look for.
		if route := cleaner.Text(ingest.FieldNamed("route"), text); len(route) > 1 {
			s.words = []string{route}
		} else {
			s.route = "/"
		}
		return s
	}
	for _, word := range wordPattern.FindAllString(uncaughtPrefix.ReplaceAllString(text, ""), -1) {
		if word = trimWord(word); !slices.Contains(s.words, word) {
			s.words = append(s.words, word)
		}
	}
	return s
}

// trimWord removes what a pasted word has and the stored text may lack: the quotes of a
// phrase, the colon after an error's name, the ellipsis of a clipped title, and a URL's query.
func trimWord(word string) string {
	trimmed := strings.TrimRight(strings.Trim(word, `"`), ":…")
	if end := strings.IndexAny(trimmed, "?#"); end > 0 && strings.Contains(trimmed[:end], "/") {
		trimmed = trimmed[:end]
	}
	return cmp.Or(trimmed, word)
}

// isID reports whether a text that turns out to be an id can be taken to mean nothing else.
func (s search) isID() bool { return len(s.text) >= minIDLength && idPattern.MatchString(s.text) }

// byID narrows q to the reports whose request id is the text, and to those whose user id
// is. Both are found by an index. An id that q asks for already is never replaced.
func (s search) byID(q figures.ReportQuery) (queries []figures.ReportQuery) {
	if s.text == "" {
		return nil
	}
	if byRequest := q; q.RequestID == "" || q.RequestID == s.text {
		byRequest.RequestID = s.text
		queries = append(queries, byRequest)
	}
	if byUser := q; q.UserID == "" || q.UserID == s.text {
		byUser.UserID = s.text
		queries = append(queries, byUser)
	}
	return queries
}

// byContent narrows q to the reports that hold the words, and to those that have the text as a tag.
func (s search) byContent(q figures.ReportQuery) (queries []figures.ReportQuery) {
	if byWords := q; s.route == "" || q.Route == "" || q.Route == s.route {
		byWords.Words, byWords.Route = s.words, cmp.Or(q.Route, s.route)
		queries = append(queries, byWords)
	}
	// A title has a space after its colon, and a URL has slashes.
	key, value, isTag := parseTag(s.text)
	if isTag && !strings.Contains(s.text, ": ") && !urlPattern.MatchString(s.text) && cmp.Or(q.Tags[key], value) == value {
		tags := map[string]string{key: value}
		maps.Copy(tags, q.Tags)
		q.Tags = tags
		queries = append(queries, q)
	}
	return queries
}
