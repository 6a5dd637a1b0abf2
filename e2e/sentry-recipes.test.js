// Runs the recipes of docs/sentry.md, as they stand there, with the real SDK.
/* global Sentry */
import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { after, before, test } from 'node:test'
import { bundle, startBrowser, startService, startSite, until } from './harness/index.js'

let service, chromium, sdk, manual

before(async () => {
  service = await startService()
  chromium = await startBrowser()
  sdk = await bundle(`import * as Sentry from '@sentry/browser'; window.Sentry = Sentry`)
  manual = await readFile(new URL('../docs/sentry.md', import.meta.url), 'utf8')
})

after(async () => {
  await chromium?.stop()
  await service?.stop()
})

/** Opens a page that runs the code block with the given name in it, as a plain script, whose names all other scripts see. */
async function open(t, name, user) {
  const recipe = [...manual.matchAll(/```js\n([^]*?)```/g)].map((match) => match[1]).find((code) => code.includes(`function ${name}(`))
  const site = await startSite(service)
  t.after(site.stop)
  site.serve('/sentry.js', sdk)
  const url = site.serve('/', `<script src="/sentry.js"></script><script>
    const dsn = 'http://key@127.0.0.1/1', tunnel = '${service.path}/sentry', getToken = async () => window.token
    ${recipe}</script>`)
  const page = await chromium.page(t, user)
  await page.goto(url)
  return { site, page }
}

const capture = (page, message) =>
  page.evaluate((message) => {
    Sentry.captureException(new Error(message))
    return Sentry.flush(60_000)
  }, message)

test('the bearer recipe follows a sign-in and a change of token within the page', async (t) => {
  const { page } = await open(t, 'withToken')
  await capture(page, 'signed out')
  for (const message of ['first', 'second']) {
    const user = await service.user()
    await page.evaluate((token) => (window.token = token), user.token)
    await capture(page, message)
    const rows = await user.reports(1)
    assert.deepEqual(rows.map((row) => row.message), [message])
    assert.doesNotMatch(JSON.stringify(rows[0].breadcrumbs), /client-errors/, "the SDK's own requests are in the trail")
  }
})

for (const name of ['withToken', 'orQueue']) {
  test(`the recipe with ${name} keeps the page's own requests in the trail`, async (t) => {
    const user = await service.user()
    const { page } = await open(t, name, user)
    await page.evaluate(() => fetch('/api/cart').then(({ status }) => status))
    await capture(page, 'no cart')
    const [{ breadcrumbs }] = await user.reports(1)
    assert.deepEqual(breadcrumbs.map(({ text }) => text), ['GET /api/cart 404'])
  })
}

const queued = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('sentry-offline').onsuccess = ({ target }) => {
          target.result.transaction('queue').objectStore('queue').getAll().onsuccess = ({ target }) =>
            resolve(target.result.map((envelope) => (typeof envelope === 'string' ? envelope : new TextDecoder().decode(envelope))).join())
        }
      }),
  )

test('the outage recipe delivers each event once, after a reload', async (t) => {
  const user = await service.user()
  const { site, page } = await open(t, 'orQueue', user)
  const outages = { gateway: { status: 502, body: 'Bad Gateway' }, refused: { drop: 'request' }, unanswered: { drop: 'answer' } }
  for (const [message, fault] of Object.entries(outages)) {
    site.faults = Array(100).fill(fault)
    await capture(page, message)
    await until(async () => (await queued(page)).includes(`"value":"${message}"`), 'the event to be queued')
  }
  await page.reload()
  site.faults = []
  await until(async () => !(await queued(page)).includes('"value"'), 'the queue to empty')
  assert.deepEqual((await user.reports(3)).map((row) => row.message).sort(), Object.keys(outages))
})
