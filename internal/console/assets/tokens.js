// On the app's own origin the console shares the app's storage. This module finds the
// bearer tokens there, and trades one for a session of the console.

const sessionUrl = new URL('../session', import.meta.url)
const storages = [localStorage, sessionStorage]
/** Under this key, beside the token, the console notes which account the person has picked. */
const pickKey = 'clienterrors.console'
const jwtPattern = /\beyJ[\w-]+\.eyJ[\w-]+\.[\w-]+/g
const opaquePattern = /^"?(?:Bearer )?([\w.~+/|=-]{16,})"?$/

function claimsOf(jwt) {
  try {
    const binary = atob(jwt.split('.')[1].replaceAll('-', '+').replaceAll('_', '/'))
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (char) => char.charCodeAt(0))))
  } catch {
    return {}
  }
}

/** Returns the tokens in one stored value: any JWTs in it, or the value itself if its key calls it a token. */
function tokensIn(key, value) {
  if (/refresh|csrf|xsrf/i.test(key)) return []
  const jwts = value.match(jwtPattern)
  if (jwts) return jwts.filter((jwt) => !(claimsOf(jwt).exp * 1000 < Date.now()))
  return /token/i.test(key) ? (opaquePattern.exec(value)?.slice(1) ?? []) : []
}

/** Groups the stored tokens by person, since an app may keep both an access token and an ID token. */
export function storedAccounts() {
  const accounts = new Map()
  for (const storage of storages) {
    for (const [key, value] of Object.entries(storage)) {
      for (const token of tokensIn(key, value)) {
        const claims = claimsOf(token)
        const id = claims.sub ?? key
        const account = accounts.get(id) ?? { id, storage, key, subject: claims.sub, tokens: [] }
        account.name ??= claims.name ?? claims.email ?? claims.preferred_username
        account.tokens.push(token)
        accounts.set(id, account)
      }
    }
  }
  return [...accounts.values()]
}

/** Tells one token from the next, so that the note need hold no part of it. */
const checksum = (token) => [...token].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) | 0, 0)

export function forgetPick() {
  for (const storage of storages) storage.removeItem(pickKey)
}

/**
 * Returns what has become of the account that was picked, or nothing if none was. `account` is
 * missing once the app has removed its tokens, and `current` says that the session's is still there.
 */
export function picked() {
  const note = storages.map((storage) => JSON.parse(storage.getItem(pickKey))).find(Boolean)
  if (!note) return
  const account = storedAccounts().find(({ id }) => id === note.id)
  return { account, current: account?.tokens.some((token) => checksum(token) === note.checksum) }
}

/** Starts a session with the first of an account's tokens that the service takes. It returns why it took none. */
export async function signIn({ id, storage, tokens }) {
  let refusal
  for (const token of tokens) {
    try {
      const answer = await fetch(sessionUrl, { method: 'POST', headers: { authorization: `Bearer ${token}` } })
      if (answer.ok) {
        forgetPick()
        storage?.setItem(pickKey, JSON.stringify({ id, checksum: checksum(token) }))
        return
      }
      const { message, hint } = await answer.json()
      refusal ??= `${message} ${hint}`
    } catch {
      refusal ??= 'The token could not be sent, or the service did not answer.'
    }
  }
  return refusal
}
