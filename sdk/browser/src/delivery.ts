// Puts together all that talks to the service, and ties it to the page's life.
import { watchForNewUser } from './changes.js'
import { createOutbox } from './outbox.js'
import { after, inBrowser, listen } from './page.js'
import { reportPending } from './pending.js'
import type { Entry } from './queue.js'
import { createSession } from './session.js'
import { createTimeline } from './timeline.js'
import type { Settings } from './types.js'
import { safely } from './util.js'
import type { Release } from './wire.js'

/** The longest that the first session request waits for the page's scripts, which may still give settings. */
const maxStartDelayMs = 1000

export const createDelivery = (
  settings: Settings,
  closed: AbortSignal,
  now: () => number,
  release: () => Release | undefined,
) => {
  const timeline = createTimeline(settings, now())
  const session = createSession(settings, timeline, closed, release, (isSignedIn) =>
    outbox.resume(isSignedIn),
  )
  const outbox = createOutbox(settings, timeline, session, closed)
  let hasStarted = false

  /** Makes the first session request. A server has no visits, and no cookies to ask about. */
  const start = () => {
    if (hasStarted || !inBrowser()) return
    hasStarted = true
    session.ask()
  }
  const changes = watchForNewUser(timeline, () => hasStarted && session.ask(), now, closed)

  listen('DOMContentLoaded', start, closed)
  safely(() => after(document.readyState === 'loading' ? maxStartDelayMs : 0, start))
  listen('online', session.ask, closed)
  listen(
    'pagehide',
    () => {
      outbox.leave()
      reportPending()
    },
    closed,
  )

  return {
    timeline,
    outbox,
    changes,

    /** Takes in a change of the settings or of the context. */
    refresh() {
      outbox.queue.restore()
      if (hasStarted) session.refresh()
    },

    send(entry: Entry) {
      start()
      return outbox.send(entry)
    },
  }
}
