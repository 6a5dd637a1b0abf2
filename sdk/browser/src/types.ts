/** What the app knows about a failure, or about the page as a whole. */
export interface Details {
  /** Where in the app it happened, such as `checkout`. */
  scope?: string | undefined
  componentStack?: string | null | undefined
  /** The id of the request that failed, to match with server logs. */
  requestId?: string | number | undefined
  /** Default: the error's `digest`, `code` or HTTP status. */
  errorCode?: string | number | undefined
  /** Default: the page's path, with a hash router's. */
  route?: string | undefined
  partType?: string | undefined
  renderType?: string | undefined
  app?: string | undefined
  environment?: string | undefined
  appVersion?: string | undefined
  /** Labels to filter reports by. They add to those set before, and `undefined` removes one. */
  tags?: Record<string, string | number | boolean | undefined> | undefined
  /**
   * Reports with equal fingerprints are one group. With `{{ default }}` as an element, the others split the
   * usual group.
   */
  fingerprint?: string | readonly string[] | undefined
  conversationId?: number | undefined
  messageId?: number | undefined
  turnId?: number | undefined
}

/** One step that led to a crash. */
export interface Breadcrumb {
  /** Epoch milliseconds. */
  at: number
  type: 'navigation' | 'request' | 'click' | 'input' | 'custom'
  text: string
}

/** The body of `POST P`. */
export interface Report extends Details {
  scope: string
  message: string
  errorName?: string | undefined
  stack?: string | undefined
  breadcrumbs?: Breadcrumb[] | undefined
  occurredAt: number
}

/** Empty when the service has not answered, `failOpen` is on, and the report is queued. */
export interface Result {
  /** True when stored; false when dropped, by the service's limit or by this client. */
  accepted?: boolean
  /** How long the service asked for quiet. */
  retryAfterMs?: number | undefined
}

export interface Client {
  /**
   * Sends a report and gives the outcome within 5 s. Rejects with a `ClientErrorsError` when the service
   * refuses it.
   */
  report: (error: unknown, details?: Details) => Promise<Result>
  /** Reports as the automatic handlers do: in the background, and never throwing. */
  capture: (error: unknown, details?: Details) => void
  /** Adds details to all later reports. `undefined` removes one. */
  setContext: (details: Details) => void
  /** Adds a step of the app's own to the trail of later reports. */
  addBreadcrumb: (text: string) => void
  /** Changes settings; those left out keep their values. */
  configure: (options: Options) => void
  /** Tries again what waits for the network, and resolves when nothing is in flight. Never rejects. */
  flush: () => Promise<void>
  /** Removes the client's listeners and stored queue, and drops later reports. Those in flight go on. */
  close: () => void
}

export interface Settings {
  /** The service's URL or path. Default: `/qqq/v1/assistant/client-errors`. */
  endpoint: string
  /** Which of the team's apps this is. */
  app: string
  /** Such as `production` or `staging`. */
  environment: string
  appVersion: string
  /** A bearer token, or a function that is asked before each attempt. Without one, cookies sign in. */
  token: string | (() => string | null | undefined | Promise<string | null | undefined>)
  /**
   * The signed-in user's id. It is optional and never sent. A change tells the SDK when to ask the service
   * who is signed in.
   */
  user: string | number | null
  /** Whether an unreachable service gives a warning and `{}`, not an error. Default: true. */
  failOpen: boolean
  /** Attempts after the first. Default: 3. */
  retries: number
  /** For each attempt. Default: 10,000. */
  timeoutMs: number
  /** More key names whose values are secret. */
  redactKeys: readonly string[]
  /** Returns the report to send, which is then redacted, or null to drop it. */
  beforeSend: (report: Report) => Report | null
  /** With false, only error names and stack frames leave the page. Default: true. */
  sendMessages: boolean
  /** Drops errors that are not the app's, such as those of extensions and in-app browsers. Default: true. */
  dropNoise: boolean
  /** Drops errors whose `Name: message` contains one of these texts or matches one of these patterns. */
  ignoreErrors: readonly (string | RegExp)[]
  /**
   * Reports errors passed to `console.error`, which is where frameworks put the crashes that they catch.
   * Default: true.
   */
  captureConsole: boolean
  /** Sends the navigations, requests, clicks and inputs that led to a crash. Default: true. */
  breadcrumbs: boolean
  /** Counts one session for each tab's visit, which gives a release its crash-free rate. Default: true. */
  sessions: boolean
}

export type Options = { [Name in keyof Settings]?: Settings[Name] | undefined }

declare global {
  /** The client started by `init`, the snippet or the script tag. */
  var clientErrors: Client | undefined
}
