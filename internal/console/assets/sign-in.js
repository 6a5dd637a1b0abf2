// Trades a bearer token of the app for a session of the console. On the app's own
// origin this page shares the app's storage, so it offers the tokens that are there.
// None is sent until the person picks it.

const page = document.querySelector('.sign-in')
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
function storedAccounts() {
  const accounts = new Map()
  for (const [key, value] of [localStorage, sessionStorage].flatMap(Object.entries)) {
    for (const token of tokensIn(key, value)) {
      const claims = claimsOf(token)
      const id = claims.sub ?? key
      const account = accounts.get(id) ?? { key, subject: claims.sub, tokens: [] }
      account.name ??= claims.name ?? claims.email ?? claims.preferred_username
      account.tokens.push(token)
      accounts.set(id, account)
    }
  }
  return accounts.values()
}

/** Signs in with the first of the tokens that the service takes, or says why it took none. */
async function signIn(tokens) {
  let refusal
  for (const token of tokens) {
    try {
      const answer = await fetch(page.dataset.session, { method: 'POST', headers: { authorization: `Bearer ${token}` } })
      if (answer.ok) return location.replace(page.dataset.next)
      const { message, hint } = await answer.json()
      refusal ??= `${message} ${hint}`
    } catch {
      refusal ??= 'The token could not be sent, or the service did not answer.'
    }
  }
  page.querySelector('output').textContent = refusal
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className })
  made.append(...children)
  return made
}

page.querySelector('.token').addEventListener('submit', (event) => {
  event.preventDefault()
  // People paste a token with the quotes of the browser's tools, or with its scheme.
  const pasted = event.target.elements[0].value.replace(/["'\s]/g, '')
  signIn([pasted.replace(/^(authorization:)?bearer/i, '')])
})

for (const { key, subject, name = subject, tokens } of storedAccounts()) {
  const button = element('button', 'primary', element('span', 'cut', name ? `Continue as ${name}` : 'Continue with this token'))
  button.addEventListener('click', () => signIn(tokens))
  page.querySelector('.accounts').append(element('li', '', button, element('small', 'dim cut', `stored as ${key}`)))
}
