// The entry of sdk.js: starts a client with the settings on its own script tag.
import { init } from './client.js'
import * as errors from './errors.js'
import { defaults } from './settings.js'
import { isText, safely } from './util.js'

const script = document.currentScript as HTMLScriptElement | null
const options: Record<string, unknown> = { endpoint: script?.src.match(/^(.*?)\/sdk\.js/)?.[1] }

for (const [name, usual] of Object.entries(defaults)) {
  const text = script?.dataset[name]
  if (text === undefined) continue
  if (Array.isArray(usual)) options[name] = text.match(/[^,]+/g) ?? []
  else options[name] = isText(usual) ? text : (safely(() => JSON.parse(text) as unknown) ?? text)
}

Object.assign(init(options), errors)
