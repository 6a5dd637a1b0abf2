/** What the app knows about a failure, or about the page as a whole. */
export interface Details {
  /** Where in the app it happened, such as `checkout`. */
  scope?: string | undefined
  componentStack?: string | null | undefined
  /** The id of the request that failed, to match with server logs. */
  requestId?: string | undefined
  /** Default: `location.pathname`. */
  route?: string | undefined
  partType?: string | undefined
  renderType?: string | undefined
  appVersion?: string | undefined
  conversationId?: number | undefined
  messageId?: number | undefined
  turnId?: number | undefined
}

/** The body of `POST P`. */
export interface Report extends Details {
  scope: string
  message: string
  errorName?: string | undefined
  stack?: string | undefined
  occurredAt: number
}

/** Empty when the service could not be reached and `failOpen` is on. */
export interface Result {
  /** True when stored; false when dropped, by the service's limit or by this client. */
  accepted?: boolean
  /** How long the service asked for quiet. */
  retryAfterMs?: number | undefined
}

export interface Client {
  /** Sends a report and gives the outcome. Rejects with a `ClientErrorsError` when the service refuses it. */
  report: (error: unknown, details?: Details) => Promise<Result>
  /** Reports as the automatic handlers do: in the background, and never throwing. */
  capture: (error: unknown, details?: Details) => void
  /** Adds details to all later reports. `undefined` removes one. */
  setContext: (details: Details) => void
  /** Changes settings; those left out keep their values. */
  configure: (options: Options) => void
  /** Tries again what waits for the network, and resolves when nothing is in flight. Never rejects. */
  flush: () => Promise<void>
  /** Removes the client's listeners and drops later reports. Those in flight go on. */
  close: () => void
}

export interface Settings {
  /** The service's URL or path. Default: `/qqq/v1/assistant/client-errors`. */
  endpoint: string
  appVersion: string
  /** A bearer token, or a function that is asked before each attempt. Without one, cookies sign in. */
  token: string | (() => string | null | undefined | Promise<string | null | undefined>)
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
  /** Drops extension-only stacks, ResizeObserver notices and a bare "Script error.". Default: true. */
  dropNoise: boolean
}

export type Options = { [Name in keyof Settings]?: Settings[Name] | undefined }

declare global {
  /** The client started by `init` or by the script tag. */
  var clientErrors: Client | undefined
}
