package scrub

import (
	"strings"
	"sync"
)

// scanner makes one pass over a view. Rules are its methods: each is offered the
// places where its kind of thing can start, and calls remove for what it finds.
type scanner struct {
	view
	field Field
	keys  *keyTable
	known *Known // or nil
	spans []span

	// numbersFrom, tokensFrom and knownFrom are how far those rules have already read.
	numbersFrom, tokensFrom, knownFrom int
	// version is the last version that was kept.
	version span
	// line is the last line that a rule asked about.
	line frameLine
	// scripts are the last few script URLs.
	scripts [4]script
	// inDiff reports that the text has announced lines that start with + or -.
	inDiff bool
	// isFilePath reports that a route came from a file: URL.
	isFilePath bool
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(field Field, keys *keyTable, known *Known) *scanner {
	s := scanners.Get().(*scanner)
	s.field, s.keys, s.known = field, keys, known
	return s
}

func (s *scanner) release() {
	s.text, s.known = "", nil
	if cap(s.bytes) <= 4*minReadLimit {
		scanners.Put(s)
	}
}

// reset forgets the last text.
func (s *scanner) reset() {
	s.spans, s.numbersFrom, s.tokensFrom, s.knownFrom = s.spans[:0], 0, 0, 0
	s.version, s.line, s.scripts, s.glued, s.inDiff = span{}, frameLine{end: -1}, [4]script{}, false, false
}

// scrubWhole is scrub for a text that is not partial.
func (s *scanner) scrubWhole(text string) string {
	s.spans = s.spans[:0]
	if text == "" {
		return ""
	}
	return s.scrub(text, false)
}

// scrub returns text with all that the rules find replaced. Of a partial text it
// leaves out the end, where a secret may be too incomplete to recognise.
func (s *scanner) scrub(text string, partial bool) string {
	s.reset()
	present, keepLines := classesOf(text), s.field <= Stack
	if present&(control|foreign) != 0 || !keepLines && present&space != 0 {
		text, s.glued = dropControls(text, keepLines)
	}
	if s.field == Route {
		var ended bool
		text, ended = s.routePath(text)
		partial = partial && !ended
	}
	s.load(text, present)
	s.scan()

	end := len(s.text)
	if partial {
		end = max(end-lookAround, 0)
		for end > 0 && s.is(end, foreign) && s.text[end]&0xC0 == 0x80 {
			end--
		}
		for len(s.spans) > 0 && s.spans[len(s.spans)-1].start >= end {
			s.spans = s.spans[:len(s.spans)-1]
		}
		text = text[:s.offset(end)]
	}
	return s.replace(text)
}

func (s *scanner) scan() {
	text := s.text
	for i := 0; i < len(text); {
		c := classes[text[i]]
		switch {
		case c&tokenChar != 0:
			start, present := i, c
			for i++; i < len(text); i++ {
				if c = classes[text[i]]; c&tokenChar == 0 {
					break
				}
				present |= c
			}
			i = s.run(start, i, present)
		case c&foreign != 0:
			end := s.skip(i, foreign)
			if s.known != nil {
				s.knownValues(i, end, foreign)
			}
			i = s.namedValue(end)
		case c&mark != 0:
			i = max(s.mark(i), i+1)
		case c&newline != 0:
			if i = s.skip(i+1, blank); strings.HasPrefix(text[i:], "at ") {
				i += len("at ")
			} else if s.inDiff {
				i = s.diffLine(i)
			}
		default:
			i++
		}
	}
}

// run offers a run of letters, digits, - and _ to the rules, and returns where the scan goes on.
func (s *scanner) run(start, end int, present class) int {
	if strings.HasPrefix(s.text[end:], "://") {
		if next := s.repeatedScript(start); next > 0 {
			return next
		}
	}
	if present&joiner != 0 && s.at(end) == ' ' {
		s.curlUser(start, end)
		if next := s.pem(start, end); next > end {
			return next
		}
	}
	before := s.at(start - 1)
	if before == '.' {
		if next := s.packageFolderEnd(start, end); next > 0 {
			return next
		}
	}
	if start >= s.tokensFrom {
		s.providerKey(start, end, present)
		if s.field <= Label && (end-start >= minToken || present.isMixedCase() && end-start >= minTokenPiece) {
			s.longToken(start, end, present)
		} else if s.field <= Label && end-start >= uuidLen/2 && s.text[start+8] == '-' {
			s.cutUUID(start, end)
		}
	}
	if s.field <= Route {
		if end-start >= minLinkToken && (before == '/' || before == '#') {
			s.linkToken(start, end)
		}
		if s.at(end) == ':' {
			s.ipv6(max(s.skipBack(end, alnum), start))
		}
		if present&digit != 0 {
			s.numbers(start, end)
		}
	}
	if s.known != nil {
		s.knownValues(start, end, present)
	}
	next := s.namedValue(end)
	if candidates := wordings[s.wordBucket(start, end)]; candidates != nil && next == end {
		next = max(next, s.quotedData(start, *candidates))
	}
	return next
}

// mark offers a punctuation mark to the rules, and returns where the scan goes on, or 0.
func (s *scanner) mark(i int) int {
	switch s.text[i] {
	case '@':
		s.email(i)
	case '?':
		return s.query(i)
	case '#':
		return s.fragment(i)
	case '~':
		s.tildeHome(i)
	case ':':
		if s.at(i+1) == ':' && s.field <= Route && !s.is(i-1, alnum) {
			s.ipv6(i)
		}
		return s.dataURL(i)
	default:
		if s.at(i+1) == '/' {
			return s.userinfo(i + 2)
		}
		s.homeDirectory(i)
	}
	return 0
}
