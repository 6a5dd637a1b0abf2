package match

import (
	"regexp"
	"strings"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// An engine is a JavaScript engine. Each words a fault in its own way, and points at
// its own column of the same expression.
type engine uint8

const (
	anyEngine      engine = iota
	v8                    // Chromium
	spiderMonkey          // Firefox
	javaScriptCore        // Safari
)

// engineOf goes by the browser first, as Sentry's stacks are all stored in V8's form.
func engineOf(t *stack.Trace) engine {
	switch {
	case strings.HasPrefix(t.Browser, "Safari") || strings.HasPrefix(t.Browser, "WebKit") || strings.Contains(t.Stack, "@[native code]"):
		return javaScriptCore
	case strings.HasPrefix(t.Browser, "Firefox") || strings.Contains(t.Stack, "<@"):
		return spiderMonkey
	case stack.IsV8(t.Stack):
		return v8
	}
	return anyEngine
}

// The families that grouping treats in a way of their own.
const (
	nullAccess      = "null access"
	notCallable     = "not a function"
	network         = "network"
	notJSON         = "not JSON"
	cyclicJSON      = "cyclic JSON"
	badSelector     = "bad selector"
	scriptNotLoaded = "script not loaded"
	recursion       = "recursion"
)

// A wording is how an engine says that a fault of some family happened. The
// pattern may capture a property's name, the object that lacked it, or an
// expression that ends in both.
type wording struct {
	family  string
	engine  engine
	pattern *regexp.Regexp
}

func newWording(family string, e engine, pattern string) wording {
	return wording{family, e, regexp.MustCompile(`^(?:` + pattern + `)`)}
}

// wordings lets reports of different builds, and those with no frames, be compared.
// Reports at one position of one build match whether or not their wordings are here.
var wordings = []wording{
	newWording(recursion, anyEngine, `Maximum call stack size exceeded|too much recursion`),

	newWording("not iterable", v8, `.* is not iterable \(cannot read property`),
	newWording("not iterable", anyEngine, `.* is not (?:async )?iterable|can't access property Symbol\.iterator|Spread syntax requires`),

	newWording(nullAccess, v8, `Cannot (?:read|set) properties of \w+ \(\w+ '(?P<property>.*)'\)`),
	newWording(nullAccess, v8, `Cannot (?:read|set|destructure) property '(?P<property>.*?)' of `),
	newWording(nullAccess, spiderMonkey, `can't access property "?(?P<property>.*?)"?(?:, (?P<object>.*) is| of) (?:undefined|null)$`),
	newWording(nullAccess, spiderMonkey, `(?P<object>\S+|\S*\(.*\)\S*) is (?:undefined|null)$|(?:undefined|null) has no properties`),
	newWording(nullAccess, javaScriptCore, `(?:undefined|null) is not an object \(evaluating '(?P<expression>.*)'\)`),
	newWording(nullAccess, javaScriptCore, `Cannot destructure property '(?P<property>.*)' from |Right side of assignment cannot be destructured`),
	newWording(nullAccess, anyEngine, `Cannot convert undefined or null to object|can't convert (?:undefined|null) to object`),

	newWording(notCallable, javaScriptCore, `(?P<expression>.*?) is not a function\. \(In `),
	newWording(notCallable, anyEngine, `(?P<expression>.*) is not a function`),
	newWording("not a constructor", anyEngine, `.* is not a constructor`),
	newWording("not defined", anyEngine, `(?P<property>\S+) is not defined$`),
	newWording("not defined", javaScriptCore, `Can't find variable: (?P<property>\S+)`),
	newWording("not initialized", anyEngine, `(?:Cannot|can't) access (?:.* before initialization|uninitialized variable)`),
	newWording("read-only", anyEngine, `Assignment to constant variable|invalid assignment to const|Cannot assign to read only property`+
		`|".*" is read-only|Attempted to assign to readonly property`),
	newWording("not extensible", anyEngine, `(?:Cannot add|can't define|Attempting to define) .* not extensible`),

	newWording(network, anyEngine, `(?:Failed to fetch|NetworkError when attempting to fetch resource\.|Load failed|Network request failed`+
		`|The (?:Internet connection appears to be offline|network connection was lost)\.)(?: \(\S+\))?$`),
	newWording(notJSON, v8, `(?s:.*) is not valid JSON|.* JSON at position \d|.*Unexpected end of JSON input`),
	newWording(notJSON, spiderMonkey, `JSON\.parse: `),
	newWording(notJSON, javaScriptCore, `JSON Parse error: `),
	newWording(cyclicJSON, anyEngine, `Converting circular structure to JSON|cyclic object value|JSON\.stringify cannot serialize cyclic`),
	newWording("bad URL", anyEngine, `Failed to construct 'URL'|URL constructor: |.* cannot be parsed as a URL`),
	newWording("bad URI", anyEngine, `URI malformed|malformed URI sequence|URI error`),
	newWording("bad date", anyEngine, `Invalid time value|[Ii]nvalid [Dd]ate$|.*date value is not finite`),
	newWording("bad length", anyEngine, `[Ii]nvalid array length|Array size is not a small enough positive integer`),
	newWording("bad count", anyEngine, `Invalid count value|repeat count must be|String\.prototype\.repeat argument`),
	newWording("bad digits", anyEngine, `to(?:Fixed|Precision)\(\) .*argument must be|precision \S+ out of range`),
	newWording("bad currency", anyEngine, `[Ii]nvalid currency code|currency is not a well-formed`),
	newWording("bad locale", anyEngine, `Incorrect locale information|[Ii]nvalid language tag`),
	newWording("bad time zone", anyEngine, `[Ii]nvalid time zone`),
	newWording("bad pattern", anyEngine, `Invalid regular expression|unterminated (?:parenthetical|character class)|nothing to repeat|unmatched \) in regular`),
	newWording(badSelector, anyEngine, `.* is not a valid selector`),
	newWording("bad BigInt", anyEngine, `Cannot mix BigInt|can't convert BigInt to number|Invalid mix of BigInt`),
	newWording("empty reduce", anyEngine, `[Rr]educe of empty array`),
	newWording("not a child", anyEngine, `.* is not a child of this node|The object can not be found here`),
}

var (
	// nativeError matches the names of the errors that the engines throw.
	nativeError = regexp.MustCompile(`^(?:(?:Type|Range|Reference|Syntax|URI|Internal|Eval|Runtime|Compile|Link|Data|Encoding|Constraint|Operation|Unknown` +
		`|InvalidState|InvalidAccess|NotFound|NotReadable|NotSupported|Network|Timeout|TransactionInactive|Version)Error|DOMException|NS_ERROR_\w+)$`)
	// selfExplainingError matches those of the DOM whose name says all that there is to say.
	selfExplainingError = regexp.MustCompile(`^(?:Abort|DataClone|HierarchyRequest|IndexSize|InvalidCharacter|NotAllowed|QuotaExceeded|Security)Error$`)
)

// missingChunk is how browsers and bundlers say that a script or a style sheet did not load, under any error's name.
var missingChunk = regexp.MustCompile(`^(?:(?:Failed to fetch|error loading) dynamically imported module|Importing a module script failed` +
	`|Loading (?:CSS )?chunk \S+ failed|Failed to load chunk|Unable to preload CSS for |'text/html' is not a valid JavaScript MIME type)`)

// safariSyntaxError is Safari's message both when response.json() fails and for a
// bad selector. Only the second has one of the calls in selectorCall on its stack.
const safariSyntaxError = "The string did not match the expected pattern"

var selectorCall = regexp.MustCompile(`\b(?:querySelector(?:All)?|matches|closest)(?:@| \()\[native code\]`)

var (
	// prose matches a sentence in any script, and no message that quotes code or holds a value.
	prose = regexp.MustCompile(`^[\pL\pM\pZ\p{Cf}.,'’。、，।-]+$`)
	// networkWord matches the stems of "cancelled", "connection", "network", "timed out" and
	// the like in the languages that are written in Latin letters.
	networkWord = regexp.MustCompile(`(?i)^(?:cancel\w+|annul\w+|anul\w+|geannuleerd|abgebrochen|avbr\w+|kumottu|peruttu|dibatalkan|otkazano|poništeno|vazgeçildi)\.?$` +
		`|internet|netzwerk|netwerk|verbind[iu]ng|conexi|conexã|connexi|connessi|koneksi|sambungan|forbindelse|anslutning|tilkobling|yhteys` +
		`|^The request timed out|^Could not connect to the server|specified hostname could not be found|^An SSL error|secure connection` +
		`|^La requête a expiré|tiempo de espera|tempo di richiesta|tempo limite|Zeitüberschreitung`)
	beyondASCII = regexp.MustCompile(`[^\x00-\x7f]`)
)

// isSafariNetworkError reports whether a TypeError with no frames is a failed fetch in
// Safari, which passes on the system's message in the user's language. The engines
// write all their own messages in English, so a translated one comes from the system.
func isSafariNetworkError(text string, e engine) bool {
	mayBeSafari := e == javaScriptCore || e == anyEngine
	return mayBeSafari && prose.MatchString(text) && (beyondASCII.MatchString(text) || networkWord.MatchString(text))
}
