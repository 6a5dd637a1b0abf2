import { maxStackChars } from './wire.js'
import { hookName } from './page.js'
import { cut, isA, isText, read, readText, safely } from './util.js'

interface Description {
  errorName: string
  errorCode: string | number | undefined
  message: string
  stack: string
}

const maxLinkedErrors = 8

/** The only properties of a thrown object whose values are sent; others may be the user's data. */
const safeProperties = ['code', 'status', 'type', 'reason', 'error', 'message', 'target', 'src']

/** A line that is surely a frame: it has an engine's exact form, and names a script. */
export const frameLine = /^( {4}at |[^:\n@]*@).*((:\/\/|[ (]\/|<anonymous>).*:\d+:\d+|:0x\w+)\)?$/

/**
 * The lines of an error's stack, without the name and message that V8 puts first, and without the SDK's own
 * hooks.
 */
const stackLines = (error: unknown): string[] => {
  // Once the message is out, the name stands alone on the first line.
  return cut(
    `${readText(error, 'stack')}\n`
      .replace(`: ${readText(error, 'message')}\n`, '\n')
      .replace(/^[\w ]+\n/, ''),
  )
    .split('\n')
    .filter((line) => line && !line.includes(hookName))
}

/**
 * An error's frames and nothing of its message, also when that quotes a stack or was changed after the stack
 * was taken.
 */
export const framesOf = (error: unknown): string[] =>
  stackLines(error).filter(
    (line) => frameLine.test(line) && !readText(error, 'message').includes(line.trim()),
  )

const isPrimitive = (value: unknown): boolean => Object(value) !== value

const nameOf = (value: unknown): string => {
  if (isPrimitive(value)) return ''
  // The `name` of an object that is no error is as likely to be a person's.
  return (
    (isText(read(value, 'message')) && readText(value, 'name')) ||
    readText(read(value, 'constructor'), 'name')
  )
}

/** An array's items may be the user's data. */
const withoutItems = (value: unknown): unknown =>
  safely(() => (Array.isArray(value) ? `Array(${value.length})` : null)) ?? value

const describeResponse = ({ status, url }: Response): string =>
  `HTTP ${status} ${url && new URL(url).pathname}`

export const messageOf = (thrown: unknown): string => {
  const value = withoutItems(thrown)
  if (isPrimitive(value)) return String(value)
  const message = read(value, 'message')
  if (isText(message)) return message
  // Generated API clients throw the response itself.
  const response = safely(() => isA(value, Response) && describeResponse(value as Response))
  if (response) return response
  const keys = safely(() =>
    Object.keys(value as object)
      .slice(0, 10)
      .join(', '),
  )
  const json = safely(() =>
    JSON.stringify(JSON.parse(JSON.stringify(value, safeProperties)), (_, part) => withoutItems(part)),
  )
  return (json ?? '') + (keys ? ` with keys ${keys}` : '')
}

/** An error's digest (Next.js's link to the server's log), its code, or its HTTP status. */
export const codeOf = (error: unknown): string | number | undefined =>
  [
    read(error, 'digest'),
    read(error, 'code'),
    read(error, 'status'),
    read(read(error, 'response'), 'status'),
  ].find((code) => code && /string|number/.test(typeof code)) as string | number | undefined

/**
 * A message as one line for the stack: all of it, or its opening clauses before any quote.
 * The service recognises some personal values by the words that follow them, and a cut
 * elsewhere could remove those words.
 */
const headline = (message: string): string =>
  /^(.{0,300}$|[^"'\n]{0,300}(?=[:.] |\n))/.exec(message)?.[0] ?? ''

// An error and those linked to it share what the service keeps of a stack, in whole lines. Their labels take
// the rest.
const mainErrorChars = 1750
const linkedErrorsChars = maxStackChars - mainErrorChars - 100

/**
 * Describes anything that can be thrown. The stack has the outermost error's
 * frames first, then each cause and each member of an AggregateError.
 */
export const describe = (thrown: unknown, sendMessages: boolean): Description => {
  // A Set visits what is added while it is walked, and ends cycles.
  const errors = new Set([thrown])
  for (const error of errors) {
    const add = (linked: unknown) => linked != null && errors.size < maxLinkedErrors && errors.add(linked)
    add(read(error, 'cause'))
    safely(() => error instanceof AggregateError && error.errors.map(add))
  }

  const message = (error: unknown) => (sendMessages ? cut(messageOf(error)).trim() : '')
  const blocks = [...errors].map((error, index) => {
    const head = `${nameOf(error) || 'Error'}: ${headline(message(error))}`
    const lines = ['', ...(sendMessages ? stackLines : framesOf)(error), ''].join('\n')
    const share =
      errors.size > 1
        ? (index ? linkedErrorsChars / (errors.size - 1) : mainErrorChars) - head.length
        : Infinity
    return head + lines.slice(0, lines.lastIndexOf('\n', share))
  })
  const errorName = nameOf(thrown)
  return {
    errorName,
    errorCode: codeOf(thrown),
    message: message(thrown) || errorName || 'Error',
    stack: blocks.join('\nCaused by: '),
  }
}
