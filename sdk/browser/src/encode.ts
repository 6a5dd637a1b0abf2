import { removeEntered } from './personal.js'
import { redact } from './redact.js'
import { rememberPage } from './typed.js'
import type { Report } from './types.js'
import { cut, isText, read } from './util.js'

// eslint-disable-next-line no-control-regex -- terminal colour codes start with an escape character
const colourCodes = /\x1b\[[\d;]*m/g

/** Fields that name the app or its code. A user who types the same word must not change them. */
const codeFields = /^(scope|type|app|environment|componentStack)$|[a-z](Name|Code|Type|Version|Id)$/

/** The keys of the report itself, of its fields that hold more values, and of their elements. */
const containers = /^(tags|fingerprint|breadcrumbs|\d*)$/

/**
 * A value that the app has moved from its query into a route or a fingerprint, as with `?tab=orders`, names a
 * part of the app.
 */
const nameFields = /^(route|fingerprint|\d+)$/

/** A UUID of version 7, which starts with the time, so that the service's index of them grows at its end. */
export const uuid = (): string =>
  Date.now()
    .toString(16)
    .padStart(12, '0')
    .replace(/(.{8})(.*)/, '$1-$2-7xxx-8xxx-xxxxxxxxxxxx')
    .replace(/x/g, () => ((crypto.getRandomValues(new Uint8Array(1))[0] as number) % 16).toString(16))

/**
 * Gives the copy of a report that may leave the page. Objects that are no part of a report, such as a hook
 * may add, are left out.
 */
export const encode = (report: Report, redactKeys: readonly string[]): Report => {
  rememberPage()
  function clean(this: unknown, key: string, value: unknown) {
    if (Object(value) === value) return containers.test(key) ? value : undefined
    const isTag = this === report.tags
    if (!isText(value) && !(value && isTag)) return value
    const text = cut(`${value as string | number}`).replace(colourCodes, '')
    // A tag is redacted as a key with its value.
    if (isTag) return removeEntered(redact(`${key}="${text}"`, redactKeys).replace(/^.*?="|"$/g, ''), true)
    const redacted = redact(text, redactKeys)
    const isName = nameFields.test(key) || read(this, 'type') === 'navigation'
    return codeFields.test(key) ? redacted : removeEntered(redacted, !isName)
  }
  return JSON.parse(JSON.stringify(report, clean)) as Report
}
