import { describe, messageOf } from './describe.js'
import { encode, uuid } from './encode.js'
import type { FloodGate } from './flood.js'
import { isNoise } from './noise.js'
import type { Entry } from './outbox.js'
import type { Report, Settings } from './types.js'
import { cut, isText, warn } from './util.js'

const queueForMs = 3_600_000

/** The frames after an error's first five. One crash may come by several ways, as when React tries a render again. */
const outerFrames = /((\n.*\d\)?$){5})(\n.*\d\)?$)+/gm

/** All of a report that does not come from the thrown value. */
export type Circumstances = Omit<Report, 'message'>

/**
 * Turns what was thrown into the report to send, or decides to send none. `place` is
 * a frame that stands in for a missing stack. Never throws.
 */
export const prepare = (settings: Settings, gate: FloodGate, thrown: unknown, known: Circumstances, isAutomatic: boolean, place = ''): Entry | undefined => {
  try {
    // The cheap check comes first: a loop may throw without end.
    if (!gate.hasRoom()) return
    const described = describe(thrown, settings.sendMessages)
    described.errorCode = known.errorCode ?? described.errorCode
    const repeatKey = [known.fingerprint, known.partType, known.renderType, Object.values(described)].join().replace(outerFrames, '$1')
    if (!described.stack.includes('\n')) described.stack += place

    const message = cut(messageOf(thrown))
    const title = `${described.errorName}: ${message}`
    // Unlike `test`, `match` does not depend on where a global pattern last matched.
    const isIgnored = settings.ignoreErrors.some((pattern) => (isText(pattern) ? title.includes(pattern) : (message.match(pattern) ?? title.match(pattern))))
    if (isIgnored || (isAutomatic && settings.dropNoise && isNoise(title, described.stack)) || !gate.admit(repeatKey)) return

    const report = settings.beforeSend({ ...known, ...described })
    if (!report) {
      gate.forget(repeatKey, true)
      return
    }
    if (!isText(report.message)) throw new TypeError('wrong value from beforeSend')

    const reportId = uuid()
    return {
      key: `${settings.endpoint} ${reportId}`,
      body: encode(report, reportId, settings.redactKeys),
      until: isAutomatic || settings.failOpen ? Date.now() + queueForMs : 0,
      onLost: () => gate.forget(repeatKey),
    }
  } catch (error) {
    // Nothing is sent: a hook that failed may have been there to remove something.
    warn(error)
    return
  }
}
