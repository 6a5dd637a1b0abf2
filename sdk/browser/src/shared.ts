// Micro-frontends each bring a copy of the SDK. What must exist only once in a page is kept here, where all
// copies find it.

export interface Crash {
  scope: string
  thrown: unknown
  componentStack?: string | undefined
  /** A frame that stands in for the stack, where the thrown value has none. */
  frame?: string
}

/** A crash that waits for the next task, with the function that sends it. */
export type Pending = [crash: Crash, send: () => void]

const create = () => ({
  /** One function for each open client that `init` has made. The last one reports the page's crashes. */
  watchers: [] as ((crash: Crash) => void)[],
  /** The crashes of this task. Null stands for one that the app has reported itself. */
  pending: new Map<string, Pending | null>(),
  /** The keys of the stored reports that a client has taken charge of. */
  claimed: new Set<string>(),
  /** The terms that the page has used itself. */
  own: new Set<string>(),
  /**
   * The terms that the user has entered. True for one from a field, and false for one that was only in a
   * query.
   */
  entered: new Map<string, boolean>(),
})

/** The number rises whenever the shapes in this file change, so that unlike versions keep apart. */
const key = Symbol.for('clienterrors.1')

interface Shared extends ReturnType<typeof create> {
  /** Settles when the last request in line has ended. It is undefined while there is none. */
  line?: Promise<unknown> | undefined
}

export const shared = (): Shared => ((globalThis as { [key]?: Shared })[key] ??= create())
