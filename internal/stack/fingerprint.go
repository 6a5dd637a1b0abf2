package stack

import (
	"cmp"
	"slices"
	"strings"
)

// An element of a fingerprint may be one of Sentry's variables, such as "{{ error.type }}".
// It is stored as it was sent, and stands for a part of the report. That part is read from
// the scrubbed report, so a variable can never copy what scrubbing would have removed.

// FingerprintVariable returns the name of the variable that an element is, or "" if it is plain text.
func FingerprintVariable(element string) string {
	if len(element) < len("{{}}") || !strings.HasPrefix(element, "{{") || !strings.HasSuffix(element, "}}") {
		return ""
	}
	return strings.TrimSpace(element[len("{{") : len(element)-len("}}")])
}

// IsDefaultFingerprint reports whether an element of a fingerprint is "{{ default }}",
// which stands for the group that the report would have had without a fingerprint.
func IsDefaultFingerprint(element string) bool { return FingerprintVariable(element) == "default" }

// FingerprintAlone reports whether the fingerprint takes the place of all other rules.
func (t *Trace) FingerprintAlone() bool {
	return len(t.Fingerprint) > 0 && !slices.ContainsFunc(t.Fingerprint, IsDefaultFingerprint)
}

// FingerprintValue returns what an element of the report's fingerprint stands for. function
// and file are those of the frame that the error is blamed on. Plain text, and a variable
// that is not known, stand for themselves.
func (t *Trace) FingerprintValue(element, function, file string) string {
	switch name := FingerprintVariable(element); name {
	case "error.type", "type":
		return t.ErrorName
	case "error.value", "value", "message", "raw_message":
		return t.Message
	case "transaction":
		return cmp.Or(t.Tags[name], t.Route)
	case "level", "logger":
		return t.Tags[name]
	case "stack.function", "function":
		return function
	case "stack.abs_path", "stack.filename", "stack.module", "stack.package", "path", "module", "package":
		return file
	default:
		if key, isTag := strings.CutPrefix(name, "tags."); isTag {
			return t.Tags[key]
		}
		return element
	}
}
