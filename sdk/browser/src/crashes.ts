// The ways in which a page's crashes come to light.
import { codeOf } from './describe.js'
import { isOwnSite } from './page.js'
import type { Crash } from './shared.js'
import { isA, read, readText } from './util.js'

/**
 * Whether a script is the app's. Ad blockers stop third parties' scripts all day, and webpack throws an error
 * of its own.
 */
const isOwnScript = (script: HTMLScriptElement): boolean =>
  (script.type === 'module' || isOwnSite(new URL(script.src))) && !script.dataset.webpack

/**
 * An uncaught error, or a script that failed to load. Other events named `error`, such as an image's, are no
 * crash.
 */
const fromErrorEvent = (event: Event): Crash | undefined => {
  const scope = 'window.error'
  if (event instanceof ErrorEvent) {
    return {
      scope,
      thrown: (event.error as unknown) ?? event.message,
      frame: event.filename && `\n    at ${event.filename}:${event.lineno}:${event.colno}`,
    }
  }
  const script = event.target
  if (script instanceof HTMLScriptElement && isOwnScript(script))
    return { scope, thrown: { name: 'ScriptLoadError', message: `Failed to load ${script.src}` } }
  return undefined
}

/** Promise libraries announce a rejection with a custom event, and some code rejects with such an event. */
const detailReason = (event: unknown): unknown =>
  isA(event, CustomEvent) ? read(read(event, 'detail'), 'reason') : undefined

const fromRejection = (event: Event): Crash => {
  const reason = read(event, 'reason')
  return { scope: event.type, thrown: detailReason(event) ?? detailReason(reason) ?? reason }
}

/** By the name of a window's event, the function that finds the crash in it. */
export const crashEvents: Record<string, (event: Event) => Crash | undefined> = {
  error: fromErrorEvent,
  unhandledrejection: fromRejection,
  // Vite announces a missing chunk, which a router may then catch without a word.
  'vite:preloadError': (event) => ({ scope: event.type, thrown: read(event, 'payload') }),
}

/**
 * Production builds of frameworks catch a crash and pass it to `console.error`: alone, or in
 * Angular after the word ERROR. Elsewhere among the arguments only a real error counts. Mere text never does.
 */
export const fromConsole = (args: unknown[]): Crash | undefined => {
  const [first, second] = args
  const isErrorLike = args.length === 1 && (read(first, 'message') || codeOf(first))
  const thrown = first === 'ERROR' ? second : isErrorLike ? first : args.find((arg) => isA(arg, Error))
  if (!thrown) return undefined
  return {
    scope: 'console.error',
    // zone.js wraps an unhandled rejection in an error whose frames are all its own.
    thrown: read(thrown, 'rejection') ?? thrown,
    componentStack: args.map((arg) => readText(arg, 'componentStack')).find(Boolean),
  }
}
