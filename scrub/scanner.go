package scrub

import (
	"strings"
	"sync"
)

// scanner makes one pass over a view. Rules are its methods: each is offered the
// places where its kind of thing can start, and calls remove for what it finds.
type scanner struct {
	view
	*Scrubber
	// source is the text that the view shows.
	source string
	field  Field
	known  *Known // or nil
	spans  []span

	// numbersFrom, tokensFrom and knownFrom are how far those rules have already read.
	numbersFrom, tokensFrom, knownFrom int
	// line is the last line that a rule asked about.
	line frameLine
	// scripts are the last few script URLs, the newest first.
	scripts []script
	// readAll turns the shortcuts for frames off, for the test that they change no result.
	readAll bool
	// inDiff reports that the text has announced lines that start with + or -.
	inDiff bool
	// isFilePath reports that a route came from a file: URL.
	isFilePath bool
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(scrubber *Scrubber, field Field, known *Known) *scanner {
	s := scanners.Get().(*scanner)
	s.Scrubber, s.field, s.known = scrubber, field, known
	return s
}

func (s *scanner) release() {
	s.text, s.source, s.known = "", "", nil
	if cap(s.bytes) <= 4*minReadLimit {
		scanners.Put(s)
	}
}

// reset forgets the last text.
func (s *scanner) reset() {
	s.spans, s.numbersFrom, s.tokensFrom, s.knownFrom = s.spans[:0], 0, 0, 0
	s.line.end, s.scripts, s.glued, s.inDiff = -1, s.scripts[:0], false, false
}

// scrubWhole scrubs a complete text.
func (s *scanner) scrubWhole(text string) string {
	s.spans = s.spans[:0]
	if text == "" {
		return ""
	}
	return s.scrub(text, false)
}

// scrub returns text with everything that the rules find replaced. If the text is only the
// start of a longer one, the result leaves out its end, where a secret may be too incomplete to recognise.
func (s *scanner) scrub(text string, partial bool) string {
	s.reset()
	present, keepLines := classesOf(text), s.field.isMultiline()
	if present&(control|foreign) != 0 || !keepLines && present&space != 0 {
		text, s.glued = dropControls(text, keepLines)
	}
	if s.field == Route {
		var ended bool
		text, ended = s.routePath(text)
		partial = partial && !ended
	}
	s.source = text
	s.load(text, present)
	s.scan()
	if s.patterns != nil {
		s.ownPatterns()
	}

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
	i := 0
	if s.field == Stack {
		i = s.lineStart(s.skip(0, blank))
	}
	for i < len(text) {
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
			i = s.scanWord(start, i, present)
		case c&foreign != 0:
			end := s.skip(i, foreign)
			if s.known != nil {
				s.knownValues(i, end, foreign)
			}
			if s.field.isText() && s.isCapital(i) {
				s.fullName(i)
			}
			if end < len(text) {
				end = s.namedValue(i, end, foreign)
			}
			i = end
		case c&mark != 0:
			i = max(s.scanPunctuation(i), i+1)
		case c&newline != 0:
			i = s.lineStart(s.skip(i+1, blank))
		default:
			i++
		}
	}
}

// lineStart offers the first mark of a line to the rules, and returns where the scan goes on.
func (s *scanner) lineStart(i int) int {
	if s.field.isMultiline() && !s.glued && !s.readAll {
		if end := s.skipFrame(i); end > 0 {
			return end
		}
	}
	if strings.HasPrefix(s.text[i:], "at ") {
		return i + len("at ")
	}
	if s.inDiff {
		return s.diffLine(i)
	}
	return i
}

// scanWord offers a run of letters, digits, - and _ to the rules, and returns where the scan goes on.
// Most runs are plain words, so each rule has a cheap test here that spares the call.
func (s *scanner) scanWord(start, end int, present class) int {
	before, after := s.at(start-1), s.at(end)
	isShortWord := end-start < minTokenPiece || before == ' ' && end-start < minToken
	isAlone := before != '.' && after != '.' && after != ':' && !s.glued
	if present&(upper|digit|joiner) != 0 || !isShortWord || !isAlone {
		if next := s.scanShapes(start, end, present); next > end {
			return next
		}
	}
	if s.known != nil {
		s.knownValues(start, end, present)
	}
	if classes[after]&valueMark != 0 || after == '/' && s.field == Route {
		if next := s.namedValue(start, end, present); next > end {
			return next
		}
	}
	if bucket := wordings[s.wordBucket(start, end)]; bucket != nil {
		if s.is(start-2, quote) || oneOf(s.at(start-2), ".)") {
			s.dataBefore(start, bucket.dataBefore)
		}
		return max(s.quotedData(start, end, bucket.dataAfter), end)
	}
	return end
}

// scanShapes offers a run to the rules that know a thing by its shape, and returns where the scan goes on, or 0.
func (s *scanner) scanShapes(start, end int, present class) int {
	before, after := s.at(start-1), s.at(end)
	next := 0
	switch {
	case after == ':' && strings.HasPrefix(s.text[end:], "://"):
		s.noteScript(start)
	case after == ' ' && present&joiner != 0:
		s.curlUser(start, end)
		next = s.pem(start, end)
	case before == '.' && (after == '/' || after == '\\'):
		next = s.packageFolderEnd(start, end)
	}
	if next > end {
		return next
	}
	if start >= s.tokensFrom {
		if present&joiner != 0 || s.glued || prefixStarts.has(pairIndex(s.text[start], s.at(start+1)), s.at(start+2)) {
			s.providerKey(start, end, present)
		}
		if end-start >= minTokenPiece {
			s.tokens(start, end, present)
		}
	}
	if s.field.isText() {
		if after == ':' && s.is(end-1, hexDigit) {
			s.ipv6(max(s.skipBack(end, alnum), start))
		}
		if present&digit != 0 {
			if end-start >= len("DE89") && s.is(start, letter) {
				s.iban(start)
			}
			s.numbers(start, end)
		} else if classes[s.text[start]]&upper != 0 && (after == ' ' || after == '\'' || classes[after]&foreign != 0) {
			s.fullName(start)
		}
	}
	return 0
}

// tokens offers a long run to the rules for tokens.
func (s *scanner) tokens(start, end int, present class) {
	switch {
	case s.field.keepsLongTokens():
		return
	case end-start >= minToken || present.isMixedCase():
		s.longToken(start, end, present)
	case end-start >= uuidLen/2 && s.text[start+8] == '-':
		s.cutUUID(start, end)
	}
	if s.field.isText() && oneOf(s.at(start-1), "/#") {
		s.linkToken(start, end, present)
	}
}

// scanPunctuation offers a punctuation mark to the rules, and returns where the scan goes on, or 0.
func (s *scanner) scanPunctuation(i int) int {
	switch s.text[i] {
	case '@':
		s.email(i)
	case '?':
		return s.query(i)
	case '#':
		return s.fragment(i)
	case '=':
		if s.at(i+1) == '(' || s.at(i+2) == '(' {
			return s.columnValue(i)
		}
	case '~':
		s.tildeHome(i)
	case ':':
		if s.at(i+1) == ':' && s.field.isText() && !s.is(i-1, alnum) {
			s.ipv6(i)
		}
		return s.dataURL(i)
	default:
		if s.at(i+1) == '/' {
			return s.userinfo(i + 2)
		}
		s.homeDirectory(i)
		if s.text[i] == '/' {
			s.pathSegment(i)
		}
	}
	return 0
}
