// The session request. It asks the service who is signed in, and counts the tab's visit once for each
// release.
import { attempt } from './attempt.js'
import { ClientErrorsError, RetryableError } from './errors.js'
import { inTurn } from './line.js'
import { after, readNote, writeNote } from './page.js'
import type { Timeline } from './timeline.js'
import type { Settings } from './types.js'
import { isText } from './util.js'
import type { Release } from './wire.js'

const firstRetryMs = 10_000

/** What is told to the service only once for each visit. */
type Fact = 'started' | 'crashed'

export type Session = ReturnType<typeof createSession>

/**
 * `release` gives the release whose session is to be counted, if any.
 * `onAsked` is told after each request whether it has named a user.
 */
export const createSession = (
  settings: Settings,
  timeline: Timeline,
  closed: AbortSignal,
  release: () => Release | undefined,
  onAsked: (isSignedIn: boolean) => void,
) => {
  /** Whether a request is in line that has not had its turn yet. */
  let isWaiting = false
  let retryMs = firstRetryMs
  let cancelRetry: (() => void) | undefined

  const keyOf = (fact: Fact, { app, environment, appVersion }: Release) =>
    ['clienterrors', fact, settings.endpoint, app, environment, appVersion].join(' ')

  /** Notes a fact about a release's visit. True if it is news, and sessions are counted. */
  const claim = (fact: Fact, of: Release) => {
    const isNews = !!release() && !readNote(keyOf(fact, of))
    if (isNews) writeNote(keyOf(fact, of), 'yes')
    return isNews
  }
  /** Leaves a fact to be told again, since the service has not counted it. */
  const takeBack = (fact: Fact, of: Release) => writeNote(keyOf(fact, of), '')

  const request = async () => {
    isWaiting = false
    cancelRetry?.()
    const of = release()
    // It is noted before the answer, which a page that is left at once never sees.
    const started = of && claim('started', of)
    let learn: ((mark: string) => void) | undefined
    const answer = await attempt(settings, '/session', () => {
      learn = timeline.witness()
      return { ...of, started }
    })

    const { owner, counted } = answer instanceof ClientErrorsError ? {} : answer.body
    if (started && !counted) takeBack('started', of)
    if (isText(owner)) learn?.(owner)
    else timeline.fail()
    if (owner === null || answer instanceof RetryableError) {
      cancelRetry = after(retryMs, ask)
      retryMs *= 2
    }
    onAsked(!!owner)
  }

  const ask = () => {
    if (isWaiting || closed.aborted) return
    isWaiting = true
    void inTurn(request)
  }

  return {
    ask,
    claim,
    takeBack,

    /** Asks if the app has named a release that this tab has not tried to count. */
    refresh() {
      const of = release()
      if (of && readNote(keyOf('started', of)) === undefined) ask()
    },
  }
}
