import assert from 'node:assert/strict'
import { test } from 'node:test'
import { until } from './harness/index.js'
import { sdkSuite } from './harness/sdk.js'

const suite = sdkSuite({ PER_USER_PER_MINUTE: '20' })
const report = (page, message = 'x') =>
  page.evaluate((text) => clientErrors.report(new Error(text), { scope: 'test' }).catch((error) => ({ ...error })), message)

test('a lost answer stores one row', async (t) => {
  const { page, site, settled } = await suite.open(t)
  site.faults.push({ drop: 'answer' }, { drop: 'answer' })
  assert.deepEqual(await report(page), { accepted: true })
  await settled(1)
  assert.equal(site.posts.length, 3)
})

test('an answer that never comes times out, and is tried again', async (t) => {
  const { page, site, settled } = await suite.open(t, { attributes: 'data-timeout-ms="1000" data-retries="20"' })
  site.faults.push({ hold: new Promise(() => {}) })
  assert.deepEqual(await report(page), { accepted: true })
  await settled(1)
})

test("the service's refusal is an error with its details, and is never itself reported", async (t) => {
  const { page, site, uncaught } = await suite.open(t, { signedIn: false })
  const { name, status, code, hint, requestId } = await report(page)
  assert.deepEqual([name, status, code], ['AuthenticationError', 401, 'UNAUTHENTICATED'])
  assert.ok(hint && requestId)

  await page.addScriptTag({ url: site.serve('/more.js', 'clientErrors.report("not awaited"); clientErrors.capture("captured")') })
  await until(() => uncaught.length)
  await page.evaluate(() => clientErrors.flush())
  assert.deepEqual([site.posts.length, uncaught.length], [3, 1])
})

test('a token function is asked before each attempt', async (t) => {
  const { page, site, user } = await suite.open(t, { signedIn: false })
  await page.exposeFunction('currentToken', () => (site.posts.length ? user.token : 'stale'))
  await page.evaluate(() => clientErrors.configure({ token: window.currentToken }))
  site.faults.push({ status: 502 })
  assert.deepEqual(await report(page), { accepted: true })
  assert.deepEqual(site.posts.map(({ headers }) => headers.authorization), ['Bearer stale', `Bearer ${user.token}`])
})

test('over the limit, the automatic handlers go quiet', async (t) => {
  const { page, site, user } = await suite.open(t, { script: 'performance.now = () => 1' })
  const post = { method: 'POST', headers: { authorization: `Bearer ${user.token}` }, body: '{"scope":"s","message":"m"}' }
  let count = 0
  const result = await until(async () => {
    await Promise.all(Array.from({ length: 20 }, () => fetch(suite.service.url, post).then((answer) => answer.text())))
    const answer = await report(page, `try ${count++}`)
    return !answer.accepted && answer
  })
  assert.ok(result.retryAfterMs > 0)
  await page.evaluate(() => (reportError(new Error('quiet')), clientErrors.flush()))
  assert.equal(site.posts.length, count)
})

test('a CSP that forbids the endpoint costs the app a warning', async (t) => {
  const { page, site, uncaught, warnings } = await suite.open(t, {
    headers: { 'content-security-policy': "default-src 'none'; script-src 'self'" },
    script: 'throw new Error("own")',
  })
  await page.evaluate(() => clientErrors.flush())
  assert.ok(warnings.length)
  assert.deepEqual(await report(page), {})
  assert.deepEqual([uncaught, site.posts], [['own'], []])
})

for (const signIn of ['cookie', 'token']) {
  test(`an allowed origin reports with a ${signIn}`, async (t) => {
    const { page, user, settled } = await suite.open(t, { site: suite.other, src: suite.service.url, signedIn: signIn === 'cookie' })
    if (signIn === 'token') {
      assert.equal((await report(page)).name, 'AuthenticationError')
      await page.evaluate((token) => clientErrors.configure({ token }), user.token)
    }
    assert.deepEqual(await report(page), { accepted: true })
    await settled(1)
  })
}

test('an origin that is not allowed stores nothing, and fails open', async (t) => {
  const { page, settled } = await suite.open(t, { src: suite.service.url, attributes: 'data-retries="0"' })
  assert.deepEqual(await report(page), {})
  await settled(0)
})

test('reports made offline arrive when the network is back', async (t) => {
  const { page, user } = await suite.open(t)
  await page.context().setOffline(true)
  await page.evaluate(() => reportError(new Error('automatic')))
  assert.deepEqual(await report(page), {})
  await page.context().setOffline(false)
  assert.equal((await user.reports(2)).length, 2)
})

for (const [how, leave] of [
  ['closes', (page) => page.close({ runBeforeUnload: true })],
  ['goes elsewhere', (page) => page.goto(suite.other.serve('/next', 'next'))],
]) {
  test(`reports in flight, between attempts, queued and made at the last moment survive when the page ${how}`, async (t) => {
    const { page, site, user } = await suite.open(t, {
      script: 'addEventListener("pagehide", () => { throw new Error("last moment") })',
    })
    site.faults.push(...Array(4).fill({ drop: 'request' }))
    await report(page, 'queued')

    let release
    site.faults.push({ status: 503, headers: { 'retry-after': '60' } }, { hold: new Promise((resolve) => (release = resolve)) })
    const waiting = page.evaluate(() => new Promise((resolve) => {
      const realTimeout = setTimeout
      window.setTimeout = (callback, ms) => (ms === 60_000 ? resolve() : realTimeout(callback, ms))
      clientErrors.capture('between attempts')
    }))
    await waiting
    await page.evaluate(() => clientErrors.capture('in flight'))
    await until(() => site.posts.length === 6)
    await leave(page)
    await user.reports(3)
    release()

    const stored = (await user.reports(4)).map(({ message }) => message)
    assert.deepEqual(stored.sort(), ['between attempts', 'in flight', 'last moment', 'queued'])
  })
}

test("large reports all arrive, and leave room for the app's own beacon", async (t) => {
  const { page, settled } = await suite.open(t, { attributes: 'data-retries="0"' })
  const beaconTaken = await page.evaluate(() => {
    for (let i = 0; i < 15; i++) clientErrors.capture(`${i} ${'語 '.repeat(900)}`, { componentStack: '    at A\n'.repeat(500) })
    return navigator.sendBeacon('/analytics', 'x'.repeat(16_000))
  })
  assert.ok(beaconTaken)
  await settled(15)
})

test('a report arrives when the app has used up the keepalive quota', async (t) => {
  const { page, site, settled } = await suite.open(t)
  site.faults.push({ hold: new Promise(() => {}) })
  assert.ok(await page.evaluate((path) => navigator.sendBeacon(path, 'x'.repeat(65_500)), suite.service.path))
  await until(() => site.posts.length)
  assert.deepEqual(await report(page), { accepted: true })
  await settled(1)
})
