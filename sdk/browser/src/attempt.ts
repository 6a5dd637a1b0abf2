import {
  AuthenticationError,
  ClientErrorsError,
  ConnectionError,
  ForbiddenError,
  NotFoundError,
  RateLimitError,
  ServerError,
  ValidationError,
} from './errors.js'
import type { Settings } from './types.js'
import { isText, safely } from './util.js'
import type { AnswerBody, SentReport, SessionRequest } from './wire.js'

const byStatus: Partial<Record<number, typeof ClientErrorsError>> = {
  400: ValidationError,
  401: AuthenticationError,
  403: ForbiddenError,
  404: NotFoundError,
  413: ValidationError,
  415: ValidationError,
  429: RateLimitError,
}

const parseRetryAfter = (header: string): number | undefined => {
  if (/^\d+$/.test(header)) return +header * 1000
  return header.endsWith('GMT') ? Math.max(Date.parse(header) - Date.now() || 0, 0) : undefined
}

export interface Answer {
  body: AnswerBody
  headers: Headers
  retryAfterMs: number | undefined
}

/** Reads a response, which may be a proxy's page, as the service's answer or as an error. */
const interpret = ({ ok, status, headers }: Response, text: string): Answer | ClientErrorsError => {
  const body = (safely(() => JSON.parse(text) as unknown) ?? {}) as AnswerBody & Record<string, unknown>
  const retryAfterMs = parseRetryAfter(headers.get('retry-after') ?? '')
  if (ok && typeof (body.accepted ?? body.counted) === 'boolean') return { body, headers, retryAfterMs }

  const error = new (status >= 500 ? ServerError : (byStatus[status] ?? ClientErrorsError))(`HTTP ${status}`)
  error.status = status
  error.retryAfterMs = retryAfterMs
  error.requestId = headers.get('x-request-id') ?? ''
  for (const field of ['code', 'message', 'hint', 'requestId'] as const) {
    if (isText(body[field])) error[field] = body[field]
  }
  return error
}

/** Whether the service gave no answer. A gateway's page in its place is none. */
export const isOutage = (error: ClientErrorsError): boolean =>
  error instanceof ConnectionError || (!error.code && error.status >= 502 && error.status <= 504)

export const noAnswer = (settings: Settings, cause?: unknown): ConnectionError =>
  new ConnectionError(`No answer from ${settings.endpoint}`, { cause })

/** Posts once. `makeBody` runs as the request leaves. Never rejects: a failure is returned. */
export const attempt = (
  settings: Settings,
  path: '' | '/session',
  makeBody: () => SentReport | SessionRequest,
  keepalive?: boolean,
): Promise<Answer | ClientErrorsError> =>
  new Promise((resolve) => {
    const abort = new AbortController()
    let response: Response | undefined
    // A refusal stands even if its body breaks off or never ends; an acceptance must be read.
    const fail = (cause?: unknown) =>
      resolve(response && !response.ok ? interpret(response, '') : noAnswer(settings, cause))
    // Not left to the signal alone: the token function does not heed it.
    const timer = setTimeout(() => {
      fail()
      abort.abort()
    }, settings.timeoutMs)

    const post = async () => {
      const bearer = isText(settings.token) ? settings.token : await settings.token()
      // The body goes as text/plain, which needs no preflight.
      response = await fetch(settings.endpoint + path, {
        method: 'POST',
        body: JSON.stringify(makeBody()),
        keepalive,
        signal: abort.signal,
        headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
        credentials: 'include',
        // By default the Referer would carry the page's query string.
        referrerPolicy: 'origin',
      })
      return interpret(response, await response.text())
    }
    void post()
      .then(resolve, fail)
      .then(() => clearTimeout(timer))
  })
