package scrub

// IsListedName reports whether a word is a known given or family name, whatever its case and accents.
func IsListedName(word string) bool { return isListedName(word) }
