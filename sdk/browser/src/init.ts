import { start } from './client.js'
import { inBrowser } from './page.js'
import { defaults, fromAttributes, merge } from './settings.js'
import type { Stub } from './stub.js'
import type { Client, Options } from './types.js'
import { warn } from './util.js'

/** Makes a client that sends only what it is given. Throws a TypeError that names a wrong setting. */
export const createClient = (options: Options = {}): Client => start(merge(defaults, options), options, false)

/**
 * Makes the page's client: it also reports the page's crashes, records breadcrumbs, counts a session,
 * and becomes `window.clientErrors`. An earlier one stays open for what its own code reports.
 * The snippet's attributes hold for the settings that are not given.
 */
export const init = (options: Options = {}): Client => {
  const earlier: Stub | undefined = globalThis.clientErrors
  const dataset = earlier?.dataset
  const initial = merge(merge(defaults, fromAttributes(dataset)), options)

  let settings = initial
  // A token or a privacy setting also holds for the crashes from before it was given.
  for (const [name, [changes]] of earlier?.early ?? []) {
    try {
      if (name === 'configure') settings = merge(settings, changes as Options)
    } catch (error) {
      warn(error)
    }
  }
  return (globalThis.clientErrors = Object.assign(
    start(settings, initial, inBrowser(), earlier?.early && earlier),
    { dataset },
  ))
}
