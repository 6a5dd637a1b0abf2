// The entry of sdk.js: starts a client with the settings on the snippet or on its own script tag.
import {
  AuthenticationError,
  ClientErrorsError,
  ConnectionError,
  ForbiddenError,
  NotFoundError,
  RateLimitError,
  RetryableError,
  ServerError,
  ValidationError,
} from './errors.js'
import { init, type Stub } from './init.js'
import { defaults } from './settings.js'
import { isText, safely } from './util.js'

const script = document.currentScript as HTMLScriptElement | null
const earlier: Stub | undefined = globalThis.clientErrors
const options: Record<string, unknown> = { endpoint: script?.src.match(/^(.*?)\/sdk\.js/)?.[1] }

for (const [name, usual] of Object.entries(defaults)) {
  const text = script?.dataset[name] ?? earlier?.dataset?.[name]
  if (text === undefined) continue
  if (Array.isArray(usual)) options[name] = text.match(/[^,\s][^,]*/g) ?? []
  else options[name] = isText(usual) ? text : (safely(() => JSON.parse(text) as unknown) ?? text)
}

const errorClasses = [ClientErrorsError, RetryableError, ConnectionError, RateLimitError, ServerError, AuthenticationError, ForbiddenError, NotFoundError, ValidationError]

// An app that has called `init` while the snippet was still loading this script keeps its own client.
const isOvertaken = earlier?.dataset && !earlier.early
if (!isOvertaken) {
  const client = init(options) as Stub & Record<string, unknown>
  for (const ErrorClass of errorClasses) client[new ErrorClass().name] = ErrorClass
}
