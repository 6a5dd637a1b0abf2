// The README's snippet behind deploy/nginx, with a service that is stopped or hung.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { after, before, test } from 'node:test'
import { openInFirefox, snippet, startBrowser, startNginx, startService, startSite } from './harness/index.js'

let service, site, nginx, chromium
before(async () => {
  ;[service, site, chromium] = await Promise.all([startService(), startSite(), startBrowser()])
  nginx = await startNginx(service, site.origin)
  site.serve('/app.js', `function crash(message) { setTimeout(() => { throw new Error(message) }) }`)
  site.serve('/app', `<!doctype html>${snippet()}<script src="/app.js"></script><h1>Shop</h1><input><input type="password">`)
})
after(async () => {
  site?.stop()
  await Promise.all([chromium?.stop(), nginx?.stop(), service?.stop()])
})

const messages = async (user, count) => (await user.reports(count)).map(({ message }) => message).sort()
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
  const [regular, newcomer, first, second, third, fourth] = await Promise.all(Array.from({ length: 6 }, () => service.user()))
  const signIn = (page, user, httpOnly) => page.context().addCookies([{ name: 'sessionId', value: user.token, url: nginx.origin, httpOnly }])
  const [regularPage, sharedPage, hiddenCookiePage] = await Promise.all([visit(t, regular), visit(t, first), visit(t)])
  await signIn(hiddenCookiePage, third, true)
  await Promise.all([regularPage, sharedPage, hiddenCookiePage].map(loaded))
  await service.halt()

  await Promise.all([crashInVain(regularPage, 'before the reload'), crashInVain(sharedPage, 'first user'), crashInVain(hiddenCookiePage, 'third user')])
  await regularPage.reload()
  await loaded(regularPage)
  assert.deepEqual(await regularPage.evaluate(() => clientErrors.report('awaited')), {})
  await regularPage.goto(`${nginx.origin}/app?next`)

  await signIn(sharedPage, second, false)
  await sharedPage.reload()
  await hiddenCookiePage.fill('[type=password]', 'the next person')
  await signIn(hiddenCookiePage, fourth, true)

  const newcomerPage = await visit(t, newcomer)
  await crashInVain(newcomerPage, 'with no SDK')
  assert.deepEqual(await newcomerPage.evaluate(() => clientErrors.report('awaited with no SDK')), {})
  const backAt = Date.now()
  await service.start()

  await t.test('the queue outlasts a reload and a navigation, and empties by itself', async () => {
    assert.deepEqual(await messages(regular, 2), ['awaited', 'before the reload'])
    await regularPage.waitForFunction(() => !sessionStorage.length)
  })

  await t.test('a new visitor gets the SDK once it can be had, and crashes keep their time', async () => {
    assert.deepEqual(await messages(newcomer, 2), ['awaited with no SDK', 'with no SDK'])
    assert.ok((await newcomer.reports()).every(({ occurredAt }) => Date.parse(occurredAt) <= backAt))
  })

  await t.test("the next user of a tab does not get the last one's reports", async () => {
    for (const [page, user] of [[sharedPage, second], [hiddenCookiePage, fourth]]) {
      await loaded(page)
      await page.evaluate(() => clientErrors.report('own'))
      await flush(page)
      assert.deepEqual(await messages(user, 1), ['own'])
    }
    await signIn(sharedPage, first, false)
    await flush(sharedPage)
    assert.deepEqual(await messages(first, 1), ['first user'])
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
  const [{ message, route, appVersion }] = await newcomer.reports(1)
  assert.deepEqual([message, route, appVersion], ['No results for [personal] in [personal]', '/search', '1.0.0'])
  await page.evaluate(() => window.held('through the stub'))
  await newcomer.reports(2)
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

test('in Firefox, stacks arrive whole, and so does a crash as the page closes', async (t) => {
  const user = await service.user()
  site.serve('/firefox.js', `function total(cart) { return cart.lines.length }
    function pay() { try { total({}) } catch (cause) { throw new Error('unpaid', { cause }) } }
    setTimeout(pay)
    addEventListener('pagehide', function lastMoment() { throw new Error('last moment') })
    setInterval(() => clientErrors.early || window.close(), 50)`)
  site.serve('/tab', `<!doctype html>${snippet()}<script src="/firefox.js"></script>`)
  site.serve('/opener', `<script>document.cookie = 'sessionId=${user.token}'; open('/tab')</script>`)
  await openInFirefox(t, `${nginx.origin}/opener`)

  assert.deepEqual(await messages(user, 2), ['last moment', 'unpaid'])
  const { id, stack } = (await user.reports()).find(({ message }) => message === 'unpaid')
  assert.match(stack, /^Error: unpaid\npay@.*firefox\.js:2:\d+\n[^]*Caused by: TypeError: .*\ntotal@.*firefox\.js:1:\d+/)
  const { frames } = await user.get(`/${id}`)
  assert.deepEqual([frames[0].function, frames[0].line], ['pay', 2])
})
