// The README's snippet behind deploy/nginx, with a service that is stopped or hung.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { after, before, test } from 'node:test'
import { snippet, startBrowser, startNginx, startService, startSite, until } from './harness/index.js'

let service, site, nginx, chromium
before(async () => {
  ;[service, site, chromium] = await Promise.all([startService(), startSite(), startBrowser()])
  nginx = await startNginx(service, site.origin)
  site.serve('/app.js', `function crash(message) { setTimeout(() => { throw new Error(message) }) }`)
  site.serve('/app', `<!doctype html>${snippet()}<script src="/app.js"></script><h1>Shop</h1><input>`)
})
after(async () => {
  site?.stop()
  await Promise.all([chromium?.stop(), nginx?.stop(), service?.stop()])
})

const messages = async (user, count) => (await user.reports(count)).map(({ message }) => message).sort()
const rowsOfAnyone = async (pattern, count) => {
  const admin = await service.user({ admin: true })
  return until(async () => {
    const rows = (await admin.get('?limit=100')).items.filter(({ message }) => pattern.test(message))
    return rows.length === count && rows
  }, `${count} reports like ${pattern}`)
}
const loaded = (page) => page.waitForFunction(() => !clientErrors.early)
const flush = (page) => page.evaluate(() => clientErrors.flush())

async function visit(t, user) {
  const page = await chromium.page(t, user)
  await page.goto(`${nginx.origin}/app`)
  return page
}

/** Throws in the page, and waits until the report has failed for good. */
async function crashInVain(page, message) {
  await Promise.all([page.waitForEvent('pageerror'), page.evaluate((text) => window.crash(text), message)])
  await flush(page)
}

test("the README's snippet is the one that the console shows", () => {
  assert.equal(snippet(), readFileSync(new URL('../sdk/browser/snippet.html', import.meta.url), 'utf8'))
})

test('with the service stopped', async (t) => {
  const [regular, newcomer] = await Promise.all([service.user(), service.user()])
  const regularPage = await visit(t, regular)
  await regularPage.evaluate(() => clientErrors.capture('before the outage'))
  await regular.reports(1)
  await service.halt()

  await crashInVain(regularPage, 'before the reload')
  await regularPage.reload()
  await loaded(regularPage)
  await regularPage.goto(`${nginx.origin}/app?next`)
  await loaded(regularPage)
  assert.deepEqual(await regularPage.evaluate(() => clientErrors.report('awaited')), {})

  const newcomerPage = await visit(t, newcomer)
  await crashInVain(newcomerPage, 'with no SDK')
  assert.deepEqual(await newcomerPage.evaluate(() => clientErrors.report('awaited with no SDK')), {})
  const backAt = Date.now()
  await service.start()

  await t.test('the queue outlasts a reload and a navigation, and empties by itself', async () => {
    assert.deepEqual(await messages(regular, 3), ['awaited', 'before the outage', 'before the reload'])
    await regularPage.waitForFunction(() => !Object.values(sessionStorage).join().includes('reportId'))
  })

  await t.test('a new visitor gets the SDK once it can be had. Their crashes keep their time, and nobody can say whose they were', async () => {
    const rows = await rowsOfAnyone(/no SDK/, 2)
    assert.ok(rows.every(({ occurredAt, userId }) => Date.parse(occurredAt) <= backAt && userId === null))
  })
})

test('with the service hung, the page loads, report answers, and nothing is lost or leaked', async (t) => {
  const [regular, newcomer] = await Promise.all([service.user(), service.user()])
  const regularPage = await visit(t, regular)
  await loaded(regularPage)
  service.hang()
  t.after(service.resume)

  const awaited = regularPage.evaluate(() => clientErrors.report('awaited'))
  // This waits for the load event. The newcomer has no cookie, but a token that the app gives late.
  const page = await visit(t)
  await page.getByText('Shop').waitFor()
  await page.locator('input').first().fill('knee surgery')
  await page.evaluate((token) => {
    document.querySelector('input').remove()
    window.held = clientErrors.capture
    history.pushState(null, '', '/search?city=Uppsala')
    console.error(new Error('No results for knee surgery in Uppsala'))
    history.pushState(null, '', '/elsewhere')
    clientErrors.configure({ token })
  }, newcomer.token)
  assert.ok(await page.evaluate(() => clientErrors.early.length))
  assert.deepEqual(await awaited, {})

  service.resume()
  assert.deepEqual(await messages(regular, 1), ['awaited'])
  const [{ message, route, appVersion }] = await rowsOfAnyone(/No results/, 1)
  assert.deepEqual([message, route, appVersion], ['No results for [personal] in [personal]', '/search', '1.0.0'])
  await page.evaluate(() => window.held('through the stub'))
  await until(async () => (await messages(newcomer)).includes('through the stub'))
})

test('the snippet works under a strict CSP, by nonce or by hash', async (t) => {
  const hash = createHash('sha256').update(/>([^]*)<\/script/.exec(snippet())[1]).digest('base64')
  for (const sources of ["'nonce-abc'", `'sha256-${hash}' 'self'`]) {
    const user = await service.user()
    const page = await chromium.page(t, user)
    const headers = { 'content-security-policy': `default-src 'none'; connect-src 'self'; script-src ${sources}` }
    site.serve('/strict', `<!doctype html>${snippet('nonce="abc"')}`, headers)
    await page.goto(`${nginx.origin}/strict`)
    await page.evaluate(() => reportError(new Error('strict')))
    assert.deepEqual(await messages(user, 1), ['strict'])
  }
})
