package stack

import (
	"net/http"
	"strings"

	"github.com/clienterrors/clienterrors/scrub"
)

// AppendEndpoint appends the path of a request that was made on a route, with a Value for each id
// in it: "/api/articles/*/comments" for "https://a.example/api/articles/hello/comments?page=2".
//
// Two paths are two endpoints unless they differ only in ids. An id is known by its shape.
// A plain word is one only if it follows a collection, and it or the request shows that it names an item.
func (r Request) AppendEndpoint(out []byte, route string) []byte {
	if r.Path == "" {
		return out
	}
	start, previous := len(out), ""
	for rest := strings.Trim(pathOf(r.Path), "/"); rest != ""; {
		var segment string
		if segment, rest, _ = strings.Cut(rest, "/"); segment == "" || len(out)+len(segment) >= MaxTemplate {
			continue
		}
		var action string
		if r.Method == http.MethodPost && rest == "" {
			segment, action = cutAction(segment)
		}
		if r.isID(previous, segment, rest, route) {
			segment = Value
		}
		out, previous = append(append(append(out, '/'), segment...), action...), segment
	}
	if len(out) == start {
		return append(out, '/')
	}
	return out
}

// cutAction takes a custom method off a segment, as ":refund" off "81:refund".
func cutAction(segment string) (item, action string) {
	if i := strings.LastIndexByte(segment, ':'); i > 0 && !looksLikeID(segment[i+1:]) {
		return segment[:i], segment[i:]
	}
	return segment, ""
}

// isID reports whether a segment stands for one of many items. previous is the segment
// before it, and rest the part of the path after it.
func (r Request) isID(previous, segment, rest, route string) bool {
	if isCollection(previous) && r.namesItem(segment, rest, route) {
		return true
	}
	// The name of an action may be as long as a slug, or have a digit: "/api/send-2fa-code-again".
	mayBeAction := isAPIRoot(previous) || r.Method == http.MethodPost && rest == ""
	return looksLikeID(segment) && (!mayBeAction || !readsAsWords(segment))
}

// isAPIRoot reports whether a segment comes before the names of an API's endpoints.
func isAPIRoot(segment string) bool { return segment == "api" || isAPIVersion(segment) }

func isAPIVersion(segment string) bool { return len(segment) == len("v2") && segment[0] == 'v' }

// readsAsWords reports whether a segment is words with at most one digit inside, as "enable-2fa" is and "item-7" is not.
func readsAsWords(segment string) bool {
	first, last := strings.IndexAny(segment, digits), strings.LastIndexAny(segment, digits)
	return first == last && last < len(segment)-1 && !strings.ContainsAny(segment, encodedOrScrubbed)
}

// namesItem tells a name or a slug, as in "/profiles/jake", from an action, as in
// "/payments/refund". rest is the part of the path after the word.
func (r Request) namesItem(word, rest, route string) bool {
	if rest != "" {
		// What follows is a part of the item, unless it is the id of one: "/orders/notes/7".
		next, _, _ := strings.Cut(rest, "/")
		return !looksLikeID(next)
	}
	switch {
	case r.Method == http.MethodPost: // it goes to an action or a collection, never to an item
		return false
	case r.Method == http.MethodDelete, r.Status == http.StatusNotFound, r.Status == http.StatusGone, scrub.IsListedName(word):
		return true
	}
	// The page is that of the item, or its route has a parameter, as "/profile/:name" does.
	return hasSegment(route, word) || strings.Contains(route, "/:")
}

// hasSegment reports whether a word is one of the segments of a path.
func hasSegment(path, word string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if segment, _, _ = strings.Cut(segment, "?"); strings.EqualFold(segment, word) {
			return true
		}
	}
	return false
}

// AppendSection appends the part of a route that names a section of the app:
// "/orders" for "/en/orders/7/edit", and "/settings/billing" for "/#/settings/billing".
// The rest is left out, as it may be a name or a slug that nothing marks as one.
func AppendSection(out []byte, route string) []byte {
	if route == "" {
		return out
	}
	if _, fragment, found := strings.Cut(route, "#"); found {
		route = strings.TrimPrefix(fragment, "!")
	}
	start := len(out)
	for segment := range strings.SplitSeq(pathOf(route), "/") {
		if segment == "" || isLocale(segment) || looksLikeID(segment) || len(out)+len(segment) >= MaxTemplate {
			continue
		}
		out = append(append(out, '/'), segment...)
		if !equalsAny(segment, "app", "admin", "account", "console", "dashboard", "portal", "settings") {
			break
		}
	}
	if len(out) == start {
		return append(out, '/')
	}
	return out
}

// pathOf drops a URL's origin, query and fragment.
func pathOf(address string) string {
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		address = address[:i]
	}
	if _, rest, found := strings.Cut(address, "//"); found && !strings.Contains(address[:len(address)-len(rest)-2], "/") {
		_, address, _ = strings.Cut(rest, "/")
	}
	return address
}

const (
	digits = "0123456789"
	// encodedOrScrubbed are the characters that no word of a path has.
	encodedOrScrubbed = "[%@:"
)

// looksLikeID reports whether a segment of a path is a number, a placeholder, an
// encoded text or a long slug. The version in "/api/v2" is none.
func looksLikeID(segment string) bool {
	return !isAPIVersion(segment) && strings.ContainsAny(segment, digits+encodedOrScrubbed) || strings.Count(segment, "-") > 2
}

// isCollection reports whether a segment is likely to be followed by the id of one
// of its items, as "profiles" is in "/profiles/jake".
func isCollection(segment string) bool {
	if equalsAny(segment, "analytics", "functions", "metrics", "preferences", "settings", "stats", "services", "tools") {
		return false
	}
	isPlural := len(segment) > len("aws") && strings.HasSuffix(segment, "s") && !strings.HasSuffix(segment, "ss") && !strings.HasSuffix(segment, "us")
	return isPlural || equalsAny(segment, "article", "author", "category", "item", "org", "page", "people", "post", "product", "profile",
		"project", "slug", "tag", "team", "u", "user", "wiki")
}

// isLocale reports whether a segment has the form of "en" or "pt-BR".
func isLocale(segment string) bool {
	return len(segment) == len("en") && segment != "me" || len(segment) == len("pt-BR") && segment[2] == '-'
}
