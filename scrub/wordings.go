package scrub

// The fixed wordings in which engines, libraries and databases quote data, one to a line.
//
// The first wording that matches decides, so one with no slot for data is an exception to
// those below it. A wording matches from the start of a word, in any letter case. A space stands for
// any white space, ' for any quotation mark, * for a short text that stays, and <a|b>
// for either a or b. These stand for the data:
//
//	{quoted}  a string in quotation marks, or a list or object in brackets
//	{text}    any text, up to the rest of the wording
//	{rest}    the same, or up to the end of the line where the rest is missing
//	{token}   a short random token
//	{diff}    nothing, but later lines that start with + or - hold data
const (
	// dataWordings always quote data, which goes unless it is a missing value such as "undefined".
	dataWordings = engineWordings + frameworkWordings + databaseWordings + validatorWordings + serverWordings + `
		<invite|invitation|reset|share|join|activation><| |_|-><code|key><: |=| |':'|': '|: '>{token}`

	// V8 and Node, SpiderMonkey, and JavaScriptCore.
	engineWordings = `
		property '*' <on|of> <string|number|bigint> {rest}
		operator to search for '*' in {rest}
		cannot convert {text} to a bigint
		number {text} cannot be converted to a bigint
		iterator value {text} is not an entry object
		incompatible receiver {rest}
		may only be an object or null: {rest}
		must be an object: {rest}
		string {quoted} is not <a|an|iterable>
		received type <string|number|bigint> {quoted}
		assign to property * on {rest}: not an object
		got the <string|number|object|array> {rest}
		is not a function. (in *, * is {quoted})
		unexpected string literal {quoted}
		specified value {rest} <does not conform|cannot be parsed|is not a valid>
		{quoted} is an invalid header value
		{quoted} is not a valid http header field value
		actual - expected{diff}`

	// React, Vue, Angular and Svelte.
	frameworkWordings = `
		match. server: {rest} client: {rest}
		html. server: {rest} client: {rest}
		contain the text node {rest} in <
		matching text node for {rest} in <
		hydration <failed|text|node|attribute|children|class|style|mismatch>{diff}
		hydration-mismatch{diff}
		hydrated but{diff}
		match server-rendered html{diff}
		rendered on server: {rest} - expected on client
		expected on client: {rest}
		mismatch * client: {quoted}
		mismatch * server: {quoted}
		children with the same key, {quoted}
		unexpected text node: {rest}. a text node
		duplicate keys <detected|found during update>: {quoted}
		previous value: {rest}. current value: {quoted}
		previous value for '*': {rest}. current value: {quoted}
		differ supporting object {quoted}
		invalidpipeargument: {rest} for pipe
		unable to convert {quoted} into a date`

	// PostgreSQL, MySQL, SQL Server, Oracle, MongoDB and their drivers.
	databaseWordings = `
		failing row contains (*) = (
		failing row contains ({rest}).
		invalid input syntax for *: {rest} at character
		invalid input value for enum *: {rest} at character
		value out of range: {quoted}
		malformed <array|record|range> literal: {quoted}
		value {quoted} is out of range
		token {quoted} is invalid.
		json data, line *: {rest}
		syntax error in tsquery: {quoted}
		unterminated quoted string at or near {rest}
		parameter $* = {quoted}
		duplicate entry {rest} for key
		incorrect * value: {rest} for <column|function>
		right syntax to use near {rest} at line
		duplicate key value is ({rest}).
		converting the * value {rest} to data type
		conversion of the * value {rest} overflowed
		truncated value: {quoted}
		quotation mark after the character string {quoted}
		row with column values {quoted}
		dup key: {rest}
		keyvalue<|'>: {quoted}
		extract geo keys: {rest}
		failed to parse number {quoted}
		insert into * values< |>{quoted}
		parameters: {quoted}]`

	// Joi, Yup, Zod, Valibot, Superstruct, ArkType, Mongoose, GraphQL and Prisma.
	validatorWordings = `
		with value {text} <fails to match|matches the inverted>
		final value was: {quoted}
		cast from the value {quoted}
		for value: {quoted}
		enum value. expected *, received {quoted}
		failed for value {rest} <(type |at path>
		{quoted} is not a valid enum value for path
		path '*' ({text}, length
		path '*' ({text}) is <shorter|longer|less|more|before|after>
		path '*' is invalid ({rest}).
		path '*' with value {quoted}
		to be unique. value: {quoted}
		must be an object, got {quoted}
		for query {quoted} on model
		got invalid value {rest}<; | at ">
		cannot represent *value: {quoted}
		cannot represent non<-| >* value: {text}. did you mean
		cannot represent non<-| >* value: {rest}
		value {quoted} does not exist in
		expected <type|value of type> *, found {rest}<; |. did you mean>
		found <string|blockstring> {quoted}
		has an invalid value {quoted}`

	// The parsers and validators of Python, Java, .NET, Go and Ruby, whose errors an API passes on.
	serverWordings = `
		invalid literal for *: {quoted}
		convert string to float: {quoted}
		invalid isoformat string: {quoted}
		time data {quoted} does not match
		for input string: {quoted}
		from string {quoted}
		rejected value {quoted}
		text {quoted} could not be parsed
		unparseable date: {quoted}
		string {quoted} was not <recognized|in a correct format>
		strconv.*: parsing {quoted}
		parsing time {quoted}
		invalid value for <integer|float>(): {quoted}`

	// mixedWordings quote data or code. What they quote stays if it reads as code or as
	// a server's stock answer, as "<!DOCTYPE " and "Not Found" do.
	mixedWordings = `
		unexpected token *, {text} is not valid json
		unexpected token '*', {quoted}
		{quoted} is not valid json
		json parse error: unexpected identifier {quoted}
		failed to parse url from {rest}
		{quoted} is not a valid url
		{quoted} cannot be parsed as a url
		unrecognized token {quoted}
		{quoted} is not <a function|a constructor|iterable|an object|a non-null object>
		{quoted} is not a valid <email|e-mail|phone|date|time|number|integer|uuid|choice|value|option|name|user|postcode|zip|address|iban>
		{quoted} is not <one of|of type>
		{quoted} is too <short|long>
		{quoted} does not match <'^|pattern|format>
		value '*' <supplied to|for option>
		value<| is| was| of> {quoted}
		<invalid|unexpected|bad|illegal|incorrect|actual|provided|given> value: {quoted}
		<received|got><|:> {quoted}
		was {quoted})
		but <was|found><|:> {quoted}
		invalid <date|time value|url|uuid|email|number>: {quoted}
		no <results|matches|results found|matches found> for {quoted}
		<code|state|ticket|nonce>={token}`
)
