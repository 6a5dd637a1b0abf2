package scrub

import "strings"

// Kind is a class of thing that a Scrubber removes.
type Kind int

// Where two kinds overlap, the text goes as the one that starts first.
const (
	Email    Kind = iota // an e-mail address: [email]
	Number               // seven or more digits: [number]
	Token                // a long token, UUID, JWT or provider key: [token]
	Secret               // a password, cookie, private key or other named secret: [secret]
	IP                   // an IPv4 or IPv6 address: [ip]
	Query                // a query string or key=value fragment: ?[query]
	Personal             // a name, address or other personal data that is no secret: [personal]
)

var placeholders = [...]string{"[email]", "[number]", "[token]", "[secret]", "[ip]", "[query]", "[personal]"}

// Kinds lists every Kind.
func Kinds() []Kind { return []Kind{Email, Number, Token, Secret, IP, Query, Personal} }

// String is the word in the kind's placeholder, such as "email".
func (k Kind) String() string {
	placeholder := placeholders[k]
	return placeholder[1 : len(placeholder)-1]
}

// PlaceholderLen is the length of the placeholder that starts text, or 0.
func PlaceholderLen(text string) int {
	if !strings.HasPrefix(text, "[") {
		return 0
	}
	for _, placeholder := range placeholders {
		if strings.HasPrefix(text, placeholder) {
			return len(placeholder)
		}
	}
	return 0
}
