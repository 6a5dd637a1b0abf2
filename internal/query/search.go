package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/figures"
)

const (
	// quotes may stand around a pasted id or value.
	quotes = "\"'`“”‘’"
	// userKey is the key of the term that names a user.
	userKey = "user"
)

var (
	// A word is a phrase in double quotes, which may follow a key and its colon, or a run of anything but spaces.
	wordPattern = regexp.MustCompile(`(?:[^\s\p{Zs}"“]+:)?(?:"[^"]+"|“[^”]+”)[,;:]?|[^\s\p{Zs}]+`)
	// Browsers put this before an error's title in their own consoles.
	uncaughtPrefix = regexp.MustCompile(`^Uncaught (\(in promise\) )?`)
	urlPattern     = regexp.MustCompile(`(?i)^https?://\S+$`)
)

// parseSearch reads what a person typed or pasted into the search box. Each word is a term.
func parseSearch(text string, cleaner *ingest.Cleaner) (search figures.Search) {
	for _, word := range wordPattern.FindAllString(uncaughtPrefix.ReplaceAllString(text, ""), -1) {
		if term := parseTerm(word, cleaner); !slices.Contains(search.Terms, term) {
			search.Terms = append(search.Terms, term)
		}
	}
	// An id or a tag may hold spaces, or anything else that parseTerm would trim.
	if len(search.Terms) > 1 || unquote(text) != text {
		search.Whole = idOrTag(text)
	}
	return search
}

// parseTerm returns all that one word may mean.
func parseTerm(word string, cleaner *ingest.Cleaner) figures.Term {
	bare := unquote(word)
	term := idOrTag(bare)
	switch {
	case urlPattern.MatchString(bare):
		// Only the path of a page's URL is stored, so that is what to look for.
		term.TagKey, term.TagValue = "", ""
		if route := cleaner.Text(ingest.FieldNamed("route"), bare); len(route) > 1 {
			term.Text = route
		} else {
			term.Route = "/"
		}
	case !strings.EqualFold(term.TagKey, userKey):
		term.Text = trimWord(bare)
	}
	return term
}

// idOrTag returns the term that takes a text for an id or, if it has a colon, also for a tag.
func idOrTag(text string) figures.Term {
	term := figures.Term{UserID: text, RequestID: text}
	if key, value, isTag := parseTag(text); isTag {
		if term.TagKey, term.TagValue = key, unquote(value); strings.EqualFold(key, userKey) {
			term.UserID = term.TagValue
		}
	}
	return term
}

// unquote removes the quotes around a text, and the punctuation that follows a pasted one.
func unquote(text string) string {
	bare := strings.TrimRight(text, ",;:")
	if strings.IndexAny(bare, quotes) == 0 {
		bare = strings.Trim(bare, quotes)
	}
	return cmp.Or(bare, text)
}

// trimWord removes what a pasted word has and the stored text may lack: the ellipsis of a clipped title, and a URL's query.
func trimWord(word string) string {
	trimmed := strings.TrimRight(word, "…")
	if end := strings.IndexAny(trimmed, "?#"); end > 0 && strings.Contains(trimmed[:end], "/") {
		trimmed = trimmed[:end]
	}
	return cmp.Or(trimmed, word)
}
