/** Runs code that touches the app's values or hooks, where anything may throw. */
export const safely = <T>(work: () => T): T | undefined => {
  try {
    return work()
  } catch {
    // The result is undefined.
  }
}

export const isText = (value: unknown): value is string => typeof value === 'string'

/** Reads a property of anything, be it null or a proxy that throws. */
export const read = (value: unknown, key: string): unknown =>
  safely(() => (value as Record<string, unknown>)[key])

export const readText = (value: unknown, key: string): string => {
  const text = read(value, key)
  return isText(text) ? text : ''
}

/** Like `instanceof`, but true also for a value from another realm, such as a frame. */
export const isA = (value: unknown, Class: new (...args: never[]) => object): boolean | undefined =>
  safely(() => value instanceof Class || {}.toString.call(value) === `[object ${Class.name}]`)

export const warn = (error: unknown): void => {
  safely(() => console.warn('clienterrors:', error))
}

const maxLength = 8000

/**
 * Bounds a text, far above the length that the service stores, since it cuts after scrubbing.
 * A blob, such as a `data:` URL's, is shortened first, so that the text after it survives.
 * The word at the cut goes too: no scrubber would know half an address or half a key.
 */
export const cut = (text: string): string => {
  const short = text.slice(0, 70_000).replace(/\b([\w+/]{1000})[\w+/]+/g, '$1')
  return short.length > maxLength ? short.slice(0, maxLength).replace(/[^\s"]{0,64}$/, '') : short
}
