import { after, before, describe } from 'node:test'
import { engines } from './engines.js'
import { snippet, startService, startSite, until } from './index.js'
import { startTab } from './remote.js'

let visits = 0

/**
 * Runs the tests that `define` declares in Chromium, Firefox and WebKit, against one real service.
 * `define` gets the function that starts a visit. E2E_ENGINES names fewer engines.
 */
export function inEachEngine(settings, define) {
  const shared = {}
  before(async () => {
    shared.service = await startService(settings)
    const [admin, ada, bob] = await Promise.all([{ admin: true }, { id: 'ada' }, { id: 'bob' }].map(shared.service.user))
    Object.assign(shared, { admin, tokens: { ada: ada.token, bob: bob.token } })
  })
  after(() => shared.service?.stop())

  for (const engine of process.env.E2E_ENGINES?.split(',') ?? Object.keys(engines)) {
    describe(engine, () => {
      let tab
      before(async () => (tab = await startTab(engine)))
      after(() => tab?.stop())
      define((t, options) => startVisit(t, shared, tab, options), engine)
    })
  }
}

/**
 * Makes a site of its own for one test, and opens its page /app, unless `open` is false. The page has the README's snippet
 * and then `body`. ada is signed in at first. /as/ada, /as/bob and /as/nobody set the HttpOnly cookie, and the same
 * paths under /form redirect to /app as well.
 */
async function startVisit(t, { service, admin, tokens }, tab, { body = '', attributes = '', open = true } = {}) {
  const site = await startSite(service)
  const app = `app-${++visits}`
  t.after(async () => {
    await tab.clear()
    site.stop()
  })

  const ownSnippet = snippet(`data-app="${app}" ${attributes}`)
  const page = (path, html) => site.serve(path, `<!doctype html>${tab.agent}${html}`)
  for (const path of ['/app', '/next']) page(path, ownSnippet + body)
  for (const name of ['ada', 'bob', 'nobody']) {
    const cookie = { 'set-cookie': `sessionId=${tokens[name] ?? '; Max-Age=0'}; Path=/; HttpOnly`, 'cache-control': 'no-store' }
    site.serve(`/as/${name}`, `<!doctype html>${tab.agent}`, cookie)
    site.serve(`/form/as/${name}`, '', { ...cookie, location: '/app' })
  }

  const visit = {
    tab,
    site,
    app,
    admin,
    tokens,
    page,
    snippet: ownSnippet,
    run: tab.run,

    hasLoaded: () => tab.run(() => !clientErrors.early),

    /** Waits until the SDK has nothing in flight, and has loaded unless an outage prevents it. WebKit's reload does not use the cached one. */
    async idle() {
      const hasFailed = () => site.outage && tab.run(() => clientErrors.early?.some(([name]) => name === 'outage'))
      await until(async () => (await visit.hasLoaded()) || hasFailed(), 'the SDK to load')
      await tab.run(async () => {
        await new Promise((resolve) => setTimeout(resolve, 10))
        await clientErrors.flush()
        for (const page = window[Symbol.for('clienterrors.1')]; page?.line; ) await page.line
      })
    },

    async goto(path) {
      await tab.goto(site.origin + path)
      await visit.idle()
    },

    /** The app's rows, oldest first, once there are at least that many. */
    rows: (count = 0) =>
      until(async () => {
        const { items } = await admin.get(`?limit=100&app=${app}`)
        return items.length >= count && items.sort((a, b) => a.occurredAt.localeCompare(b.occurredAt) || a.id - b.id)
      }, `${count} stored reports`),

    /** The app's rows, once there are at least that many and the page has nothing more to send. */
    async settled(count) {
      await visit.idle()
      await visit.rows(count)
      await visit.idle()
      return visit.rows()
    },
  }
  await (open ? visit.goto('/form/as/ada') : tab.goto(`${site.origin}/as/ada`))
  return visit
}
