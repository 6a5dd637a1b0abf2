package scrub

import (
	"slices"
	"strings"

	"github.com/clienterrors/clienterrors/scrub/frame"
)

// Most of a report's bytes are frames that name the same few scripts. The shortcuts here
// pass over such frames without offering each word to the rules, and never change a
// result. Without them a captured report takes three times as long to scrub,
// which is well over 5% of the service's CPU time for it.

// maxScripts is how many scripts are remembered while one text is read.
const maxScripts = 4

// script is the place of a script's URL in the view.
type script struct {
	start, end int
	// spans is how many removals came before it.
	spans int
}

// skipFrame returns the end of the line at start if it is a frame that the rules need
// not read, or else 0. Such a frame has a plain function, and a script that is plain or
// has been read before.
func (s *scanner) skipFrame(start int) int {
	function, isV8 := start, strings.HasPrefix(s.text[start:], "at ")
	if isV8 {
		function += len("at ")
		if strings.HasPrefix(s.text[function:], "async ") {
			function += len("async ")
		}
	}
	url := s.plainFunctionEnd(function)
	switch rest := s.text[url:]; {
	case isV8 && strings.HasPrefix(rest, " (<anonymous>)") && (len(rest) == len(" (<anonymous>)") || rest[len(" (<anonymous>)")] == '\n'):
		return url + len(" (<anonymous>)")
	case isV8 && strings.HasPrefix(rest, " ("):
		url += len(" (")
	case !isV8 && strings.HasPrefix(rest, "@"):
		url += len("@")
	case isV8 && strings.HasPrefix(rest, "://"):
		url = function
	default:
		return 0
	}
	for _, seen := range s.scripts {
		if strings.HasPrefix(s.text[url:], s.text[seen.start:seen.end]) {
			if end := s.frameEnd(url + seen.end - seen.start); end > 0 && s.replay(seen, url) {
				return end
			}
		}
	}
	pathEnd := s.plainScriptEnd(url)
	query, urlEnd := pathEnd+len("?"), pathEnd
	if s.at(pathEnd) == '?' {
		urlEnd = max(s.span(query, tokenChar, ".=&"), query+PlaceholderLen(s.text[query:]))
	}
	end := s.frameEnd(urlEnd)
	if pathEnd == 0 || end == 0 {
		return 0
	}
	s.remember(url, urlEnd)
	if urlEnd > query {
		s.remove(query, urlEnd, queryRule)
	}
	return end
}

// plainFunctionEnd is the end of the name at start, as far as it is too short to be or to hold a token or a number.
func (s *scanner) plainFunctionEnd(start int) int {
	end := s.plainRunEnd(start, minToken)
	for end-start < minToken/2 {
		switch b := s.at(end); {
		case b == '.' || b == '$':
			end = s.plainRunEnd(end+1, minToken/2)
		case (b == '/' || b == '<') && s.at(end+1) != '/' || s.follows(end, "</"): // Firefox names a closure e/onClick/<.
			if s.homeRootEnd(end+1) > 0 {
				return end
			}
			end = s.plainRunEnd(end+1, minLinkToken)
		default:
			return end
		}
	}
	return end
}

// plainScriptEnd is the end of a URL at start such as https://shop.example/assets/index-BGjaYtjk.js, or 0.
// Its folders are short or are words.
func (s *scanner) plainScriptEnd(start int) int {
	i := start + len("http")
	if s.at(i) == 's' {
		i++
	}
	if !strings.HasPrefix(s.text[start:], "http") || !strings.HasPrefix(s.text[i:], "://") {
		return 0
	}
	for i = s.plainRunEnd(i+len("://"), minPathToken); s.at(i) == '.'; {
		i = s.plainRunEnd(i+1, minPathToken)
	}
	if s.at(i) == ':' && s.skip(i+1, digit)-i <= len(":65535") {
		i = s.skip(i+1, digit)
	}
	for s.at(i) == '/' {
		end := s.plainRunEnd(i+1, minToken)
		if strings.HasPrefix(s.text[end:], ".js") {
			return end + len(".js")
		}
		folder := s.text[i+1 : end]
		if folder == "" || classesOf(folder)&upper != 0 || len(folder) >= minLinkToken && !isWord(folder) {
			break
		}
		i = end
	}
	return 0
}

// plainRunEnd is the end of the run at start, or start if a rule may find something in it.
func (s *scanner) plainRunEnd(start, limit int) int {
	end, digits := start, 0
	for startsWord := true; end < len(s.text); end++ {
		c := classes[s.text[end]]
		if c&tokenChar == 0 {
			break
		}
		if startsWord && s.mayStartPrivateWord(end) {
			return start
		}
		if startsWord = c&joiner != 0; c&digit != 0 {
			digits++
		}
	}
	if end-start >= limit || digits >= minNumber {
		return start
	}
	return end
}

// mayStartPrivateWord reports whether a provider's key or a known name may start at i.
func (s *scanner) mayStartPrivateWord(i int) bool {
	if s.known != nil && s.known.mayStart(s.text[i], s.at(i+1), s.at(i+2)) {
		return true
	}
	pair := pairIndex(s.text[i], s.at(i+1))
	return prefixStarts.has(pair, s.at(i+2)) && slices.ContainsFunc(prefixes[pair], func(p prefix) bool { return strings.HasPrefix(s.text[i:], p.text) })
}

// frameEnd is the end of the line if nothing but ":line:column" and a bracket stand from i on, or 0.
func (v *view) frameEnd(i int) int {
	for range 2 {
		end := v.skip(i+1, digit)
		if v.at(i) != ':' || end == i+1 || end-i-1 > frame.MaxDigits {
			return 0
		}
		i = end
	}
	if v.at(i) == ')' {
		i++
	}
	if i < len(v.text) && v.text[i] != '\n' {
		return 0
	}
	return i
}

// noteScript remembers the URL at start if it is a frame's script, which the rules are about to read.
func (s *scanner) noteScript(start int) {
	line := s.lineAt(start)
	path, _, _ := strings.Cut(s.text[start:max(line.file.end, start)], "?")
	if line.file.start == start && line.position.end > 0 && scriptExtensions.has(extension(path)) {
		s.remember(start, line.file.end)
	}
}

func (s *scanner) remember(start, end int) {
	s.scripts = slices.Insert(s.scripts[:min(len(s.scripts), maxScripts-1)], 0, script{start, end, len(s.spans)})
}

// replay repeats at start what the rules did to a script that they have read. It
// reports false if they removed more from it than its query.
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
	s.remove(query.start+start-seen.start, query.end+start-seen.start, queryRule)
	return true
}
