// What the fail-soft helpers share: the part that stands for a failure, and the way to report one.
import { framesOf } from './describe.js'
import type { Client, Details } from './types.js'
import { isA, readText, safely } from './util.js'

export const NOTICE = 'This result could not be displayed.'

const messages = {
  INTERNAL: 'Something went wrong.',
  TIMEOUT: 'This took too long.',
  CANCELLED: 'This was cancelled.',
  INTERRUPTED: 'The answer was interrupted.',
  INCOMPLETE: 'The answer ended early.',
  UNDISPLAYABLE: NOTICE,
}

export type ErrorCode = keyof typeof messages

/** A failure as the user may see it: a fixed code and message, and nothing of the cause. */
export interface ErrorPart {
  type: 'error'
  code: ErrorCode
  message: string
}

export const errorPart = (code: ErrorCode): ErrorPart => ({ type: 'error', code, message: messages[code] })

/** Whether a value is a part made by one of the helpers. */
export const isErrorPart = (value: unknown): value is ErrorPart => {
  const part = value as Partial<ErrorPart> | null | undefined
  return part?.type === 'error' && Object.hasOwn(messages, part.code ?? '')
}

export interface Reporting extends Details {
  /** Default: the client started by `init` or by the script tag. */
  client?: Pick<Client, 'capture'> | undefined
}

export const capture = (error: unknown, scope: string, { client, ...details }: Reporting): void => {
  safely(() =>
    (client ?? globalThis.clientErrors)?.capture(error, { ...details, scope: details.scope ?? scope }),
  )
}

/** Shows developers an error that the user is spared. */
export const log = (error: unknown): void => {
  safely(() => {
    console.error(error)
  })
}

/**
 * An error's name and frames under a fixed message: its own, or its cause's, may quote a part's content.
 * `withheld` tells the client not to report the original either, when that is logged.
 */
export const withoutContent = (error: unknown): unknown => ({
  name: 'Error',
  message: NOTICE,
  withheld: error,
  ...(isA(error, Error) && { name: readText(error, 'name'), stack: framesOf(error).join('\n') }),
})
