// Many apps sign out by removing their token from the browser, which the service cannot
// see. So a session that was opened with a stored token follows what is stored.
import { forgetPick, picked, signIn } from './tokens.js'

const signOut = document.querySelector('[data-by-token]')

async function follow() {
  const pick = picked()
  if (!pick || pick.current) return
  if (!pick.account) return signOut.requestSubmit()
  const refusal = await signIn(pick.account)
  if (refusal) signOut.requestSubmit()
  // A token that names no subject may be the next user's.
  else if (!pick.account.subject) location.reload()
}

/** An app that renews its token may remove the old one first, so changes get a moment to settle. */
const settleMs = 500
let timer
addEventListener('storage', () => {
  clearTimeout(timer)
  timer = setTimeout(follow, settleMs)
})
addEventListener('pageshow', follow)
signOut.addEventListener('submit', forgetPick)
