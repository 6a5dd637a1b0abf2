// Who was signed in when. The page cannot read an HttpOnly cookie, so only the service can say. Each of its
// answers holds a mark of the caller. A report carries the mark of the time of its crash, and the service
// stores it under its caller only if the two agree.
//
// The page's life is divided into periods, at each moment at which the user may have changed. A crash or a
// breadcrumb belongs to the user whom the service named for its period, and otherwise to nobody.
import { readNote, writeNote } from './page.js'
import type { Settings } from './types.js'
import type { SentReport } from './wire.js'

/**
 * An answer speaks for a period that began up to this long before the request, which is too short for a
 * person to sign in.
 */
const promptMs = 3000

/**
 * One user's unbroken stay. A mark is `ID.SEAL`: the id names the user, and the seal lets the service scrub
 * their name.
 */
interface Stay {
  mark: string
}

export interface Period {
  /** When it began. */
  at: number
  /** Absent until the service has said who was signed in. */
  stay?: Stay
  /** Whether the user may have changed since. */
  isOver?: boolean
}

/** When a crash and its breadcrumbs happened. */
export interface Stamp {
  period: Period
  steps: readonly { at: number; period: Period }[]
}

const idOf = (mark: string) => mark.split('.')[0]

/** A mark that names nobody. */
const withoutId = (mark: string) => mark.replace(/^[^.]*/, '')

export type Timeline = ReturnType<typeof createTimeline>

export const createTimeline = (settings: Settings, startedAt: number) => {
  const key = `clienterrors owner ${settings.endpoint}`
  /** The user whom the service named last in this tab. */
  let latest: Stay = { mark: readNote(key) ?? '' }
  let current: Period = { at: startedAt }
  /** The periods that a request made now can speak for. */
  let recent = [current]

  const stillRecent = () => (recent = recent.filter((period) => Date.now() - period.at <= promptMs))

  return {
    current: () => current,

    /** Starts a period, since the user may have changed. */
    divide(at: number) {
      current.isOver = true
      stillRecent().push((current = { at }))
    },

    /** Notes that the service could not be asked. A later answer cannot speak for the time before. */
    fail: () => {
      recent = []
    },

    /** Called as a request leaves. It gives the function that takes the mark in its answer. */
    witness() {
      const period = current
      const covered = [...stillRecent()]
      return (mark: string) => {
        writeNote(key, mark)
        if (idOf(mark) === idOf(latest.mark)) {
          latest.mark = mark
          for (const each of [...covered, period]) each.stay ??= latest
          return
        }
        // A period that began signed out is still open while it is recent, since apps give their token a
        // moment after they load.
        const isOpen = covered.includes(period) && !period.stay?.mark
        // Nobody knows just when the last user left, so nothing from their stay may become theirs if they
        // return.
        latest.mark = withoutId(latest.mark)
        latest = { mark }
        if (isOpen) {
          period.stay = latest
        } else if (period === current) {
          period.isOver = true
          current = { at: Date.now(), stay: latest }
        }
      }
    },

    /** Gives the report with its owner's mark, and without the breadcrumbs of anyone else. */
    sign(report: SentReport, { period, steps }: Stamp): SentReport {
      // While a period lasts, the delivery itself shows whether the last user is still there.
      const stay = period.stay ?? (period.isOver ? { mark: withoutId(latest.mark) } : latest)
      const foreignTimes = steps
        .filter((step) => step.period !== period && step.period.stay !== stay)
        .map(({ at }) => at)
      // The service looks for the mark at the start of the body.
      return {
        owner: stay.mark,
        ...report,
        breadcrumbs: report.breadcrumbs?.filter(({ at }) => !foreignTimes.includes(at)),
      }
    },
  }
}
