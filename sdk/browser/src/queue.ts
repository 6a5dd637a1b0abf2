// The reports that have yet to be stored. They are mirrored in sessionStorage, for the tab's next page.
import type { ClientErrorsError } from './errors.js'
import { shared } from './shared.js'
import type { Stamp, Timeline } from './timeline.js'
import type { Result, Settings } from './types.js'
import { safely } from './util.js'
import type { SentReport, StoredReport } from './wire.js'

const maxQueued = 25

export interface Entry {
  /**
   * The key in sessionStorage. Each report has its own, so that frames and clients do not overwrite each
   * other's.
   */
  key: string
  report: SentReport
  stamp: Stamp
  /** When the report is given up. 0 for one that is not to be queued. */
  until: number
  /**
   * Whether it has had to wait for the service. The user's limit and a missing sign-in then delay it, and do
   * not drop it.
   */
  isBacklog?: boolean
  /** Whether the snippet has told the app that it is queued. No limit of the SDK's may then drop it. */
  isPromised?: boolean
  /** The outcome of the latest attempt. */
  outcome?: Result | ClientErrorsError
  /** Called when it is certain that the report will not be stored. */
  onLost?: () => void
}

export const createQueue = (settings: Settings, timeline: Timeline, closed: AbortSignal) => {
  /** The first entry is the one that was tried the longest ago. */
  const entries = new Set<Entry>()
  const { claimed } = shared()

  // Storage may be forbidden or full. The queue then lasts as long as the page.
  const remove = (entry: Entry) => {
    entries.delete(entry)
    claimed.delete(entry.key)
    safely(() => sessionStorage.removeItem(entry.key))
  }
  closed.addEventListener('abort', () => entries.forEach(remove))

  /** Puts an entry at the end, or moves it there. False if it may not wait, or there is no room. */
  const add = (entry: Entry): boolean => {
    const hasRoom = entries.delete(entry) || entries.size < maxQueued || entry.isPromised
    if (!hasRoom || entry.until <= Date.now() || closed.aborted) return false
    entries.add(entry)
    claimed.add(entry.key)
    const stored: StoredReport = {
      body: JSON.stringify(timeline.sign(entry.report, entry.stamp)),
      until: entry.until,
    }
    safely(() => sessionStorage.setItem(entry.key, JSON.stringify(stored)))
    return true
  }

  /** Takes over what earlier pages in this tab have left. */
  const restore = () =>
    safely(() => {
      for (const [key, json] of Object.entries<string>(sessionStorage)) {
        if (!key.startsWith(`${settings.endpoint} `) || claimed.has(key)) continue
        const { body, until } = JSON.parse(json) as StoredReport
        // It keeps the owner that it was stored with.
        const stamp = { period: { at: 0, isOver: true }, steps: [] }
        entries.add({ key, report: JSON.parse(body) as SentReport, stamp, until, isBacklog: true })
        claimed.add(key)
      }
    })

  return { entries, add, remove, restore }
}
