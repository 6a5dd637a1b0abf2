// How the SDK attaches itself to a page without changing what the page does.
import { safely } from './util.js'

/**
 * The name that a hook's frame has in a stack, so that the frame can be left out of reports. The snippet's
 * hooks have it too.
 */
export const hookName = 'clientErrorsHook'

/** Whether this is a page or a worker, and not a server. */
export const inBrowser = (): boolean => 'location' in globalThis

/**
 * Runs work outside Angular's zone. Inside it, each timer and listener would set off
 * change detection, and a pending timer would keep the app from becoming stable.
 */
export const outsideZone = <T>(work: () => T): T => {
  const zone = (globalThis as { Zone?: { root?: { run: (work: () => T) => T } } }).Zone?.root
  return zone ? zone.run(work) : work()
}

/**
 * Listens on the window until the signal aborts. The capture phase sees events that do not bubble or are
 * stopped.
 */
export const listen = (type: string, listener: (event: Event) => unknown, signal: AbortSignal): void => {
  // A server has no window to listen to.
  safely(() =>
    outsideZone(() =>
      addEventListener(type, (event) => safely(() => listener(event)), { capture: true, signal }),
    ),
  )
}

/**
 * Tells `onCall` of each call of a method. What `onCall` returns, if anything, replaces the result. A proxy
 * keeps the method's name, length and properties. It stays for good, since another library may have wrapped
 * it in turn.
 */
export const hook = (
  owner: object,
  name: string,
  onCall: (args: unknown[], self: unknown, result: unknown) => unknown,
): void => {
  type Method = (...args: unknown[]) => unknown
  const methods = owner as Record<string, Method>
  const apply = (method: Method, self: unknown, args: unknown[]) => {
    const result = method.apply(self, args)
    return safely(() => onCall(args, self, result)) ?? result
  }
  safely(
    () =>
      (methods[name] = new Proxy(methods[name] as Method, {
        apply: Object.defineProperty(apply, 'name', { value: hookName }),
      })),
  )
}

/**
 * Calls `work` once after a delay, unless the function returned is called. It is for the SDK's
 * background work, and does not keep a server's process from ending.
 */
export const after = (ms: number, work: () => void): (() => void) => {
  const cancel = () => clearInterval(timer)
  const fire = () => {
    cancel()
    work()
  }
  const timer: number & { unref?: () => void } = outsideZone(() => setInterval(fire, ms))
  timer.unref?.()
  return cancel
}

/** The path of a page's URL, with its fragment where that is a hash router's path. */
export const routeOf = (href: string): string => {
  const url = new URL(href)
  return url.pathname + (/^#!?\/[^?]*/.exec(url.hash)?.[0] ?? '')
}

/** Whether a URL is on the page's own domain, or on one below it. */
export const isOwnSite = (url: URL): boolean => url.host.endsWith(location.host.replace('www.', ''))

// sessionStorage belongs to one tab, and outlasts its navigations and reloads. Where it is forbidden or full,
// notes last as long as the page.
const notes = new Map<string, string>()

export const readNote = (key: string): string | undefined =>
  safely(() => sessionStorage.getItem(key)) ?? notes.get(key)

export const writeNote = (key: string, value: string): void => {
  notes.set(key, value)
  safely(() => sessionStorage.setItem(key, value))
}
