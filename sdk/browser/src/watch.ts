// Watches a page for crashes and for the steps that lead to them. The snippet tells the same handlers what it
// has seen.
import { crashEvents, fromConsole } from './crashes.js'
import { hook, listen, routeOf } from './page.js'
import { followRequests, hookRequests } from './requests.js'
import { selectorOf } from './selector.js'
import { shared, type Crash } from './shared.js'
import { rememberAppWords, rememberField, rememberUrl } from './typed.js'
import type { Breadcrumb, Settings } from './types.js'
import { safely } from './util.js'

/** What the client does with what is seen. */
export interface Observer {
  onCrash: (crash: Crash) => void
  onStep: (type: Breadcrumb['type'], text: string) => void
  /**
   * A request has succeeded that may have changed something at the app's own site, such as who is signed in.
   */
  onWrite: () => void
}

/** An event's target, inside any open shadow tree. Once the event is over, only the outermost is known. */
export const targetOf = (event: Event) => (event.composedPath()[0] ?? event.target) as HTMLInputElement

export const watchPage = (
  settings: Settings,
  observer: Observer,
  closed: AbortSignal,
  snippetHooksRequests: boolean,
) => {
  const { watchers } = shared()
  watchers.push(observer.onCrash)
  closed.addEventListener('abort', () => watchers.splice(watchers.indexOf(observer.onCrash), 1))

  /** Whichever client sees a crash, the newest reports it. */
  const onCrash = (crash: Crash | undefined) => {
    if (crash) watchers.at(-1)?.(crash)
  }

  let route = ''
  const onUrl = (href: string, isBeforeRender?: boolean) => {
    rememberUrl(href, isBeforeRender)
    // Routers also replace the state of the same page, as for its scroll position.
    if (route !== routeOf(href)) observer.onStep('navigation', (route = routeOf(href)))
  }
  const onNavigation = () => onUrl(location.href, true)

  const onControl = (event: Event, value?: string, target = targetOf(event)) => {
    const selector = selectorOf(target)
    // A keystroke that the snippet has kept comes with its value.
    if (event.type === 'input') rememberField(target, value)
    else rememberAppWords(selector)
    observer.onStep(event.type as 'click' | 'input', selector)
  }

  const events: Record<string, typeof onControl> = { click: onControl, input: onControl }
  for (const [type, findCrash] of Object.entries(crashEvents)) {
    events[type] = (event) => onCrash(findCrash(event))
  }
  for (const [type, handler] of Object.entries(events)) listen(type, handler, closed)
  listen('popstate', onNavigation, closed)

  const requests = followRequests(settings, observer)
  const onConsole = (args: unknown[]) => onCrash(fromConsole(args))

  const hookSteps = () => {
    if (!snippetHooksRequests) hookRequests(requests)
    for (const name of ['pushState', 'replaceState']) {
      // A hook on `history` itself would hide the prototype's later wrappers. But an earlier one there hides
      // the prototype.
      safely(() => hook(Object.hasOwn(history, name) ? history : History.prototype, name, onNavigation))
    }
  }

  let hasConsoleHook = false
  let hasStepHooks = false
  return {
    onUrl,
    events,

    /**
     * The snippet's hooks stay for good, since a library may have kept the `fetch` or the `console.error`
     * that it found.
     */
    hooks: { ...requests, console: onConsole },

    /** Wraps what the settings need. Nothing is wrapped until its setting is on. */
    refresh() {
      if (settings.captureConsole && !hasConsoleHook) hook(console, 'error', onConsole)
      if (settings.breadcrumbs && !hasStepHooks) hookSteps()
      hasConsoleHook ||= settings.captureConsole
      hasStepHooks ||= settings.breadcrumbs
    },
  }
}
