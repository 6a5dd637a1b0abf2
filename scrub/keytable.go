package scrub

import (
	"strings"
	"unicode/utf8"
)

type keyName struct {
	text      string
	kind      *keyKind // nil for a qualifier
	wholeWord bool
}

// keyTable is a trie of names, spelled backwards and without their separators. It tells
// bytes apart by their low five bits alone, so it ignores case, and a name that it leads
// to still has to be compared with the text.
type keyTable struct {
	// children holds, for each node, the node that each byte leads to, or 0. Node 0 is the root.
	children [][32]uint32
	// names holds, for each node, the names that are complete there. Keys come before qualifiers.
	names [][]keyName
	// endings holds the last three letters of each name and of its plural.
	endings trigrams
	// lastPairs holds the names' last words that have two letters, such as the "id" of "session id".
	lastPairs [pairs]bool
}

// hasNames marks a child at which names are complete.
const hasNames = 1 << 31

func newKeyTable(kinds []*keyKind, qualifiers string) *keyTable {
	table := &keyTable{children: make([][32]uint32, 1), names: make([][]keyName, 1)}
	for _, kind := range kinds {
		table.addAll(kind.names, kind)
	}
	table.addAll(qualifiers, nil)
	return table
}

// newOwnKeyTable returns the table of Options.Keys, or nil if there are none.
func newOwnKeyTable(names []string) *keyTable {
	if len(names) == 0 {
		return nil
	}
	kind := *ownKey
	for _, name := range names {
		kind.names += "^" + spacedName(folded(name)) + ","
	}
	return newKeyTable([]*keyKind{&kind}, secretQualifiers)
}

func (t *keyTable) addAll(list string, kind *keyKind) {
	for name := range strings.SplitSeq(list, ",") {
		text, wholeWord := strings.CutPrefix(strings.TrimSpace(name), "^")
		t.add(keyName{folded(text), kind, wholeWord})
	}
}

func (t *keyTable) add(name keyName) {
	letters := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && classes[r]&separator != 0 {
			return -1
		}
		return r
	}, name.text)
	node := uint32(0)
	for i := len(letters) - 1; i >= 0; i-- {
		parent, b := node, letters[i]&31
		if t.children[parent][b] == 0 {
			t.children[parent][b] = uint32(len(t.children))
			t.children, t.names = append(t.children, [32]uint32{}), append(t.names, nil)
		}
		if node = t.children[parent][b] &^ hasNames; i == 0 {
			t.children[parent][b] |= hasNames
			t.names[node] = append(t.names[node], name)
		}
	}
	if letters != "" && classesOf(letters[max(len(letters)-3, 0):])&foreign == 0 {
		last := name.text[strings.LastIndexByte(name.text, ' ')+1:]
		if len(last) == 2 {
			t.lastPairs[pairIndex(last[0], last[1])] = true
		}
		if len(letters) != 2 {
			t.addEnding(letters)
		}
		if len(letters) != 2 || name.kind != nil {
			t.addEnding(letters + "s")
		}
	}
}

func (t *keyTable) addEnding(word string) {
	if len(word) == 1 { // Any letter may stand before it, in a key such as searchQ.
		for before := range byte(32) {
			t.endings.add(pairIndex(before, word[0]), word, -1)
		}
		return
	}
	t.endings.add(pairIndex(word[len(word)-2], word[len(word)-1]), word, len(word)-3)
}

// mayEnd reports whether a name may end as a word does. It dismisses most words at once.
func (t *keyTable) mayEnd(word string) bool {
	n := len(word)
	switch {
	case n == 1 || classes[word[n-1]]&digit != 0:
		return n == 1 || !only(word, digit)
	case n == 2:
		return t.lastPairs[pairIndex(word[0], word[1])] || classes[word[0]]&letter == 0 || classes[word[1]]&letter == 0
	case (classes[word[n-1]]|classes[word[n-2]]|classes[word[n-3]])&(digit|joiner|foreign) != 0:
		return true
	case classes[word[n-2]]&upper != 0 && t.lastPairs[pairIndex(word[n-2], word[n-1])]:
		return true // A name of two letters counts only as a word of its own, as in phoneNo.
	}
	return t.endings.has(pairIndex(word[n-2], word[n-1]), word[n-3])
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

// key is the name of a key in the view. Its kind is nil if there is none.
type key struct {
	*keyKind
	start, end int
	plural     bool
}

// keyIn finds the name of a table that ends at end, with any plural, number and qualifiers. The table may be nil.
func (s *scanner) keyIn(t *keyTable, end int) key {
	if t == nil {
		return key{}
	}
	k := s.qualifiedBefore(t, end, 2)
	k.end = end
	return k
}

// qualifiedBefore finds the key that ends at end and has at most the given number of qualifiers.
func (s *scanner) qualifiedBefore(t *keyTable, end, qualifiers int) key {
	if k := s.nameBefore(t, end, qualifiers); k.keyKind != nil {
		return k
	}
	if s.at(end-1)|0x20 == 's' {
		k := s.nameBefore(t, end-1, qualifiers)
		k.plural = true
		return k
	}
	if !s.is(end-1, digit|joiner) {
		return key{}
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
func (s *scanner) nameBefore(t *keyTable, end, qualifiers int) (longest key) {
	text, node := s.text[:min(max(end, 0), len(s.text))], uint32(0)
	for i := len(text) - 1; i >= 0; i-- {
		b := text[i]
		if classes[b]&separator != 0 && i > 0 {
			i--
			b = text[i]
		}
		child := t.children[node][b&31]
		if child == 0 {
			break
		}
		if node = child &^ hasNames; child != node {
			if k := s.keyAmong(t, t.names[node], end, qualifiers); k.keyKind != nil {
				longest = k
			}
		}
	}
	return longest
}

// keyAmong returns the key that one of the names is, or qualifies, if it ends at end.
func (s *scanner) keyAmong(t *keyTable, names []keyName, end, qualifiers int) key {
	for n := range names {
		start := s.nameStart(&names[n], end)
		switch {
		case start < 0:
		case names[n].kind != nil:
			return key{start: start, keyKind: names[n].kind}
		case qualifiers > 0:
			if oneOf(s.at(start-1), "_-. ") {
				start--
			}
			if k := s.qualifiedBefore(t, start, qualifiers-1); k.keyKind != nil {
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
		if b := s.at(start - 1); toLower(b) == name.text[i] || name.text[i] == ' ' && classes[b]&separator != 0 {
			start--
		} else if name.text[i] != ' ' {
			return -1
		}
	}
	if name.wholeWord && name.kind != nil && name.kind.isPersonal() {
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

// keyWithin finds an own or secret name inside the name that ends at end, as in DB_PASSWORD_EU.
// A built-in one may hold a fact about the secret instead, so it is ambiguous.
func (s *scanner) keyWithin(end int) key {
	for i, parts := end-1, 0; parts < 3 && end-i < 32 && s.is(i-1, tokenChar); i-- {
		if !s.is(i, joiner) && !s.isHump(i) || s.is(i-1, joiner) {
			continue
		}
		if parts++; parts == 1 && factNames.has(s.text[s.skip(i, joiner):end]) {
			break
		}
		if k := s.keyIn(s.ownKeys, i); k.keyKind != nil {
			return key{start: k.start, end: end, keyKind: k.keyKind}
		}
		if k := s.nameBefore(secretKeys, i, 0); k.keyKind != nil && !k.isAmbiguous() && k.extent == oneWord && !s.isOtherToken(k) {
			return key{start: k.start, end: end, keyKind: innerKey}
		}
	}
	return key{}
}
