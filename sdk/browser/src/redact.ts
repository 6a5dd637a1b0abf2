// The page hides the plainest secrets before they travel. The service's scrubber then sees the
// result, and must do as well as it would have with the original. So these rules match only what
// the service is sure to remove, and they mask a value instead of deleting it: `password=qqqqqq0`
// keeps the form by which the service finds where the value ends.

/** Overwrites letters and digits. Punctuation, percent escapes and placeholders stay. */
const mask = (text: string): string =>
  text.replace(/(%\w\w|\[\w+])|\w/g, (character, kept?: string) => kept ?? (character > '9' ? 'q' : '0'))

const urlCredentials = /:\/\/[\w.%:-]+@/g

// The first group is an error link of React, Redux or AngularJS, whose arguments the service keeps.
const query = /(\/\/(react|redux|errors)\S*)|[^(][?#]\w+=[\w%/[][!#-&*-;=?-~]*/g

// The last value ends before a frame's position.
const queryValue = /=.*?(?=&|(:\d+:\d+)?$)/g

// Prose follows these keys more often than a secret does, so the value needs a digit, or else a length that
// no remark has.
const secret =
  /((expected.)?(?:password|secret|token|api.?key)(?:="?|": ?"|: (?=\w*\d)))(?!undefined)(?=[a-z][\w-]*\d|\w{9})([\w.-]+)/gi

// Without a space or quote before it, the match may be only the end of an address, as in `d'arcy@…`.
// The endings leave out `icon@2x.png` and `render@app.js`.
const email =
  /(^|[\s"'(<=,])[\w.%+-]{1,64}@([a-z][\w-]*\.)+(com|org|net|example|(?![jt]s)[a-z]{2})(?![\w@/-]|[.:]\S)/gi

/**
 * Matches one of the app's own keys and all of its value, since the service may not know the key. That is
 * a string, a list or object (with all that follows, if it is nested), or a word up to the next key.
 * `member_no` also matches `memberNo`.
 */
const ownSecret = (key: string): RegExp =>
  RegExp(
    String.raw`(${key.trim().replace(/[^\w\x80-\uffff]|_/g, '.?')}\\*["']?\s?(?:=>?|:)\s?)(?!null|undefined)(?:(\\*["'])(?:.*?[^\\]\2|.*)|[[{](?:[^[{]*?[\]}]|[^]*)|(?:(?!,"|[&;,]\w+=)\S)+)`,
    'gi',
  )

/** Hides query values, URL credentials, e-mail addresses, and the values of secret keys. */
export const redact = (text: string, keys: readonly string[]): string =>
  keys
    .reduce((rest, key) => rest.replace(ownSecret(key), '$1$2[secret]$2'), text)
    .replace(urlCredentials, mask)
    .replace(query, (match, errorLink?: string) => errorLink ?? match.replace(queryValue, mask))
    .replace(secret, (match, key: string, isSyntaxError: unknown, value: string) =>
      isSyntaxError ? match : key + mask(value),
    )
    .replace(email, mask)
