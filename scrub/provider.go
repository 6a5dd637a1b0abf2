package scrub

import "strings"

// Prefixes that providers put on their keys so that they can be recognised.
const (
	// certainPrefixes start nothing else, so a few characters after one are enough.
	certainPrefixes = `
		sk_live_ sk_test_ rk_live_ rk_test_ pk_live_ pk_test_ whsec_ sk-proj- sk-ant- sk-or- sk-svcacct- sk-admin-
		ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- gloas- glft- glsoat- glagent-
		xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxp- xoxr- xoxs- xapp- AKIA AIza GOCSPX- ya29. eyJ eyAi ewogI
		shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- sq0idp- dop_v1_ doo_v1_ dor_v1_ pypi-Ag xkeysib- xsmtpsib-
		lin_api_ lin_oauth_ sntrys_ sntryu_ sb_secret_ sb_publishable_ glsa_ PMAK- NRAK- NRII- NRJS- NRAA-
		ATATT ATCTT dckr_pat_ pscale_tkn_ pscale_pw_ pscale_oauth_ rzp_live_ rzp_test_ tskey- figd_ CFPAT-
		hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. pat-na1- pat-eu1- lsv2_ pplx- AGE-SECRET-KEY- APP_USR- FLWSECK
		rubygems_ sgp_ nvapi- pcsk_ bkua_ CCIPAT_ ops_ey pk.ey sk.ey tk.ey v2.local. v2.public. v4.local. v4.public.`
	// likelyPrefixes also start names, so what follows has to look random.
	likelyPrefixes = `
		sk- sk_ pk_ rk_ ak_ SG. npm_ hf_ r8_ gsk_ xai- re_ secret_ ntn_ sbp_ phc_ phx_ phs_ glc_ nfp_ pul- tvly-
		fo1_ fm2_ rnd_ vcp_ pypi- ASIA ABIA ACCA AROA AIDA LTAI AKID dt0c01. 1//0`
	// possiblePrefixes also start ids and hashes, so what follows has to be long as well.
	possiblePrefixes = `key- api- api_ pat_ pat- pat fw_ sl. live_ test_ tok_ dapi EAA AC SK`
)

type confidence int

const (
	certain confidence = iota
	likely
	possible
)

type prefix struct {
	text string
	confidence
}

// prefixes are indexed by pairIndex of their first two bytes.
var prefixes, prefixStarts = func() (table [pairs][]prefix, starts trigrams) {
	for i, list := range []string{certainPrefixes, likelyPrefixes, possiblePrefixes} {
		for text := range strings.FieldsSeq(list) {
			index := pairIndex(text[0], text[1])
			table[index] = append(table[index], prefix{text, confidence(i)})
			starts.add(index, text, 2)
		}
	}
	return table, starts
}()

// providerKey removes the provider key or JWT that starts in a run.
func (s *scanner) providerKey(start, end int, present class) {
	last := start
	if present&joiner != 0 || s.glued {
		last = max(end-2, start)
	}
	for i := start; i <= last; i = s.nextKeyStart(i) {
		pair := pairIndex(s.text[i], s.at(i+1))
		if !prefixStarts.has(pair, s.at(i+2)) {
			continue
		}
		for _, p := range prefixes[pair] {
			if strings.HasPrefix(s.text[i:], p.text) && (p.confidence == certain || i == start || p.text == "secret_") && s.prefixedKey(start, i, p) {
				return
			}
		}
	}
}

// nextKeyStart is the next place after i in its run where a key may start: after a
// joiner, or anywhere if a dropped character may have joined two words.
func (s *scanner) nextKeyStart(i int) int {
	if s.glued {
		return i + 1
	}
	return s.skip(i, alnum) + 1
}

// prefixedKey removes the key whose prefix is at i, in the run that begins at start.
func (s *scanner) prefixedKey(start, i int, p prefix) bool {
	bodyStart := i + len(p.text)
	body := s.text[bodyStart:s.span(bodyStart, tokenChar, "")]
	isCut := s.isCutAt(bodyStart+len(body)) && bodyStart+len(body) < len(s.text)
	if p.confidence == certain || p.confidence == likely && isCut && classesOf(body)&(upper|digit) != 0 && !only(p.text, upper) {
		isHash := len(p.text)+len(body) <= 8 && s.inFileName(i, bodyStart+len(body))
		if isHash || len(body) < 3 && (!isCut || body == "") || len(body) > 5 && only(body, lower|joiner) && strings.Contains(body, "_") && isWordy(body) {
			return false
		}
	} else if !s.isKeyBody(p, body) || s.inFileName(i, bodyStart+len(body)) || s.inFunction(i, bodyStart) && p.text != "sk_" {
		return false
	}
	end := s.skip(bodyStart, tokenChar)
	for oneOf(s.at(end), ".+/=~") {
		next := s.skip(end+1, tokenChar)
		piece := s.text[end+1 : next]
		isJWT := p.text[0] == 'e' && s.at(end) == '.' && (piece != "" || s.at(next) == '.' && s.is(next+1, tokenChar))
		if isJWT && (len(piece) > 4 || !only(piece, lower)) || s.at(end) == '=' && piece == "" ||
			classesOf(piece)&(upper|digit) != 0 && len(piece) > 3 && !isWordy(piece) && !s.inFileName(end+1, next) {
			end = next
			continue
		}
		break
	}
	if p.text != "secret_" {
		start = i
	}
	s.tokensFrom = s.remove(start, end, providerKeyRule)
	return true
}

// isKeyBody reports whether what follows an uncertain prefix is random enough to be a key.
func (s *scanner) isKeyBody(p prefix, body string) bool {
	present := classesOf(body)
	switch {
	case len(body) < 6 || present&letter == 0 || uuidIndex(body) >= 0 || len(p.text)+len(body) == uuidLen && isUUID(p.text+body):
		return false
	case p.confidence == possible && (s.field.keepsLongTokens() || len(body) < 14 || present&digit == 0):
		return false
	case only(p.text, upper) && len(body) == 16 && only(body, upper|digit): // An AWS key id.
		return true
	}
	return (present&digit != 0 || present.isMixedCase() || len(body) >= 16) && !isName(body)
}
