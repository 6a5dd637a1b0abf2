package stack

import (
	"net/http"
	"strings"
)

// AppendEndpoint appends the path of a request that was made on a route, with a Value for each id
// in it: "/api/articles/*/comments" for "https://a.example/api/articles/hello/comments?page=2".
//
// Two paths are two endpoints unless they differ only in ids. An id is known by its shape.
// A plain word is one only if it follows a collection, and the request shows that it names an item.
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
		if looksLikeID(segment) || isCollection(previous) && r.namesItem(segment, rest, route) {
			segment = Value
		}
		out, previous = append(append(out, '/'), segment...), segment
	}
	if len(out) == start {
		return append(out, '/')
	}
	return out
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
	case r.Method == http.MethodDelete, r.Status == http.StatusNotFound, r.Status == http.StatusGone:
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

// looksLikeID reports whether a segment of a path is a number, a placeholder, an
// encoded text or a long slug. The version in "/api/v2" is none.
func looksLikeID(segment string) bool {
	isVersion := len(segment) == len("v2") && segment[0] == 'v'
	return !isVersion && strings.ContainsAny(segment, "0123456789[%@:") || strings.Count(segment, "-") > 2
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
