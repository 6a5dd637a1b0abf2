import { redact } from './redact.js'
import { rememberPage, typedValueRemover } from './typed.js'
import type { Report } from './types.js'
import { cut, isText } from './util.js'

// eslint-disable-next-line no-control-regex -- terminal colour codes start with an escape character
const colourCodes = /\x1b\[[\d;]*m/g

/** Fields that name the app or its code. A user who types the same word must not change them. */
const codeFields = /^(scope|type|app|environment|componentStack)$|[a-z](Name|Code|Type|Version|Id)$/

/** A UUID of version 7, which starts with the time, so that the service's index of them grows at its end. */
export const uuid = (): string =>
  Date.now()
    .toString(16)
    .padStart(12, '0')
    .replace(/(.{8})(.*)/, '$1-$2-7xxx-8xxx-xxxxxxxxxxxx')
    .replace(/x/g, () => ((crypto.getRandomValues(new Uint8Array(1))[0] as number) % 16).toString(16))

/** Makes the body to send. Objects that are no part of a report, such as a hook may add, are left out. */
export const encode = (report: Report, reportId: string, redactKeys: readonly string[]): string => {
  rememberPage()
  const removeTyped = typedValueRemover()
  return JSON.stringify({ ...report, reportId }, function (this: unknown, key, value: unknown) {
    if (Object(value) === value) return /^(tags|fingerprint|breadcrumbs|\d*)$/.test(key) ? value : undefined
    if (!isText(value) && !(value && this === report.tags)) return value
    const text = cut(`${value as string | number}`).replace(colourCodes, '')
    // A tag is redacted as a key with its value.
    if (this === report.tags) return redact(`${key}="${removeTyped(text)}"`, redactKeys).replace(/^.*?="|"$/g, '')
    return redact(codeFields.test(key) ? text : removeTyped(text), redactKeys)
  })
}
