import { attempt } from './attempt.js'
import { ClientErrorsError, ConnectionError, RetryableError } from './errors.js'
import type { Result, Settings } from './types.js'

const maxRetryAfterMs = 60_000
const maxWaiting = 25
const maxWaitMs = 600_000
const probeEveryMs = 30_000

/** Of the 64 KiB that a page's keepalive requests share, the rest is left to the app. */
const keepaliveBytes = 48_000

export interface Outbox {
  /** Sends a body with retries. With `keep`, one that gets no answer waits for the network. Never rejects. */
  send: (body: string, keep: boolean) => Promise<Result | ClientErrorsError>
  /** Sends what waits for the network, and resolves when all that is in flight has settled. */
  flush: () => Promise<void>
  /** Hands all that is unsent to the browser, which finishes it after the page has gone. */
  leave: () => void
}

export const createOutbox = (settings: Settings, onResult: (result: Result) => void): Outbox => {
  const sending = new Map<string, Promise<unknown>>()
  /** Bodies that got no answer, with the time at which each is given up. */
  const waiting = new Map<string, number>()
  /** Bodies in a keepalive request, and their size together. */
  const alive = new Set<string>()
  let aliveBytes = 0
  let probing: (number & { unref?: () => void }) | undefined

  const expire = () => {
    for (const [body, keepUntil] of waiting) if (keepUntil < Date.now()) waiting.delete(body)
  }

  const post = async (body: string, wanted: boolean) => {
    const bytes = new TextEncoder().encode(body).length
    if (!wanted || aliveBytes + bytes > keepaliveBytes) return attempt(settings, body, false)
    alive.add(body)
    aliveBytes += bytes
    const outcome = await attempt(settings, body, true)
    alive.delete(body)
    aliveBytes -= bytes
    return outcome
  }

  const retry = async (body: string) => {
    for (let tries = 0; ; tries++) {
      // Only the first uses keepalive, which fails outright when the app has filled the quota.
      const outcome = await post(body, !tries)
      if (!(outcome instanceof RetryableError) || tries >= settings.retries) return outcome
      const waitMs = outcome.retryAfterMs ?? 250 << Math.min(tries, 4)
      if (waitMs > maxRetryAfterMs) return outcome
      await new Promise((resolve) => setTimeout(resolve, waitMs))
    }
  }

  const send = (body: string, keepUntil: number) => {
    const sent = retry(body).then((outcome) => {
      sending.delete(body)
      if (outcome instanceof ConnectionError) {
        expire()
        if (keepUntil && waiting.size < maxWaiting) {
          waiting.set(body, keepUntil)
          probing ??= setInterval(probe, probeEveryMs)
          // On a server, the timer must not keep the process from ending.
          probing.unref?.()
        }
      } else if (!(outcome instanceof ClientErrorsError)) {
        onResult(outcome)
        if (outcome.accepted) wake()
      }
      return outcome
    })
    sending.set(body, sent)
    return sent
  }

  const wake = (count = maxWaiting) => {
    expire()
    for (const [body, keepUntil] of [...waiting].slice(0, count)) {
      waiting.delete(body)
      void send(body, keepUntil)
    }
  }

  // No event tells of a connection that works again while the browser thought itself online.
  const probe = () => {
    wake(1)
    if (waiting.size) return
    clearInterval(probing)
    probing = undefined
  }

  return {
    send: (body, keep) => send(body, keep ? Date.now() + maxWaitMs : 0),
    async flush() {
      wake()
      await Promise.all(sending.values())
    },
    leave() {
      wake()
      // A second copy has the same reportId, so it is stored once.
      for (const body of sending.keys()) if (!alive.has(body)) void post(body, true)
    },
  }
}
