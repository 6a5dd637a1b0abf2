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
type keyTable [pairs][]keyName

func newKeyTable(custom []string) *keyTable {
	table := new(keyTable)
	for kind, list := range keyNames {
		for name := range strings.SplitSeq(list, ",") {
			text, wholeWord := strings.CutPrefix(strings.TrimSpace(name), "^")
			table.add(keyName{folded(text), kind, wholeWord})
		}
	}
	for _, name := range custom {
		table.add(keyName{spacedName(folded(name)), customKey, true})
	}
	for _, names := range table {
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
			t[pairIndex(before, last)] = append(t[pairIndex(before, last)], name)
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
func (s *scanner) keyBefore(end int) key {
	for i, qualifiers := end, 0; qualifiers <= 2; qualifiers++ {
		start, kind := s.nameBefore(i)
		plural := false
		if kind == notKey {
			if numbered := s.skipBack(i, digit|joiner); numbered < i && i-numbered <= 3 {
				if i = numbered; s.at(i-1)|0x20 == 'v' && !s.is(i-2, letter) {
					i = s.skipBack(i-1, joiner)
				}
				start, kind = s.nameBefore(i)
			} else if plural = s.at(i-1)|0x20 == 's'; plural {
				start, kind = s.nameBefore(i - 1)
			}
		}
		if kind != qualifier {
			return key{start, end, kind, plural}
		}
		if i = start; oneOf(s.at(i-1), "_-. ") {
			i--
		}
	}
	return key{}
}

// nameBefore finds the longest name of the table that ends at end.
func (s *scanner) nameBefore(end int) (start int, kind keyKind) {
	if end < 1 {
		return 0, notKey
	}
	names := s.keys[pairIndex(s.at(end-2), s.text[end-1])]
next:
	for n := range names {
		name := &names[n]
		start = end
		for i := len(name.text) - 1; i >= 0; i-- {
			if b := s.at(start - 1); toLower(b) == name.text[i] || name.text[i] == ' ' && oneOf(b, "_-.+") {
				start--
			} else if name.text[i] != ' ' {
				continue next
			}
		}
		if !name.wholeWord || s.glued || !s.is(start-1, letter) || s.is(start, upper) && s.is(start-1, lower) ||
			s.is(start, upper) && s.is(start+1, lower) || s.is(start, foreign) {
			return start, name.kind
		}
	}
	return 0, notKey
}
