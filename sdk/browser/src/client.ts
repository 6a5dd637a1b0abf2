import { isOutage, noAnswer } from './attempt.js'
import { createDelivery } from './delivery.js'
import { ClientErrorsError } from './errors.js'
import { createFloodLimiter } from './flood.js'
import { after, listen, routeOf } from './page.js'
import { markReported, reportLater, reportPending } from './pending.js'
import { prepare, type Draft } from './prepare.js'
import { merge } from './settings.js'
import type { Crash } from './shared.js'
import type { Stub } from './stub.js'
import { withStep, type Step } from './trail.js'
import { rememberInput } from './typed.js'
import type { Breadcrumb, Client, Details, Options, Result, Settings } from './types.js'
import { safely, warn } from './util.js'
import { targetOf, watchPage } from './watch.js'

/** The longest that `report` keeps its caller waiting. Sending goes on after that. */
const maxWaitMs = 5000

const withDetails = (base: Details, details?: Details): Details => ({
  ...base,
  ...details,
  tags: details?.tags ? { ...base.tags, ...details.tags } : base.tags,
})

/**
 * Makes a client. The page's client also watches for crashes and counts a session, and begins with what the
 * snippet has kept. `options` are the settings that were in force from the start, before any call of
 * `configure`.
 */
export const start = (settings: Settings, options: Options, watchesPage: boolean, stub?: Stub): Client => {
  const closing = new AbortController()
  const closed = closing.signal
  const floodLimiter = createFloodLimiter()
  let context: Details = {}
  let trail: readonly Step[] = []
  /** The early call that is being replayed, whose time and URL stand in for the present ones. */
  let replayed = stub?.early?.[0]

  const now = () => replayed?.[2] ?? Date.now()

  const releaseOf = ({
    app = settings.app,
    environment = settings.environment,
    appVersion = settings.appVersion,
  }: Details) => ({ app, environment, appVersion })

  const delivery = createDelivery(settings, closed, now, () =>
    watchesPage && settings.sessions ? releaseOf(context) : undefined,
  )
  const { timeline, outbox, changes } = delivery

  const addStep = (type: Breadcrumb['type'], text: string) => {
    // While a page loads, only a click shows that somebody is there.
    const isLoading = replayed ?? !trail.length
    if (isLoading ? type === 'click' : type !== 'request') changes.onAction()
    trail = withStep(trail, { at: now(), type, text, period: timeline.current() })
  }

  /** Notes what the page knows at the moment of a crash. */
  const draft = (thrown: unknown, details?: Details): Draft => {
    if (!replayed) changes.onAction()
    const given = withDetails(context, details)
    return {
      thrown,
      stamp: { period: timeline.current(), steps: trail },
      context: {
        breadcrumbs: settings.breadcrumbs ? trail.map(({ period, ...step }) => step) : undefined,
        ...given,
        ...releaseOf(given),
        // An app's own detail of this name must not pass for the mark.
        owner: undefined,
        scope: given.scope || 'manual',
        route: given.route ?? safely(() => routeOf(replayed?.[3] ?? location.href)),
        occurredAt: now(),
      },
    }
  }

  const sendInBackground = (crash: Draft) => {
    if (closed.aborted || outbox.isQuiet() || safely(() => crash.thrown instanceof ClientErrorsError)) return
    const entry = prepare(settings, floodLimiter, crash)
    if (!entry) return
    void delivery.send(entry).then((outcome) => {
      if (outcome instanceof ClientErrorsError) warn(outcome)
    })
  }

  const onCrash = (crash: Crash) => {
    if (crash.scope === 'console.error' && !settings.captureConsole) return
    reportLater(crash, () => {
      const noted = { ...draft(crash.thrown, { scope: crash.scope }), frame: crash.frame }
      return () => {
        noted.context.componentStack ??= crash.componentStack
        sendInBackground(noted)
      }
    })
    // A page that is leaving has no next task.
    if (timeline.current().isOver) reportPending()
  }

  const client: Client = {
    async report(thrown, details) {
      markReported(thrown)
      const entry =
        !closed.aborted && prepare(settings, floodLimiter, { ...draft(thrown, details), askedOf: 'client' })
      if (!entry) return { accepted: false }
      const outcome = await new Promise<Result | ClientErrorsError>((resolve) => {
        const cancel = after(maxWaitMs, () => resolve(entry.outcome ?? noAnswer(settings)))
        void delivery.send(entry).then(resolve).then(cancel)
      })
      if (!(outcome instanceof ClientErrorsError)) return outbox.queue.entries.has(entry) ? {} : outcome
      if (!settings.failOpen || !isOutage(outcome)) throw outcome
      warn(outcome)
      // Once the app is told that it is queued, the user's limit may no longer drop it.
      entry.isBacklog = outbox.queue.entries.has(entry)
      return entry.isBacklog ? {} : { accepted: false }
    },
    capture(thrown, details) {
      markReported(thrown)
      safely(() => sendInBackground(draft(thrown, details)))
    },
    addBreadcrumb: (text) => safely(() => addStep('custom', text)),
    setContext(details) {
      context = withDetails(context, details)
      delivery.refresh()
    },
    configure(changed) {
      Object.assign(settings, merge(settings, changed))
      watcher?.refresh()
      changes.configure(changed)
      delivery.refresh()
    },
    flush() {
      reportPending()
      return outbox.flush()
    },
    close() {
      reportPending()
      closing.abort()
    },
  }

  changes.configure(options)
  listen('input', (event) => rememberInput(targetOf(event)), closed)
  const watcher = watchesPage
    ? watchPage(settings, { onCrash, onStep: addStep, onWrite: changes.onWrite }, closed, !!stub?.src)
    : undefined

  const earlyHandlers: Record<string, unknown> = {
    ...client,
    ...watcher?.hooks,
    ...watcher?.events,
    // The caller has had its answer.
    report(thrown: unknown, details?: Details) {
      markReported(thrown)
      sendInBackground({ ...draft(thrown, details), askedOf: 'snippet' })
    },
    // The settings are in force already, but a change of user counts from its own time.
    configure: changes.configure,
    outage: timeline.fail,
  }
  for (replayed of stub?.early ?? []) {
    const [name, args, , href] = replayed
    safely(() => watcher?.onUrl(href))
    safely(() => (earlyHandlers[name] as (...args: unknown[]) => unknown)(...args))
  }
  replayed = undefined
  safely(() => watcher?.onUrl(location.href))
  watcher?.refresh()
  delivery.refresh()

  // The app may hold on to the stub, so the stub becomes the client.
  return stub ? Object.assign(stub, client, watcher?.hooks, { early: undefined }) : client
}
