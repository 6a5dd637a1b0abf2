// Follows the app's requests. It reads no query, header or body.
import { hook, isOwnSite, outsideZone } from './page.js'
import type { RequestHandlers } from './stub.js'
import { rememberAppWords } from './typed.js'
import type { Settings } from './types.js'
import { read, safely } from './util.js'
import type { Observer } from './watch.js'

export const followRequests = (settings: Settings, observer: Observer): RequestHandlers => {
  /** By the arguments of a `fetch`, or by an XHR, the request that is under way. */
  const open = new WeakMap<object, { method: string; url: URL }>()

  const begin = (key: object, method: unknown, address: unknown) => {
    const url = new URL(address as string, document.baseURI)
    // The path of a data: URL is its content, and the SDK's own requests are no step of the user's.
    if (!url.href.startsWith('http') || url.href.startsWith(new URL(settings.endpoint, url).href)) return
    open.set(key, { method: String(method).toUpperCase(), url })
    rememberAppWords(url.host + url.pathname)
  }

  /**
   * Records a step such as `GET /api/cart 500`, with the origin if that is not the page's. 0 stands for no
   * answer.
   */
  const end = (key: object, status: number) => {
    const request = open.get(key)
    if (!request) return
    open.delete(key)
    const { method, url } = request
    if (method !== 'GET' && status > 0 && status < 400 && isOwnSite(url)) observer.onWrite()
    observer.onStep(
      'request',
      `${method} ${url.origin === origin ? '' : url.origin}${url.pathname} ${status}`,
    )
  }

  return {
    fetchStart(args) {
      const [input, options] = args
      const option = (name: string) => read(options, name) ?? read(input, name)
      // Beacons go as no-cors. Neither the app nor the SDK can see what came of one.
      if (option('mode') !== 'no-cors') begin(args, option('method') ?? 'GET', read(input, 'url') ?? input)
    },

    fetchEnd(args, response) {
      // A redirect that the app does not follow has its status hidden.
      if (read(response, 'type') !== 'opaqueredirect') end(args, (read(response, 'status') ?? 0) as number)
    },

    xhrOpen([method, url], xhr) {
      open.delete(xhr)
      begin(xhr, method, url)
    },

    /**
     * Only a request that was sent gets past the state of 1. The next brings its status, before any handler
     * can crash on the body.
     */
    xhrChange(xhr, state, status) {
      if (state > 1) end(xhr, status)
    },
  }
}

/** Wraps `fetch` and XHR, for a page whose snippet has not. */
export const hookRequests = (handlers: RequestHandlers): void => {
  // The app gets a new promise. A handler on the original would hide a rejection that the app leaves
  // unhandled.
  hook(globalThis, 'fetch', async (args, _, result) => {
    safely(() => handlers.fetchStart(args))
    let response: unknown
    try {
      return (response = await result)
    } finally {
      safely(() => handlers.fetchEnd(args, response))
    }
  })

  function onChange(this: XMLHttpRequest) {
    safely(() => handlers.xhrChange(this, this.readyState, this.status))
  }
  safely(() => {
    hook(XMLHttpRequest.prototype, 'open', (args, self) => {
      const xhr = self as XMLHttpRequest
      handlers.xhrOpen(args, xhr)
      outsideZone(() => xhr.addEventListener('readystatechange', onChange, true))
    })
  })
}
