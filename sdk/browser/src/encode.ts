import { redact } from './redact.js'
import type { Report } from './types.js'
import { cut, isText } from './util.js'

// Version 7, which starts with the time, so that the service's index of them grows at its end.
const uuid = (): string => {
  const random = crypto.getRandomValues(new Uint8Array(36))
  const time = Date.now().toString(16).padStart(12, '0')
  return `${time.slice(0, 8)}-${time.slice(8, 12)}-7xxx-8xxx-xxxxxxxxxxxx`.replace(/x/g, (_, at: number) => ((random[at] ?? 0) % 16).toString(16))
}

/**
 * Makes the body to send. Texts stay longer than the service stores them,
 * because it cuts after scrubbing. Objects are left out: nothing redacts them.
 */
export const encode = (report: Report, redactKeys: readonly string[]): string =>
  JSON.stringify({ ...report, reportId: uuid() }, (key, value: unknown) => {
    if (isText(value)) return redact(cut(value, /tack$/.test(key) ? 5000 : 2000), redactKeys)
    return !key || typeof value === 'number' ? value : undefined
  })
