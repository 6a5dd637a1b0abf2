package scrub

import "strings"

// A stack names the same few scripts over and over. What stayed of a URL once
// tells nothing new when it comes again, so the rules read each URL only once.

// script is the place of a script's URL in the view.
type script struct {
	start, end int
	// spans is how many removals came before it.
	spans int
}

// repeatedScript notes the script URL at start, if a position ends the line after it. It returns
// where the scan goes on if that URL or its origin has been read before, or else 0.
func (s *scanner) repeatedScript(start int) int {
	rest := s.ahead(start)
	n := strings.IndexByte(rest, '\n')
	if n < 0 {
		if n = len(rest); start+n < len(s.text) {
			return 0
		}
	}
	lineEnd, end := start+n, start+n
	if s.text[end-1] == ')' {
		end--
	}
	url := s.text[start:s.positionAt(end)]
	if start+len(url) == end {
		return 0
	}
	for _, seen := range s.scripts {
		if s.text[seen.start:seen.end] == url && s.replay(seen, start) {
			return lineEnd
		}
	}
	if path, _, _ := strings.Cut(url, "?"); !scriptExtensions.has(extension(path)) {
		return 0
	}
	last := s.scripts[0]
	copy(s.scripts[1:], s.scripts[:])
	s.scripts[0] = script{start, start + len(url), len(s.spans)}

	host := strings.IndexByte(url, '/') + len("//")
	origin := url[:host+strings.IndexByte(url[host:], '/')+1]
	if len(origin) > host && strings.HasPrefix(s.text[last.start:last.end], origin) &&
		s.replay(script{last.start, last.start + len(origin), last.spans}, start) {
		return start + len(origin) - 1
	}
	return 0
}

// replay does at start what the rules did to a script, if they took its query at most.
func (s *scanner) replay(seen script, start int) bool {
	if seen.spans > len(s.spans) || seen.spans > 0 && s.spans[seen.spans-1].end > seen.start {
		return false
	}
	if seen.spans == len(s.spans) || s.spans[seen.spans].start >= seen.end {
		return true
	}
	query := s.spans[seen.spans]
	if query.kind != Query || query.start <= seen.start || query.end != seen.end {
		return false
	}
	s.remove(query.start+start-seen.start, query.end+start-seen.start, Query)
	return true
}
