package scrub

import "strings"

// routePath reduces a URL to its path, without parameters such as ";jsessionid=…".
func (s *scanner) routePath(route string) string {
	route = strings.TrimSpace(route)
	s.load(route, 0)
	s.isFilePath = s.follows(0, "file:")
	if colon := s.span(0, alnum, "+.-"); colon > 0 && s.follows(colon, "://") {
		host := colon + len("://")
		route = route[max(host, s.userinfoEnd(host)):]
		end := strings.IndexAny(route, "/?#")
		if end < 0 {
			return ""
		}
		route = route[end:]
	}
	if end := strings.IndexAny(route, "?#"); end >= 0 {
		route = route[:end]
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
		return ""
	}
	return strings.TrimSpace(route)
}
