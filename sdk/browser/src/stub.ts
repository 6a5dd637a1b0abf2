import type { Client } from './types.js'

/**
 * What the snippet kept before the SDK had loaded: the name of a method, an event or a hook, its arguments,
 * the time, and the page's URL.
 */
export type EarlyCall = [name: string, args: unknown[], at: number, href: string]

/** What the README's snippet leaves in `window.clientErrors`. */
export interface Stub extends Client {
  /** The attributes of the snippet's tag. */
  dataset?: DOMStringMap
  /** The URL of sdk.js. A snippet that gives it also hooks `fetch` and XHR. */
  src?: string
  /** Undefined once the SDK has taken over. */
  early?: EarlyCall[] | undefined
}

/** What the hooks on `fetch` and XHR tell, whether they are the snippet's or the SDK's own. */
export interface RequestHandlers {
  fetchStart: (args: unknown[]) => void
  fetchEnd: (args: unknown[], response: unknown) => void
  xhrOpen: (args: unknown[], xhr: object) => void
  xhrChange: (xhr: object, state: number, status: number) => void
}
