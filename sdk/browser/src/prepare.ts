import { describe, messageOf } from './describe.js'
import { encode, uuid } from './encode.js'
import type { FloodLimiter } from './flood.js'
import { isNoise } from './noise.js'
import type { Entry } from './queue.js'
import type { Stamp } from './timeline.js'
import type { Settings } from './types.js'
import { cut, isText, warn } from './util.js'
import type { SentReport } from './wire.js'

const queueForMs = 3_600_000

/**
 * The frames after an error's first five. One crash may come by several ways, as when React tries a render
 * again.
 */
const outerFrames = /((\n.*\d\)?$){5})(\n.*\d\)?$)+/gm

/** A crash, with what the page knew at that moment. */
export interface Draft {
  thrown: unknown
  /** All of the report that does not come from the thrown value. */
  context: Omit<SentReport, 'message'>
  stamp: Stamp
  /**
   * The app has called `report` on the client, or on the snippet before the SDK had loaded. Other reports are
   * automatic.
   */
  askedOf?: 'client' | 'snippet'
  /** A frame that stands in for a missing stack. */
  frame?: string | undefined
}

/** Unlike `test`, `match` does not depend on where a global pattern last matched. */
const matches = (pattern: string | RegExp, title: string, message: string) =>
  isText(pattern) ? title.includes(pattern) : (message.match(pattern) ?? title.match(pattern))

/** Turns a crash into the report to send, or decides to send none. Never throws. */
export const prepare = (
  settings: Settings,
  floodLimiter: FloodLimiter,
  { thrown, context, stamp, askedOf, frame = '' }: Draft,
): Entry | undefined => {
  try {
    const isPromised = askedOf === 'snippet'
    // The cheap check comes first: a loop may throw without end.
    if (!floodLimiter.hasToken() && !isPromised) return
    const described = describe(thrown, settings.sendMessages)
    described.errorCode = context.errorCode ?? described.errorCode
    const repeatKey = [context.fingerprint, context.partType, context.renderType, Object.values(described)]
      .join()
      .replace(outerFrames, '$1')
    if (!described.stack.includes('\n')) described.stack += frame

    const message = cut(messageOf(thrown))
    const title = `${described.errorName}: ${message}`
    if (settings.ignoreErrors.some((pattern) => matches(pattern, title, message))) return
    if (!askedOf && settings.dropNoise && isNoise(title, described.stack)) return
    if (!isPromised && !floodLimiter.admit(repeatKey)) return

    const report = settings.beforeSend({ ...context, ...described })
    if (!report) {
      floodLimiter.forget(repeatKey, true)
      return
    }
    if (!isText(report.message)) throw new TypeError('wrong value from beforeSend')

    const reportId = uuid()
    return {
      stamp,
      key: `${settings.endpoint} ${reportId}`,
      report: { ...encode(report, settings.redactKeys), reportId },
      until: askedOf === 'client' && !settings.failOpen ? 0 : Date.now() + queueForMs,
      isPromised,
      onLost: () => floodLimiter.forget(repeatKey),
    }
  } catch (error) {
    // Nothing is sent: a hook that failed may have been there to remove something.
    warn(error)
    return
  }
}
