import { cut, isText, safely } from './util.js'

interface Description {
  errorName: string
  message: string
  stack: string
}

const maxLinkedErrors = 8

/** The only properties of a thrown object whose values are sent; others may be the user's data. */
const telling = ['code', 'status', 'type', 'reason', 'error', 'message', 'target', 'src']

const read = (value: unknown, key: string): unknown => safely(() => (value as Record<string, unknown>)[key])

const readText = (value: unknown, key: string): string => {
  const text = read(value, key)
  return isText(text) ? text : ''
}

/** The frame lines of an error's stack, without the message that V8 puts before them. */
export const framesOf = (error: unknown): string[] => {
  const stack = cut(readText(error, 'stack').replace(`: ${readText(error, 'message')}`, ''), 9000)
  return stack.match(/^ +at .*/gm) ?? stack.match(/^[^:\n@]*@.*(:\d+|\])$/gm) ?? []
}

const isPrimitive = (value: unknown): boolean => Object(value) !== value

const nameOf = (value: unknown): string => {
  if (isPrimitive(value)) return ''
  // The `name` of an object that is no error is as likely to be a person's.
  return cut((isText(read(value, 'message')) && readText(value, 'name')) || readText(read(value, 'constructor'), 'name'), 100)
}

/** An array's items may be the user's data. */
const withoutItems = (value: unknown): unknown => safely(() => (Array.isArray(value) ? `Array(${value.length})` : null)) ?? value

export const messageOf = (thrown: unknown): string => {
  const value = withoutItems(thrown)
  if (isPrimitive(value)) return String(value)
  const message = read(value, 'message')
  if (isText(message)) return message
  const keys = safely(() => Object.keys(value as object).slice(0, 10).join(', '))
  const told = safely(() => JSON.stringify(JSON.parse(JSON.stringify(value, telling)), (_, part) => withoutItems(part)))
  return `${told ?? ''}${keys ? ` with keys ${keys}` : ''}`
}

/**
 * Describes anything that can be thrown. The stack has the outermost error's
 * frames first, then each cause and each member of an AggregateError.
 */
export const describe = (thrown: unknown, sendMessages: boolean): Description => {
  // A Set visits what is added while it is walked, and ends cycles.
  const errors = new Set([thrown])
  for (const error of errors) {
    const members = safely(() => (error instanceof AggregateError ? error.errors.slice(0, maxLinkedErrors) as unknown[] : []))
    for (const linked of [read(error, 'cause'), ...(members ?? [])]) {
      if (linked != null && errors.size < maxLinkedErrors) errors.add(linked)
    }
  }

  const message = (error: unknown, max: number) => (sendMessages ? cut(messageOf(error), max).trim() : '')
  const blocks = [...errors].map((error, index) => {
    const head = `${nameOf(error) || 'Error'}: ${message(error, 200).replace(/\n[^]*/, '')}`
    // The service keeps 4,000 characters, which the errors share in whole lines.
    const share = errors.size > 1 ? (index ? 2150 / (errors.size - 1) : 1750) : 4000
    return [head, ...framesOf(error), ''].join('\n').slice(0, share).replace(/\n.*$/, '')
  })
  const errorName = nameOf(thrown)
  return { errorName, message: message(thrown, 2000) || errorName || 'Error', stack: blocks.join('\nCaused by: ') }
}
