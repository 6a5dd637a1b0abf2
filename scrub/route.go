package scrub

import (
	"cmp"
	"strings"
)

// routePath reduces a URL to its path, without parameters such as ";jsessionid=…". A
// fragment that is itself a path stays, without its query. It also reports whether
// the path ended before the text did.
func (s *scanner) routePath(route string) (path string, ended bool) {
	route = strings.TrimSpace(route)
	s.load(route, 0)
	s.isFilePath = s.follows(0, "file:")
	if colon := s.span(0, alnum, "+.-"); colon > 0 && s.follows(colon, "://") {
		host := colon + len("://")
		route = route[max(host, s.userinfoEnd(host)):]
		end := strings.IndexAny(route, "/?#")
		if end < 0 {
			return "", false
		}
		route = route[end:]
	}
	if end := strings.IndexAny(route, "?#"); end >= 0 {
		_, fragment, _ := strings.Cut(route[end:], "#")
		route, ended = route[:end], true
		if strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!/") {
			if end = strings.IndexAny(fragment, "?#&"); end >= 0 {
				fragment = fragment[:end]
			}
			route, ended = cmp.Or(route, "/")+"#"+fragment, end >= 0
		}
	}
	if strings.Contains(route, ";") {
		segments := strings.Split(route, "/")
		for i, segment := range segments {
			if name, parameters, _ := strings.Cut(segment, ";"); strings.Contains(parameters, "=") {
				segments[i] = name
			}
		}
		route = strings.Join(segments, "/")
	}
	// Browsers read both "//" and "/\" as the start of a host.
	if !strings.HasPrefix(route, "/") || len(route) > 1 && oneOf(route[1], `/\`) {
		return "", ended
	}
	return strings.TrimSpace(route), ended
}
