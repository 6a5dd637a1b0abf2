package scrub

// Rule is one reason to remove a text.
type Rule struct {
	// Name is a few words joined by hyphens, such as "provider-key".
	Name string
	// Kind chooses the placeholder. Personal data that is an address, a UUID or a number gets that one instead.
	Kind Kind
	// Summary says what the rule removes.
	Summary string
}

// These rules know a thing by its shape or its place. Those that know it by its key are in keykinds.go.
var (
	emailRule       = &Rule{"email", Email, "An e-mail address."}
	numberRule      = &Rule{"long-number", Number, "Seven or more digits, however grouped."}
	ibanRule        = &Rule{"iban", Number, "A number that passes an IBAN's checksum."}
	uuidRule        = &Rule{"uuid", Token, "A UUID."}
	longTokenRule   = &Rule{"long-token", Token, "A random string of 32 characters or more."}
	providerKeyRule = &Rule{"provider-key", Token, "A JWT, or a key with a provider's prefix."}
	linkTokenRule   = &Rule{"link-token", Token, "A short random string in a link."}
	ipRule          = &Rule{"ip-address", IP, "An IPv4, IPv6 or hardware address."}
	queryRule       = &Rule{"query", Query, "A query string, or a key=value fragment."}
	userinfoRule    = &Rule{"url-credentials", Secret, "The user and password of a URL or a curl command."}
	dataURLRule     = &Rule{"data-url", Secret, "The payload of a data: URL."}
	pemRule         = &Rule{"pem-block", Secret, "The body of a private key or another PEM block."}
	homeRule        = &Rule{"home-directory", Secret, "The name of a home directory."}
	patternRule     = &Rule{"own-pattern", Secret, "A match of one of your own patterns."}
	wordingRule     = &Rule{"quoted-data", Personal, "Data that a library or database quotes in a fixed wording."}
	columnRule      = &Rule{"column-value", Personal, "The value in a database's (column)=(value)."}
	pathTextRule    = &Rule{"path-text", Personal, "A path segment with spaces or punctuation."}
	fullNameRule    = &Rule{"full-name", Personal, "A full name, of which one word is in the list of names."}
	reporterRule    = &Rule{"reporter", Personal, "The reporter's own name, user name or phone."}
)

// Removal describes one part of a text that was replaced.
type Removal struct {
	Rule Rule
	// Kind is that of the placeholder.
	Kind Kind
	// Before is the text that stands between the previous removal and this one.
	Before string
}
