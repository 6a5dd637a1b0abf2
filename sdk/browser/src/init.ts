import { start, type EarlyCall } from './client.js'
import { defaults, merge } from './settings.js'
import type { Client, Options } from './types.js'
import { safely, warn } from './util.js'

/** What the README's snippet leaves in `window.clientErrors` until the SDK has loaded. */
export interface Stub extends Client {
  dataset?: DOMStringMap
  early?: EarlyCall[] | undefined
}

/** Makes a client that sends only what it is given. Throws a TypeError that names a wrong setting. */
export const createClient = (options: Options = {}): Client => start(merge(defaults, options), false)

/**
 * Makes the page's client: it also reports the page's crashes, records breadcrumbs,
 * becomes `window.clientErrors`, and replaces an earlier one.
 */
export const init = (options: Options = {}): Client => {
  const earlier: Stub | undefined = globalThis.clientErrors
  const earlyCalls = earlier?.early
  let settings = merge(defaults, options)
  // A token or a privacy setting also holds for the crashes from before it was given.
  for (const [name, [changes]] of earlyCalls ?? []) {
    try {
      if (name === 'configure') settings = merge(settings, changes as Options)
    } catch (error) {
      warn(error)
    }
  }

  // On a server there is no page to watch.
  const client = start(settings, 'location' in globalThis, earlyCalls)
  // The app may hold on to the stub, so the stub becomes the client.
  if (earlyCalls) return Object.assign(earlier, client, { early: undefined })
  safely(() => earlier?.close())
  return (globalThis.clientErrors = client)
}
