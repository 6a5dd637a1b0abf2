import type { Options, Settings } from './types.js'
import { isText, safely } from './util.js'

export const defaults: Settings = {
  endpoint: '/qqq/v1/assistant/client-errors',
  app: '',
  environment: '',
  appVersion: '',
  token: '',
  user: '',
  failOpen: true,
  retries: 3,
  timeoutMs: 10_000,
  redactKeys: [],
  beforeSend: (report) => report,
  sendMessages: true,
  dropNoise: true,
  ignoreErrors: [],
  captureConsole: true,
  breadcrumbs: true,
  sessions: true,
}

/** Rules for the settings that need more than the type of their default. */
const rules: Partial<Record<string, (value: never) => unknown>> = {
  endpoint: (url: string) => url.startsWith('/') || (url.startsWith('http') && new URL(url)),
  token: (token: unknown) => (isText(token) ? /^[!-~]*$/.test(token) : typeof token === 'function'),
  user: (id: unknown) => id === null || isText(id) || typeof id === 'number',
  retries: (count: number) => Number.isInteger(count) && count >= 0,
  // A timer can hold no longer delay.
  timeoutMs: (ms: unknown) => typeof ms === 'number' && ms > 0 && ms < 2 ** 31,
  redactKeys: (keys: string[]) => keys.every((key) => key.trim()),
  ignoreErrors: (patterns: (string | RegExp)[]) =>
    patterns.every((pattern) => pattern instanceof RegExp || pattern.trim()),
}

/** Lays options over settings. Throws a TypeError that names a wrong one. */
export const merge = (base: Settings, options: Options): Settings => {
  const settings: Record<string, unknown> = { ...base }
  for (const [name, value] of Object.entries<unknown>(options)) {
    if (value === undefined) continue
    const rule = rules[name] ?? (() => typeof value === typeof settings[name])
    if (!safely(() => rule(value as never))) {
      const fault = name in defaults ? 'wrong value for' : 'no setting'
      throw new TypeError(`clienterrors: ${fault} ${name}; see docs/browser-sdk.md`)
    }
    settings[name] = value
  }
  return settings as unknown as Settings
}

/** Reads the settings on a tag: `data-app-version` is `appVersion`, and lists are comma-separated. */
export const fromAttributes = (dataset: DOMStringMap = {}): Options => {
  const options: Record<string, unknown> = {}
  for (const [name, usual] of Object.entries(defaults)) {
    const text = dataset[name]
    if (text === undefined) continue
    if (Array.isArray(usual)) options[name] = text.match(/[^,\s][^,]*/g) ?? []
    else options[name] = isText(usual) ? text : (safely(() => JSON.parse(text) as unknown) ?? text)
  }
  return options
}
