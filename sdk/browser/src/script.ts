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
import { init } from './init.js'
import { fromAttributes } from './settings.js'
import type { Stub } from './stub.js'

const script = document.currentScript as HTMLScriptElement | null
const earlier: Stub | undefined = globalThis.clientErrors

const errorClasses = [
  ClientErrorsError,
  RetryableError,
  ConnectionError,
  RateLimitError,
  ServerError,
  AuthenticationError,
  ForbiddenError,
  NotFoundError,
  ValidationError,
]

// An app that has called `init` while the snippet was still loading this script keeps its own client.
const isOvertaken = earlier?.dataset && !earlier.early
if (!isOvertaken) {
  const client = init({
    endpoint: script?.src.match(/^(.*?)\/sdk\.js/)?.[1],
    ...fromAttributes(script?.dataset),
  }) as Stub & Record<string, unknown>
  for (const ErrorClass of errorClasses) client[new ErrorClass().name] = ErrorClass
}
