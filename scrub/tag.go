package scrub

// CleanTag cleans the value of a key, such as a tag. If the key names a secret or
// personal data, the whole value becomes a placeholder. Any other value is cleaned as
// a Message is. Pass the key as it was sent, and clean it separately as a Label.
func (s *Scrubber) CleanTag(key, value string, maxChars int, known *Known) string {
	if only(key, lower) && !s.keys.mayEnd(key) && !personalKeys.mayEnd(key) {
		return s.CleanKnown(Message, value, maxChars, known)
	}
	scan := newScanner(Message, s.keys, nil)
	defer scan.release()
	kind, found := scan.tagKind(key, value)
	if !found {
		// What is left of a changed value is judged too, so that cleaning it again changes nothing.
		cleaned := s.CleanKnown(Message, value, maxChars, known)
		if cleaned == value {
			return value
		}
		if kind, found = scan.tagKind(key, cleaned); !found {
			return cleaned
		}
	}
	if s.onRemove != nil {
		s.onRemove(kind)
	}
	return cut(placeholders[kind], maxChars)
}

// tagKind returns the kind of thing that a key says its value is, if the value has to go.
func (s *scanner) tagKind(name, value string) (kind Kind, found bool) {
	s.reset()
	if name = name[max(len(name)-lookAround, 0):]; classesOf(name)&(control|foreign) != 0 {
		name, s.glued = dropControls(name, false)
	}
	s.load(name, classesOf(name))
	end := s.spanBack(len(s.text), space|quote, "[]():=")
	secret, personal := s.keyBefore(end), s.keyIn(personalKeys, end)
	if secret.kind == notKey {
		secret = s.keyWithin(end)
	}
	isSecretKey := secret.kind != notKey && !s.isQuantity(secret)
	if !isSecretKey && personal.kind == notKey || value == "" || PlaceholderLen(value) == len(value) {
		return 0, false
	}

	// The rules read the key and its value as one text.
	start := len(s.text) + len("=")
	pair := name + "=" + value[:min(len(value), 2*lookAround)]
	s.load(pair, classesOf(pair))
	start, end = min(start, len(s.text)), len(s.text)
	if isSecretKey && (!isShort(start, end) || s.isSecret(secret, start, end)) {
		return Secret, true
	}
	return Personal, personal.kind != notKey && s.isPersonal(personal, start, end)
}
