/** Runs code that touches the app's values or hooks, where anything may throw. */
export const safely = <T>(work: () => T): T | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

export const isText = (value: unknown): value is string => typeof value === 'string'

export const warn = (error: unknown): void => {
  safely(() => {
    console.warn('clienterrors:', error)
  })
}

/** Cuts text, and the word at the cut: no scrubber would know half an address or half a key. */
export const cut = (text: string, max: number): string =>
  text.length > max ? text.slice(0, max - 64) + text.slice(max - 64, max).replace(/[^\s"]*$/, '') : text
