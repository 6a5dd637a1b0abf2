// Whose report it is. The service takes the user from the credential at the time of
// sending, so a report that has waited must not travel with another user's.
import type { Entry } from './outbox.js'
import { safely } from './util.js'

/** The subject of the first JWT in a text. It stays the same when the token is renewed. */
const subjectOf = (text: string): string | undefined =>
  // Only the subject is read, so the two characters in which base64url differs need no true translation.
  /"sub":[^,}]*/.exec(atob((/eyJ[\w-]+\.([\w-]+)/.exec(text)?.[1] ?? '').replace(/[-_]/g, 'Q')))?.[0]

/** Ties a report to whoever is signed in, or throws if it is another's. An HttpOnly cookie tells the page nothing. */
export const checkOwner = (entry: Entry, user: string, bearer: string, isLastTry: boolean): void => {
  const known = user || safely(() => subjectOf(bearer || document.cookie))
  // The end of a token is enough to tell it from another, and is of no use to anyone who reads the storage.
  const current = known || bearer.slice(-6)
  // A token that names no user may be renewed between retries, so it counts only once the report has to wait.
  if (known || isLastTry) entry.owner ||= current
  if (entry.owner && entry.owner !== current) throw new Error('Another user')
}
