package scrub

import "strings"

const (
	minToken = 32
	// minTokenPiece is the shortest run that may be a piece of a longer token.
	minTokenPiece = 8
	uuidLen       = 36
	// tokenMarks may stand between the pieces of one token.
	tokenMarks = "/+.~:"
)

// longToken removes the long token or UUID that the run from start to end is, or is a piece of.
func (s *scanner) longToken(start, end int, present class) {
	if start < s.tokensFrom {
		return
	}
	if end-start < minToken && (s.follows(end, ".js") || !oneOf(s.at(end), tokenMarks+"=") && !oneOf(s.at(start-1), tokenMarks)) {
		return
	}
	run := s.text[start:end]
	if id := uuidIndex(run); id >= 0 {
		if rest := run[:id] + run[id+uuidLen:]; len(rest) < minTokenPiece || isWordy(rest) {
			start, end = start+id, start+id+uuidLen
		}
		if s.field == idTag && end-start == uuidLen || s.inHost(start, end) || s.inFileName(start, end) {
			s.numbersFrom = max(s.numbersFrom, end)
			return
		}
		s.remove(start, end, uuidRule)
		return
	}
	isBareUUID := s.field == idTag && len(run) == uuidLen-len("----") && only(run, hexDigit)
	if present&letter == 0 || isBareUUID || isWordy(run) || s.inFileName(start, end) {
		return
	}
	from, to := start, end
	if present.isMixedCase() {
		from, to = s.widen(start, end)
	}
	s.tokensFrom = to
	token := s.text[from:to]
	if padded := s.span(to, 0, "="); padded-to <= 2 && !s.is(padded, alnum) {
		to = padded
	}
	if to-from < minToken || !isRandom(token) || s.inHost(start, end) || s.inFunction(start, end) && isSymbolName(token) {
		return
	}
	s.remove(from, to, longTokenRule)
}

// isRandom reports a mix of letters and digits, or letters whose case keeps changing.
func isRandom(token string) bool {
	if classesOf(token)&digit != 0 {
		return !isWordy(token)
	}
	rises := 0
	for i := 1; i < len(token); i++ {
		if classes[token[i-1]]&lower != 0 && classes[token[i]]&upper != 0 {
			rises++
		}
	}
	return 6*rises >= len(token) && !isWordy(token)
}

// isSymbolName tells a function name that a compiler made from a token dressed as a function.
func isSymbolName(name string) bool {
	first, _, joined := strings.Cut(name, "_")
	if joined && !strings.Contains(name, "-") && (first == "" || len(first) > 2 && isWordy(first) && classesOf(first)&digit == 0) {
		return true
	}
	half := name[:len(name)/2]
	return isWordy(half) && (classesOf(half).isMixedCase() || classesOf(half)&joiner != 0)
}

// widen takes in the neighbouring pieces of base64 or of a dotted token, but not the words of a path.
func (s *scanner) widen(start, end int) (from, to int) {
	path := s.pathBefore(start)
	inPath := s.field == Route || strings.Contains(path, "://") ||
		len(path) > 1 && path[0] == '/' && classesOf(path)&(upper|digit) != upper|digit
	for from = start; from > s.tokensFrom; {
		gap := s.spanBack(from, 0, tokenMarks)
		piece := s.skipBack(gap, tokenChar)
		if gap == from || !s.joins(s.text[gap:from], piece, gap, inPath) {
			break
		}
		from = piece
	}
	for to = end; ; {
		gap := s.span(to, 0, tokenMarks)
		piece := s.skip(gap, tokenChar)
		if gap == to || !s.joins(s.text[to:gap], gap, piece, inPath) {
			return from, to
		}
		to = piece
	}
}

// joins reports whether the piece from start to end, beyond a gap, belongs to the same token.
func (s *scanner) joins(gap string, start, end int, inPath bool) bool {
	piece := s.text[start:end]
	switch {
	case strings.Contains(gap, ":"):
		return gap == ":" && len(piece) >= minTokenPiece && classesOf(piece).isMixedCase() && !isWordy(piece)
	case strings.ContainsAny(gap, ".~"):
		present := classesOf(piece)
		return len(gap) == 1 && (len(piece) >= 6 && present&letter != 0 || present.isMixedCase()) && !isWordy(piece)
	case piece == "":
		return s.at(end) == '=' || !inPath && s.at(start-1) != ':'
	case s.at(end) == '.' && s.inFileName(start, end):
		return false
	case strings.Contains(gap, "+"):
		return true
	case inPath && s.percentDepth(start-1)+s.percentDepth(end) == 0:
		return len(piece) > 3 && classesOf(piece)&letter != 0 && !isWordy(piece)
	}
	return len(piece) < 5 || !isWordy(piece) || classesOf(piece[1:])&(upper|digit) != 0
}

// cutUUID removes a run that is the first three or more groups of a UUID.
func (s *scanner) cutUUID(start, end int) {
	const zero = "00000000-0000-0000-0000-000000000000"
	var whole [uuidLen]byte
	copy(whole[:], zero)
	copy(whole[:], s.text[start:end])
	if s.field != idTag && uuidIndex(string(whole[:])) == 0 && classesOf(s.text[start:end])&letter != 0 && !s.inFileName(start, end) && !s.inHost(start, end) {
		s.remove(start, end, uuidRule)
	}
}

// uuidIndex is the place of the first UUID in run, or -1.
func uuidIndex(run string) int {
	for i := 0; i+uuidLen <= len(run); i++ {
		if id := run[i:]; id[8] == '-' && id[13] == '-' && id[18] == '-' && id[23] == '-' && only(id[:8], hexDigit) &&
			only(id[9:13], hexDigit) && only(id[14:18], hexDigit) && only(id[19:23], hexDigit) && only(id[24:uuidLen], hexDigit) {
			return i
		}
	}
	return -1
}
