// A crash that the page notices by itself waits until the next task before it is reported. One crash
// often shows several times within a task: a framework logs it, React 18's development build throws
// it to the window twice, and then a boundary reports it with its own details. That report wins.
import { codeOf, messageOf } from './describe.js'
import { outsideZone } from './page.js'
import { shared, type Crash, type Pending } from './shared.js'
import { read, readText } from './util.js'

/** Bounds what a loop that throws without end can pile up in one task. */
const maxPending = 100

/**
 * React renders in slices, so the log with an error's component stack may come some tasks after the first.
 */
const logDelayMs = 250

/**
 * A render that is tried again throws a new error, which differs from the first in its outer frames alone.
 */
const keyOf = (thrown: unknown): string =>
  [messageOf(thrown), codeOf(thrown), readText(thrown, 'stack').split('\n', 4)].join()

export const reportPending = (): void => {
  const { pending } = shared()
  for (const waiting of pending.values()) waiting?.[1]()
  pending.clear()
}

const set = (key: string, waiting: Pending | null, delayMs?: number) => {
  const { pending } = shared()
  if (!pending.size) outsideZone(() => setTimeout(reportPending, delayMs))
  pending.set(key, waiting)
}

/**
 * Reports a crash in the next task, unless it is already pending or the app reports it first. `prepareReport`
 * runs now, to capture the route and the breadcrumbs, and returns the function that sends them.
 */
export const reportLater = (crash: Crash, prepareReport: () => () => void): void => {
  const { pending } = shared()
  if (pending.size >= maxPending) return
  const key = keyOf(crash.thrown)
  const earlier = pending.get(key)
  // React logs the bare error first, and a router then logs it with its component stack.
  if (earlier) earlier[0].componentStack ??= crash.componentStack
  if (earlier === undefined)
    set(key, [crash, prepareReport()], crash.scope === 'console.error' ? logDelayMs : undefined)
}

/** Notes that the app has reported a crash itself, perhaps through a stand-in that withholds its message. */
export const markReported = (thrown: unknown): void => {
  set(keyOf(read(thrown, 'withheld') ?? thrown), null)
}
