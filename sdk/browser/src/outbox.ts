// Sends reports, with retries, and keeps trying those that meet an outage.
import { attempt } from './attempt.js'
import { AuthenticationError, ClientErrorsError, RetryableError } from './errors.js'
import { inTurn } from './line.js'
import { after, inBrowser, outsideZone } from './page.js'
import { createQueue, type Entry } from './queue.js'
import type { Session } from './session.js'
import type { Timeline } from './timeline.js'
import type { Result, Settings } from './types.js'
import type { SentReport } from './wire.js'

const maxRetryAfterMs = 60_000
const probeEveryMs = 10_000

/**
 * A report that leaves within this time of its crash travels with the credential that the crash happened
 * under.
 */
const liveMs = 1000

/** Of the 64 KiB that a page's keepalive requests share, the rest is left to the app. */
const keepaliveBytes = 48_000

type Outcome = Result | ClientErrorsError

const isLimited = (outcome: Outcome) => (outcome as Result).accepted === false

/** How long to wait before the queue is tried again, or 0 if this outcome is the report's last. */
const delayAfter = (outcome: Outcome, { isBacklog }: Entry): number => {
  const retryAfterMs = Math.min(outcome.retryAfterMs ?? 0, maxRetryAfterMs)
  if (outcome instanceof RetryableError) return probeEveryMs + retryAfterMs
  if (!isBacklog) return 0
  if (isLimited(outcome)) return retryAfterMs || probeEveryMs
  return outcome instanceof AuthenticationError ? maxRetryAfterMs : 0
}

export const createOutbox = (
  settings: Settings,
  timeline: Timeline,
  session: Session,
  closed: AbortSignal,
) => {
  const queue = createQueue(settings, timeline, closed)
  const sending = new Map<Entry, Promise<unknown>>()
  let cancelProbe: (() => void) | undefined
  let quietUntil = 0
  let lastTryBytes = 0

  /** `isPrompt` says that nothing has held the report up so far. */
  const bodyOf = (entry: Entry, isPrompt?: boolean): SentReport => {
    const { report, stamp } = entry
    report.firstCrash ||= session.claim('crashed', report)
    queue.add(entry)
    const body = timeline.sign(report, stamp)
    if (stamp.period.isOver) return body
    // On a server the user changes only with the settings.
    if (!inBrowser()) return { ...body, owner: undefined }
    return { ...body, byCaller: isPrompt && Date.now() - report.occurredAt < liveMs }
  }

  /** Makes one attempt, in its turn. */
  const post = (entry: Entry): Promise<Outcome> =>
    inTurn(async (hasWaited) => {
      let learn: ((mark: string) => void) | undefined
      const answer = await attempt(settings, '', () => {
        learn = timeline.witness()
        return bodyOf(entry, !hasWaited && !entry.outcome)
      })
      if (answer instanceof RetryableError) {
        timeline.fail()
        for (const waiting of queue.entries) waiting.isBacklog = true
      }
      if (answer instanceof ClientErrorsError) return (entry.outcome = answer)

      const { body, headers, retryAfterMs } = answer
      const mark = headers.get('clienterrors-owner')
      if (mark !== null) learn?.(mark)
      if (entry.report.firstCrash && headers.has('clienterrors-ignored'))
        session.takeBack('crashed', entry.report)
      return (entry.outcome = body.accepted ? { accepted: true } : { accepted: false, retryAfterMs })
    })

  const postWithRetries = async (entry: Entry, retries: number) => {
    for (let tries = 0; ; tries++) {
      const outcome = await post(entry)
      const waitMs = outcome.retryAfterMs ?? 250 * 2 ** Math.min(tries, 4)
      if (!(outcome instanceof RetryableError) || tries >= retries || waitMs > maxRetryAfterMs) return outcome
      await new Promise((resolve) => outsideZone(() => setTimeout(resolve, waitMs)))
    }
  }

  const finish = (entry: Entry, isStored?: boolean) => {
    queue.remove(entry)
    if (isStored) return
    entry.onLost?.()
    if (entry.report.firstCrash) session.takeBack('crashed', entry.report)
  }

  /**
   * No event tells of a service that is back, so one report tries it, and each that gets through sends the
   * next.
   */
  const probeAfter = (ms: number) => {
    cancelProbe?.()
    cancelProbe = after(ms, () => resend(1))
  }

  const deliver = (entry: Entry, retries: number): Promise<Outcome> => {
    const delivered = postWithRetries(entry, retries).then((outcome) => {
      sending.delete(entry)
      const delayMs = delayAfter(outcome, entry)
      if (!delayMs || !queue.add(entry)) finish(entry, (outcome as Result).accepted)
      if (!delayMs && isLimited(outcome)) quietUntil = performance.now() + (outcome.retryAfterMs ?? 0)
      if (delayMs) probeAfter(delayMs)
      else resend(1)
      return outcome
    })
    sending.set(entry, delivered)
    return delivered
  }

  const resend = (count: number) => {
    for (const entry of [...queue.entries]) {
      if (sending.has(entry)) continue
      if (entry.until <= Date.now()) finish(entry)
      else if (count-- > 0) void deliver(entry, 0)
    }
  }

  /**
   * Hands a report to the browser, which finishes the request after the page has gone. A second copy is
   * stored once.
   */
  const tryLast = (entry: Entry) => {
    const body = bodyOf(entry)
    lastTryBytes += new Blob([JSON.stringify(body)]).size
    if (lastTryBytes <= keepaliveBytes) void attempt(settings, '', () => body, true)
  }

  return {
    queue,

    /**
     * Tries the queue: at once for a signed-in user, and otherwise a little later, since an app may need a
     * moment to find its token.
     */
    resume(isSignedIn: boolean) {
      if (isSignedIn) resend(1)
      else probeAfter(probeEveryMs)
    },

    /** Whether the user is over the limit, so that automatic reports pause. */
    isQuiet: () => performance.now() < quietUntil,

    /** Sends a report, and resolves with its last outcome. Never rejects. */
    send(entry: Entry): Promise<Outcome> {
      // A backlog may have used up the user's limit, so a report that comes behind one is paced with it.
      entry.isBacklog = entry.isPromised || [...queue.entries].some(({ isBacklog }) => isBacklog)
      // It is queued from the start, as the page may go while an attempt hangs.
      queue.add(entry)
      if (timeline.current().isOver) tryLast(entry)
      return deliver(entry, settings.retries)
    },

    /** Sends what waits, and resolves when nothing is in flight. */
    async flush() {
      resend(Infinity)
      while (sending.size) await Promise.all(sending.values())
    },

    /** Stores what is unsent for the next page, and gives it a last try. */
    leave() {
      // The next page's answer may have set another user's cookie already.
      timeline.current().isOver = true
      lastTryBytes = 0
      new Set([...queue.entries, ...sending.keys()]).forEach(tryLast)
    },
  }
}
