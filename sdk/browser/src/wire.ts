// What the SDK and the service say to each other, beyond the app's own fields. A test compares it with
// openapi.yaml.
import type { Details, Report } from './types.js'

export const maxBreadcrumbs = 30
export const maxStackChars = 4000

export interface SentReport extends Report {
  reportId?: string
  /** The mark of the user who was signed in. */
  owner?: string | undefined
  /** The crash is the caller's for certain, and `owner` vouches only for its breadcrumbs. */
  byCaller?: boolean
  firstCrash?: boolean
}

export type Release = Pick<Details, 'app' | 'environment' | 'appVersion'>

export interface SessionRequest extends Release {
  started?: boolean
}

export interface AnswerBody {
  accepted?: unknown
  /** The caller's mark, or null if the service cannot tell just now. */
  owner?: unknown
  counted?: unknown
}

/** A report in sessionStorage, where another version of the SDK may find it. */
export interface StoredReport {
  body: string
  until: number
}
