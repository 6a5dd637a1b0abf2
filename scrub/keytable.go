package scrub

import (
	"cmp"
	"slices"
	"strings"
)

type keyName struct {
	text      string
	kind      keyKind
	wholeWord bool
}

// keyTable holds names by pairIndex of their last two bytes, longest first.
type keyTable struct {
	names [pairs][]keyName
	ends  trigrams
}

func newKeyTable(builtIn map[keyKind]string, custom []string) *keyTable {
	table := new(keyTable)
	for kind, list := range builtIn {
		for name := range strings.SplitSeq(list, ",") {
			text, wholeWord := strings.CutPrefix(strings.TrimSpace(name), "^")
			table.add(keyName{folded(text), kind, wholeWord})
		}
	}
	for _, name := range custom {
		table.add(keyName{spacedName(folded(name)), customKey, true})
	}
	for _, names := range table.names {
		slices.SortFunc(names, func(a, b keyName) int {
			return cmp.Or(len(b.text)-len(a.text), int(b.kind)-int(a.kind))
		})
	}
	return table
}

func (t *keyTable) add(name keyName) {
	if name.text == "" {
		return
	}
	last := name.text[len(name.text)-1]
	for before := range byte(32) {
		// Any byte may stand before a last word of one character.
		if n := len(name.text); n == 1 || name.text[n-2] == ' ' || name.text[n-2]&31 == before {
			pair, third := pairIndex(before, last), n-3
			if n > 1 && name.text[n-2] == ' ' {
				third = -1
			}
			t.names[pair] = append(t.names[pair], name)
			t.ends.add(pair, name.text, third)
		}
	}
}

// spacedName turns memberNo and MEMBER_NO into "member no".
func spacedName(name string) string {
	var spaced []byte
	for i := range len(name) {
		if classes[name[i]]&wordChar == 0 || i > 0 && classes[name[i]]&upper != 0 && classes[name[i-1]]&lower != 0 {
			spaced = append(spaced, ' ')
		}
		if classes[name[i]]&wordChar != 0 {
			spaced = append(spaced, toLower(name[i]))
		}
	}
	return strings.Join(strings.Fields(string(spaced)), " ")
}

// key is a secret name in the view.
type key struct {
	start, end int
	kind       keyKind
	plural     bool
}

// keyBefore finds the secret name that ends at end, with any plural, number and qualifiers.
func (s *scanner) keyBefore(end int) key { return s.keyIn(s.keys, end) }

// keyIn is keyBefore for the names of any table.
func (s *scanner) keyIn(t *keyTable, end int) key {
	if last := s.at(end - 1); !t.ends.has(pairIndex(s.at(end-2), last), s.at(end-3)) && last|0x20 != 's' && classes[last]&(digit|joiner) == 0 {
		return key{}
	}
	k := s.qualifiedBefore(t, end, 2)
	k.end = end
	return k
}

// qualifiedBefore is keyBefore for a name with so many qualifiers at most.
func (s *scanner) qualifiedBefore(t *keyTable, end, qualifiers int) key {
	if k := s.nameBefore(t, end, qualifiers); k.kind != notKey {
		return k
	}
	if s.at(end-1)|0x20 == 's' {
		k := s.nameBefore(t, end-1, qualifiers)
		k.plural = true
		return k
	}
	i := s.spanBack(end, digit|joiner, "")
	if i == end || end-i > len("_2025") {
		return key{}
	}
	if s.at(i-1)|0x20 == 'v' && !s.is(i-2, letter) {
		i = s.spanBack(i-1, joiner, "")
	}
	return s.nameBefore(t, i, qualifiers)
}

// nameBefore finds the longest name of the table that ends at end, and is a key or qualifies one.
func (s *scanner) nameBefore(t *keyTable, end, qualifiers int) key {
	pair := pairIndex(s.at(end-2), s.at(end-1))
	if !t.ends.has(pair, s.at(end-3)) {
		return key{}
	}
	names := t.names[pair]
	for n := range names {
		start := s.nameStart(&names[n], end)
		switch {
		case start < 0:
		case names[n].kind != qualifier:
			return key{start: start, kind: names[n].kind}
		case qualifiers > 0:
			if oneOf(s.at(start-1), "_-. ") {
				start--
			}
			if k := s.qualifiedBefore(t, start, qualifiers-1); k.kind != notKey {
				return k
			}
		}
	}
	return key{}
}

// nameStart is the start of name if that ends at end, or -1.
func (s *scanner) nameStart(name *keyName, end int) int {
	start := end
	for i := len(name.text) - 1; i >= 0; i-- {
		if b := s.at(start - 1); toLower(b) == name.text[i] || name.text[i] == ' ' && oneOf(b, "_-.+") {
			start--
		} else if name.text[i] != ' ' {
			return -1
		}
	}
	if name.wholeWord && name.kind.isPersonal() {
		if s.is(start-1, letter|foreign) && !s.isHump(start) {
			return -1
		}
		return start
	}
	if !name.wholeWord || s.glued || !s.is(start-1, letter) || s.is(start, foreign) || s.isHump(start) {
		return start
	}
	return -1
}

// isHump reports whether a word of a camel-case name starts at i.
func (v *view) isHump(i int) bool {
	return v.is(i, upper) && (v.is(i-1, lower|digit) || v.is(i+1, lower))
}

// keyWithin finds a secret name inside the name that ends at end, as in DB_PASSWORD_EU.
// Such a key may hold a fact about the secret instead, so it is a weak one.
func (s *scanner) keyWithin(end int) key {
	for i, parts := end-1, 0; parts < 3 && end-i < 32 && s.is(i-1, tokenChar); i-- {
		if !s.is(i, joiner) && !s.isHump(i) || s.is(i-1, joiner) {
			continue
		}
		if parts++; parts == 1 && factNames.has(s.text[s.skip(i, joiner):end]) {
			break
		}
		if k := s.nameBefore(s.keys, i, 0); k.kind == passwordKey || k.kind == tokenKey {
			return key{start: k.start, end: end, kind: innerKey}
		}
	}
	return key{}
}
