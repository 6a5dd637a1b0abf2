import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { until } from './harness/index.js'
import { sdkSuite } from './harness/sdk.js'

const table = JSON.parse(readFileSync(new URL('../sdk/retry-cases.json', import.meta.url)))
const suite = sdkSuite()

/** The classes that an error of each kind is an instance of, below the base. */
const classes = {
  base: [],
  connection: ['ConnectionError', 'RetryableError'],
  rateLimit: ['RateLimitError', 'RetryableError'],
  server: ['RetryableError', 'ServerError'],
  authentication: ['AuthenticationError'],
  forbidden: ['ForbiddenError'],
  notFound: ['NotFoundError'],
  validation: ['ValidationError'],
}

/** In the page: reports on a clock that notes waits without waiting, and times out only when told. */
async function report({ now, options }) {
  const timeoutMs = 999_999
  const waitsMs = []
  const realTimeout = setTimeout
  Date.now = () => Date.parse(now) + waitsMs.reduce((sum, ms) => sum + ms, 0)
  window.setTimeout = (callback, ms) => {
    if (ms === undefined) return realTimeout(callback)
    if (ms === timeoutMs) return void (window.timeOut = callback)
    waitsMs.push(ms)
    return realTimeout(callback)
  }
  // The bound on the caller's wait is not under test here.
  window.setInterval = () => 0
  clientErrors.configure({ timeoutMs, ...options })
  try {
    return { waitsMs, result: await clientErrors.report(new Error('x')) }
  } catch (error) {
    const instanceOf = Object.keys(clientErrors).filter((name) => name.endsWith('Error') && error instanceof clientErrors[name])
    return { waitsMs, instanceOf, error: { ...error, message: error.message } }
  }
}

test('the retry cases that both SDKs share', async (t) => {
  const { page, site, warnings, uncaught } = await suite.open(t)
  for (const { name, options, answers, waitsMs, result, retryAfterMs, error } of table.cases) {
    await t.test(name, async () => {
      await page.reload()
      site.posts.length = warnings.length = 0
      site.faults = answers.map(({ fault, ...answer }) => ({ drop: { drop: 'request' }, hang: { hold: new Promise(() => {}) } })[fault] ?? answer)

      const reported = page.evaluate(report, { now: table.now, options })
      for (const [index, { fault }] of answers.entries()) {
        if (fault !== 'hang') continue
        await until(() => site.posts.length > index)
        await page.evaluate(() => window.timeOut())
      }
      const got = await reported

      assert.deepEqual(got.waitsMs, waitsMs)
      assert.equal(site.posts.length, answers.length)
      assert.equal(new Set(site.posts.map(({ body }) => JSON.parse(body).reportId)).size, 1)
      assert.equal(warnings.length, result === 'empty' ? 1 : 0)
      assert.deepEqual(got.result, { accepted: { accepted: true }, limited: { accepted: false, retryAfterMs }, empty: {} }[result])
      if (error) {
        const { kind, ...fields } = error
        assert.deepEqual(got.instanceOf.sort(), [...classes[kind], 'ClientErrorsError'].sort())
        assert.deepEqual(got.error, { ...got.error, ...fields })
        assert.ok(got.error.message)
      }
      // Closed, so that its queue sends nothing into the next case.
      await page.evaluate(() => clientErrors.close())
    })
  }
  assert.deepEqual(uncaught, [])
})
