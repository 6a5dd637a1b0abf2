/* global Sentry, mount */
import assert from 'node:assert/strict'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { bundle, startBrowser, startService, startSite, until } from './harness/index.js'
import { buildShop, bugs } from './sentry-shop.js'

const limit = 12
let service, chromium, site, dist

before(async () => {
  site = await startSite()
  service = site.service = await startService({ ALLOWED_ORIGINS: site.origin, PER_USER_PER_MINUTE: String(limit) })
  chromium = await startBrowser()
  dist = await mkdtemp(join(tmpdir(), 'shop-'))
  await buildShop(dist)
  site.serve('/shop.js', await readFile(join(dist, 'shop.js')))
  site.serve('/cart', '<div id="root"></div><script src="/shop.js"></script>')
  site.serve('/sentry.js', await bundle(`import * as Sentry from '@sentry/browser'; window.Sentry = Sentry`))
  site.serve('/plain', '<script src="/sentry.js"></script>')
})

after(async () => {
  await chromium?.stop()
  site?.stop()
  await service?.stop()
  await rm(dist, { recursive: true })
})

const dsnAt = (origin) => `${origin.replace('//', '//key@')}${service.path}/sentry/1`
const ways = {
  'by tunnel': () => ({ dsn: 'https://key@shop.invalid/1', tunnel: `${service.path}/sentry` }),
  'by DSN': () => ({ dsn: dsnAt(site.origin) }),
  'by DSN on another origin, with the cookie': () => ({
    dsn: dsnAt(service.origin),
    transportOptions: { fetchOptions: { credentials: 'include' } },
  }),
  'by DSN on another origin, with a token': (user) => ({
    dsn: dsnAt(service.origin),
    transportOptions: { headers: { Authorization: `Bearer ${user.token}` } },
  }),
}

async function open(t, user, path, options) {
  const page = await chromium.page(t, user)
  await page.goto(site.origin + path)
  await page.evaluate((options) => void Sentry.init(options), options)
  return page
}

for (const [way, options] of Object.entries(ways)) {
  test(`@sentry/browser ${way} stores nothing private, and backs off at the limit`, async (t) => {
    const user = await service.user()
    const page = await open(t, user, '/plain?coupon=private', { ...options(user), release: '1.0.0', sendDefaultPii: true })
    let events = 0
    page.on('request', (request) => (events += request.postData()?.includes('{"type":"event"}') ? 1 : 0))
    const capture = (message) =>
      page.evaluate((message) => {
        Sentry.captureMessage(message)
        return Sentry.flush()
      }, message)

    await page.evaluate(() => {
      Sentry.setUser({ id: 'private' })
      Sentry.setExtra('cart', 'private')
      console.log('private')
      Sentry.addBreadcrumb({ message: 'mailed ada@private.example' })
      Sentry.setTags({ requestId: 'req-7', plan: 'pro', password: 'private' })
      Sentry.captureException(new TypeError('no card for ada@example.com', { cause: new RangeError('expired') }), {
        attachments: [{ filename: 'cart.txt', data: 'private\ntext' }],
      })
    })
    const [row] = await user.reports(1)
    assert.deepEqual(
      [row.errorName, row.message, row.route, row.appVersion, row.requestId],
      ['TypeError', 'no card for [email]', '/plain', '1.0.0', 'req-7'],
    )
    assert.match(row.stack, /\nCaused by: RangeError: expired/)
    assert.deepEqual([row.tags.plan, row.breadcrumbs.map((crumb) => crumb.text)], ['pro', ['mailed [email]']])
    assert.doesNotMatch(JSON.stringify(row), /private/)

    let refused = false
    page.on('response', (response) => (refused ||= response.status() === 429))
    await until(async () => (await capture(`storm ${events}`)) && refused, 'a 429')
    const sent = events
    for (let i = 0; i < 5; i++) await capture(`unsent ${i}`)
    assert.equal(events, sent)
    assert.ok(sent > limit)
  })
}

for (const way of ['by tunnel', 'by DSN']) {
  test(`@sentry/react ${way} has its stack mapped in the console`, async (t) => {
    const user = await service.user({ admin: true })
    const release = way.replace(' ', '-')
    await upload(user, release)
    const page = await open(t, user, '/cart', { ...ways[way](), release })
    await page.evaluate(() => mount())
    await page.click('#render')

    const [row] = await user.reports(1)
    assert.deepEqual([row.scope, row.errorName], ['error-boundary', 'TypeError'])
    assert.match(row.componentStack, /shop\.js:\d+:\d+[^]*at main/)
    assert.doesNotMatch(row.stack, /ErrorBoundary/)
    const [top] = (await user.get(`/${row.id}`)).frames
    assert.deepEqual([top.original.file.split('/').pop(), top.original.line], ['cart.jsx', 4])

    await page.goto(`${service.url}/console/reports/${row.id}`)
    assert.match(await page.innerText('main'), /cart\.jsx:4[^]*item\.product\.name/)
  })
}

for (const mapped of [false, true]) {
  test(`each bug is one group through Sentry's SDK and ours, ${mapped ? 'with' : 'without'} source maps`, async (t) => {
    const release = `both-${mapped}`
    const [theirs, ours] = [await service.user({ admin: true }), await service.user()]
    if (mapped) await upload(theirs, release)
    const sentryPage = await open(t, theirs, '/cart', { ...ways['by tunnel'](), release })
    const ourPage = await chromium.page(t, ours)
    await ourPage.goto(`${site.origin}/cart`)
    await ourPage.addScriptTag({ url: `${service.path}/sdk.js` })
    await ourPage.evaluate((appVersion) => clientErrors.configure({ appVersion }), release)

    const groups = []
    for (const [page, user] of [[sentryPage, theirs], [ourPage, ours]]) {
      await page.evaluate(() => mount())
      for (const [index, bug] of bugs.entries()) {
        await page.click(`#${bug}`)
        await user.reports(index + 1)
      }
      const rows = await until(async () => {
        const rows = await user.reports()
        return rows.every((row) => row.groupId) && rows
      }, 'groups')
      groups.push(Object.fromEntries(rows.map((row, index) => [bugs[index], row.groupId])))
    }
    assert.deepEqual(groups[0], groups[1])
    assert.equal(new Set(Object.values(groups[0])).size, bugs.length)
  })
}

const upload = (admin, release) =>
  service.run('sourcemaps', 'upload', '--url', service.url, '--token', admin.token, '--app-version', release, dist)
