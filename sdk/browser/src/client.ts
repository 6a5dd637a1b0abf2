import { describe, messageOf } from './describe.js'
import { encode } from './encode.js'
import { ClientErrorsError, ConnectionError } from './errors.js'
import { floodGate } from './flood.js'
import { isNoise } from './noise.js'
import { createOutbox } from './outbox.js'
import { defaults, merge } from './settings.js'
import type { Client, Details, Options } from './types.js'
import { isText, safely, warn } from './util.js'

const start = (options: Options, watchPage?: boolean): Client => {
  const settings = merge(defaults, options)
  const context: Details = {}
  const gate = floodGate()
  const closing = new AbortController()
  let quietUntil = 0
  const outbox = createOutbox(settings, ({ retryAfterMs }) => {
    if (retryAfterMs) quietUntil = performance.now() + retryAfterMs
  })

  /** Gives a report's body and its key in the gate, unless it is dropped. `place` stands in for missing frames. */
  const prepare = (thrown: unknown, details: Details | undefined, automatic?: boolean, place = '') => {
    try {
      // The cheap checks come first: a loop may throw without end.
      if (closing.signal.aborted || !gate.hasRoom()) return
      if (automatic && (performance.now() < quietUntil || safely(() => thrown instanceof ClientErrorsError))) return
      const known = { ...context, ...details }
      const described = describe(thrown, settings.sendMessages)
      const key = [described.message, described.stack, known.partType, known.renderType].join()
      if (!described.stack.includes('\n')) described.stack += place
      if (automatic && settings.dropNoise && isNoise(messageOf(thrown), described.stack)) return
      if (!gate.admit(key)) return

      const report = settings.beforeSend({
        ...known,
        ...described,
        scope: known.scope || 'manual',
        route: known.route ?? safely(() => location.pathname),
        appVersion: known.appVersion ?? settings.appVersion,
        occurredAt: Date.now(),
      })
      if (!report) {
        gate.forget(key, true)
        return
      }
      if (!isText(report.message)) throw new TypeError('beforeSend must return a report or null')
      return [encode(report, settings.redactKeys), key] as const
    } catch (error) {
      // Nothing is sent: a hook that failed may have been there to remove something.
      warn(error)
      return
    }
  }

  const capture = (thrown: unknown, details?: Details, place?: string) => {
    const prepared = prepare(thrown, details, true, place)
    if (!prepared) return
    void outbox.send(prepared[0], true).then((outcome) => {
      if (outcome instanceof ClientErrorsError) warn(outcome)
    })
  }

  const listen = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => unknown) => {
    // A server has no page to listen to.
    safely(() => {
      addEventListener(type, listener, { signal: closing.signal })
    })
  }
  listen('online', outbox.flush)
  listen('pagehide', outbox.leave)
  if (watchPage) {
    listen('error', ({ error, message, filename, lineno, colno }) => {
      capture(error ?? message, { scope: 'window.error' }, filename && `\n    at ${filename}:${lineno}:${colno}`)
    })
    listen('unhandledrejection', ({ reason }) => {
      capture(reason, { scope: 'unhandledrejection' })
    })
  }

  return {
    async report(thrown, details) {
      const prepared = prepare(thrown, details)
      if (!prepared) return { accepted: false }
      const { failOpen } = settings
      const outcome = await outbox.send(prepared[0], failOpen)
      if (!(outcome instanceof ClientErrorsError)) return outcome
      if (failOpen && outcome instanceof ConnectionError) {
        warn(outcome)
        return {}
      }
      // The caller may mend the cause and report again.
      gate.forget(prepared[1])
      throw outcome
    },
    capture(thrown, details) {
      capture(thrown, details)
    },
    setContext(details) {
      Object.assign(context, details)
    },
    configure(changes) {
      Object.assign(settings, merge(settings, changes))
    },
    flush: outbox.flush,
    close() {
      closing.abort()
    },
  }
}

/** Makes a client that sends only what it is given. Throws a TypeError that names a wrong setting. */
export const createClient = (options: Options = {}): Client => start(options)

/**
 * Makes the page's client: it also reports uncaught errors and rejections,
 * becomes `window.clientErrors`, and replaces an earlier one.
 */
export const init = (options: Options = {}): Client => {
  const client = start(options, true)
  safely(() => globalThis.clientErrors?.close())
  return (globalThis.clientErrors = client)
}
