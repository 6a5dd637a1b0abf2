// The moments at which the user may change, besides a page load. They do not decide whose a report is:
// each starts a period of the timeline, and has the page ask the service.
import { createBucket } from './flood.js'
import { listen } from './page.js'
import type { Timeline } from './timeline.js'
import type { Options } from './types.js'
import { isText } from './util.js'

export const watchForNewUser = (
  timeline: Timeline,
  ask: () => unknown,
  now: () => number,
  closed: AbortSignal,
) => {
  let user: Options['user'] = ''
  let token: Options['token']
  let hasActed = false
  let hasWritten = false
  let isAway = false
  // An app that posts all its queries must not make the page ask at every click for good.
  const allowance = createBucket(20, 30_000)

  const mayHaveChanged = () => {
    timeline.divide(now())
    ask()
  }

  /**
   * A sign-in within the page takes an action of the user's, and a request that is no GET. An app that sets
   * `user` says when.
   */
  const checkSignIn = () => {
    const mayBeSignIn = hasActed && hasWritten && !user
    if (!mayBeSignIn || !allowance.hasToken()) return
    hasActed = hasWritten = false
    allowance.take()
    mayHaveChanged()
  }

  // While the user is away, they may sign in in another tab. A field's blur passes here too.
  listen(
    'blur',
    ({ target }) => {
      isAway = target === window
      if (isAway) timeline.divide(now())
    },
    closed,
  )
  listen(
    'focus',
    () => {
      if (isAway) mayHaveChanged()
      isAway = false
    },
    closed,
  )
  // A page that is back from the browser's cache runs with whatever cookie is set by now.
  listen('pageshow', () => timeline.current().isOver && mayHaveChanged(), closed)

  return {
    onAction() {
      hasActed = true
      checkSignIn()
      // This very action may be the one that signs in.
      hasActed = true
    },

    onWrite: () => {
      hasWritten = true
      checkSignIn()
    },

    configure: ({ user: nextUser = user, token: nextToken = token }: Options) => {
      // An app may pass a new token function each time that it renders.
      const isSameToken = nextToken === token || (!!token && !isText(nextToken))
      const isFirstSignIn = !user && !token && !timeline.current().stay?.mark
      const isSame = nextUser === user && isSameToken
      user = nextUser
      token = nextToken
      if (isSame) return
      // Apps name their user a moment after they load, which is no change.
      if (isFirstSignIn) ask()
      else mayHaveChanged()
    },
  }
}
