// A small subset of the service's scrubber, which sees the result. So a rule
// removes a value whole or leaves it whole: the rest of one would go unnoticed.

const userinfo = /\/\/[^\s/"?]+@/g

// Up to the end of the word, but for a frame's position and closing punctuation.
const query = /((\/\/[^\s?#"]+)\?|[?#](?=[^\s?=]{1,64}=))(\{\S*|\S)+?(?=(:\d+:\d+)?[)'",.]*(\s|$)|"[,}])/g

// Letters stop short of CJK, which has no spaces to tell an address from the sentence around it.
const email = /[\w\xc0-\u1fff][\w\xc0-\u1fff.+%'-]{0,63}(@|%40)((?:[\w\xc0-\u1fff-]+\.)+[a-z\xc0-\u1fff][\w\xc0-\u1fff-]+)/gi

// `pkg@1.2.3-rc.next`, `icon@2x.png` and `render@app.js` are no addresses.
const versionOrFile = /^\d+\.\d|\.([cm]?[jt]sx?|vue|css|html|png|jpe?g|svg|webp)$/

const secretValue = String.raw`(\\*["']?\s?(?:=>?|:)\s?)(?!null|undefined|true|false)("(\\.|[^"\n])*"?|'[^'\n]*'?|\[[^\]\n]*\]?|(?:bearer |basic )?(?:(?!,")\S)+)`

/** Removes query strings, URL credentials, e-mail addresses, and the values of secret keys. */
export const redact = (text: string, keys: readonly string[]): string => {
  const names = keys.map((key) => `|${key.trim().replace(/[^\w\x80-\uffff]|_/g, '.?')}`).join('')
  // After "token:" or "password:" comes prose more often than a secret.
  const secret = RegExp(`((?:password|secret|token|api.?key)(?!: ([a-z]+ [a-z]|\\W\\s|\\W$))${names})${secretValue}`, 'gi')
  return text
    .replace(userinfo, '//[secret]@')
    .replace(query, '$2?[query]')
    .replace(secret, '$1$3[secret]')
    .replace(email, (match, _, domain: string) => (versionOrFile.test(domain) ? match : '[email]'))
}
