// The sessions of Sentry's real browser SDK, behind deploy/nginx, as GET P/releases counts them.
/* global Sentry */
import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { bundle, startBrowser, startNginx, startService, startSite, until } from './harness/index.js'

let chromium, site

before(async () => {
  chromium = await startBrowser()
  site = await startSite()
  site.serve('/sentry.js', await bundle(`import * as Sentry from '@sentry/browser'; window.Sentry = Sentry`))
  site.serve('/', '<script src="/sentry.js"></script>')
})

after(async () => {
  await chromium?.stop()
  site?.stop()
})

/** What a visitor does once Sentry has started. Each is one session, however often Sentry sends it. */
const fineVisits = [() => {}, () => history.pushState(null, '', '/cart'), () => Sentry.setUser({ id: 'ada' })]
const crashedVisits = [
  () => reportError(new Error('uncaught')),
  () => Sentry.captureException(new Error('caught')),
  () => {
    Sentry.captureException(new Error('caught first'))
    reportError(new Error('uncaught next'))
    Sentry.setUser({ id: 'ada' })
  },
]

/** Starts a service behind nginx. `visit` loads a page of a release, and `figures` reads the result. */
async function deploy(t, settings) {
  const service = await startService(settings)
  const nginx = await startNginx(service, site.origin)
  t.after(() => nginx.stop().then(service.stop))
  const admin = await service.user({ admin: true })

  async function visit(user, release, act, { isAtOnce = false } = {}) {
    const page = await chromium.page(t, user)
    await page.goto(nginx.origin)
    const started = page.waitForResponse((response) => response.request().postData()?.includes('{"type":"session"}'))
    const options = JSON.stringify({ dsn: 'https://key@shop.invalid/1', tunnel: `${service.path}/sentry`, release })
    await page.evaluate(`Sentry.init(${options}); ${isAtOnce ? `(${act})()` : ''}; null`)
    assert.equal((await started).status(), 200)
    if (!isAtOnce) await page.evaluate(act)
    await page.evaluate(() => Sentry.flush(60_000))
    await page.close()
  }

  /** Every release's sessions and rate. A last visit, to a release of its own, shows when the earlier ones have been counted. */
  async function figures() {
    await visit(admin, 'last', fineVisits[0])
    const items = await until(async () => {
      const { items } = await admin.get('/releases')
      return items.some(({ appVersion }) => appVersion === 'last') && items
    }, 'the sessions to be counted')
    return Object.fromEntries(items.filter(({ appVersion }) => appVersion !== 'last').map((item) => [item.appVersion, [item.sessions, item.crashFreeRate]]))
  }
  return { service, visit, figures }
}

test("each of a user's page loads is one session, and a signed-out visitor's is none", async (t) => {
  const { service, visit, figures } = await deploy(t)
  const user = await service.user()
  for (const act of [...fineVisits, ...crashedVisits]) await visit(user, '1.0.0', act)
  await visit(user, '1.1.0', fineVisits[0])
  await visit(user, '1.2.0', crashedVisits[2], { isAtOnce: true })
  for (const act of [fineVisits[0], crashedVisits[0]]) await visit(undefined, '1.1.0', act)
  assert.deepEqual(await figures(), { '1.0.0': [6, 0.5], '1.1.0': [1, 1], '1.2.0': [1, 0] })
})

test("with ALLOW_ANONYMOUS, a signed-out visitor's sessions count", async (t) => {
  const { visit, figures } = await deploy(t, { ALLOW_ANONYMOUS: 'true' })
  for (const act of [...fineVisits, crashedVisits[0]]) await visit(undefined, '1.0.0', act)
  assert.deepEqual(await figures(), { '1.0.0': [4, 0.75] })
})
