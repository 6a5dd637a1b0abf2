package stack

import "regexp"

// engine is a JavaScript engine. Each words a fault in its own way, and points at
// its own column of the same expression.
type engine uint8

const (
	anyEngine      engine = iota
	v8                    // Chromium
	spiderMonkey          // Firefox
	javaScriptCore        // Safari
)

// The families that grouping treats in a way of their own.
const (
	nullAccess = "null access"
	notCalled  = "not a function"
	recursion  = "recursion"
)

// wording is how an engine says that a fault of some family happened. The
// pattern may capture a property's name, the object that lacked it, or an
// expression that ends in both.
type wording struct {
	family  string
	engine  engine
	pattern *regexp.Regexp
}

func words(family string, e engine, pattern string) wording {
	return wording{family, e, regexp.MustCompile(`^(?:` + pattern + `)`)}
}

var wordings = []wording{
	words(recursion, anyEngine, `Maximum call stack size exceeded|too much recursion`),

	words("not iterable", v8, `.* is not iterable \(cannot read property`),
	words("not iterable", anyEngine, `.* is not (?:async )?iterable|can't access property Symbol\.iterator|Spread syntax requires`),

	words(nullAccess, v8, `Cannot (?:read|set) properties of \w+ \(\w+ '(?P<property>.*)'\)`),
	words(nullAccess, v8, `Cannot (?:read|set|destructure) property '(?P<property>.*?)' of `),
	words(nullAccess, spiderMonkey, `can't access property "?(?P<property>.*?)"?(?:, (?P<object>.*) is| of) (?:undefined|null)$`),
	words(nullAccess, spiderMonkey, `(?P<object>\S+|\S*\(.*\)\S*) is (?:undefined|null)$|(?:undefined|null) has no properties`),
	words(nullAccess, javaScriptCore, `(?:undefined|null) is not an object \(evaluating '(?P<expression>.*)'\)`),
	words(nullAccess, javaScriptCore, `Cannot destructure property '(?P<property>.*)' from |Right side of assignment cannot be destructured`),
	words(nullAccess, anyEngine, `Cannot convert undefined or null to object|can't convert (?:undefined|null) to object`),

	words(notCalled, javaScriptCore, `(?P<expression>.*?) is not a function\. \(In `),
	words(notCalled, anyEngine, `(?P<expression>.*) is not a function`),
	words("not a constructor", anyEngine, `.* is not a constructor`),
	words("not defined", anyEngine, `(?P<property>\S+) is not defined$`),
	words("not defined", javaScriptCore, `Can't find variable: (?P<property>\S+)`),
	words("not initialized", anyEngine, `(?:Cannot|can't) access (?:.* before initialization|uninitialized variable)`),
	words("read-only", anyEngine, `Assignment to constant variable|invalid assignment to const|Cannot assign to read only property`+
		`|".*" is read-only|Attempted to assign to readonly property`),
	words("not extensible", anyEngine, `(?:Cannot add|can't define|Attempting to define) .* not extensible`),

	words("script not loaded", anyEngine, `(?:Failed to fetch|error loading) dynamically imported module`+
		`|Importing a module script failed|Loading chunk \S+ failed|Failed to load chunk`),
	words("network", anyEngine, `(?:Failed to fetch|NetworkError when attempting to fetch resource\.|Load failed`+
		`|The (?:Internet connection appears to be offline|network connection was lost)\.)(?: \(\S+\))?$`),
	words("not JSON", v8, `(?s:.*) is not valid JSON|.* JSON at position \d|.*Unexpected end of JSON input`),
	words("not JSON", spiderMonkey, `JSON\.parse: `),
	words("not JSON", javaScriptCore, `JSON Parse error: `),
	words("cyclic JSON", anyEngine, `Converting circular structure to JSON|cyclic object value|JSON\.stringify cannot serialize cyclic`),
	words("bad URL", anyEngine, `Failed to construct 'URL'|URL constructor: |.* cannot be parsed as a URL`),
	words("bad URI", anyEngine, `URI malformed|malformed URI sequence|URI error`),
	words("bad date", anyEngine, `Invalid time value|[Ii]nvalid [Dd]ate$|.*date value is not finite`),
	words("bad length", anyEngine, `[Ii]nvalid array length|Array size is not a small enough positive integer`),
	words("bad count", anyEngine, `Invalid count value|repeat count must be|String\.prototype\.repeat argument`),
	words("bad digits", anyEngine, `to(?:Fixed|Precision)\(\) .*argument must be|precision \S+ out of range`),
	words("bad currency", anyEngine, `[Ii]nvalid currency code|currency is not a well-formed`),
	words("bad locale", anyEngine, `Incorrect locale information|[Ii]nvalid language tag`),
	words("bad time zone", anyEngine, `[Ii]nvalid time zone`),
	words("bad pattern", anyEngine, `Invalid regular expression|unterminated (?:parenthetical|character class)|nothing to repeat|unmatched \) in regular`),
	words("bad selector", anyEngine, `.* is not a valid selector`),
	words("bad BigInt", anyEngine, `Cannot mix BigInt|can't convert BigInt to number|Invalid mix of BigInt`),
	words("empty reduce", anyEngine, `[Rr]educe of empty array`),
	words("not a child", anyEngine, `.* is not a child of this node|The object can not be found here`),
}

// The names of the errors that the engines throw. Those of the DOM say all there is
// to say, but for the few that apps give to errors of their own.
var (
	domError    = regexp.MustCompile(`^(?:Abort|DataClone|HierarchyRequest|IndexSize|InvalidCharacter|NotAllowed|QuotaExceeded|Security)Error$`)
	engineError = regexp.MustCompile(`^(?:Type|Range|Reference|Syntax|URI|Internal|InvalidState|NotFound|NotSupported|Network|Timeout)Error$`)
)
