// A production build of an app with workers, with and without the manual's recipe.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { engines } from '../harness/engines.js'
import { build, copyApp, frameworkSuite, messagesOf, serveFiles } from './rig.js'

const suite = frameworkSuite()

const framesOf = ({ stack }) => stack.match(/\.js:\d+:\d+/g)

test('workers', async (t) => {
  const dir = await copyApp('workers')
  await build(dir, 'vite')
  const origin = await suite.proxy(t, await serveFiles(t, dir))

  /** Types a name and presses a button. Gives the reports, and the events that the app's own listeners got. */
  async function run(t, button, query = '') {
    const { page, press, stored } = await suite.open(t, origin + query)
    await page.getByLabel('name').fill('Quillon Marsh')
    await press(button)
    return { rows: await stored(1), events: await page.locator('output').textContent() }
  }

  await t.test('the snippet alone reports an uncaught error, with one frame', async (t) => {
    const { rows } = await run(t, 'throw', '?snippet')
    assert.equal(rows.length, 1)
    assert.match(rows[0].message, /Cannot index \[personal\]$/)
    assert.equal(framesOf(rows[0]).length, 1)
  })

  for (const [button, expected] of Object.entries({ throw: 'message;error;', reject: 'message;' })) {
    await t.test(`the recipe reports a ${button} once, with its stack and without typed text`, async (t) => {
      const { rows, events } = await run(t, button)
      assert.deepEqual(messagesOf(rows), ['Cannot index [personal]'])
      assert.deepEqual([rows[0].scope, rows[0].errorName, framesOf(rows[0]).length], ['worker', 'RangeError', 2])
      assert.equal(events, expected, "the app's own listeners get what they would without the recipe")
    })
  }

  await t.test('the recipe reports a missing script', async (t) => {
    assert.deepEqual(messagesOf((await run(t, 'missing')).rows), ['A worker failed to load'])
  })

  for (const engine of ['Firefox', 'WebKit']) {
    await t.test(`the recipe reports each crash once in ${engine}`, async (t) => {
      const user = await suite.service.user()
      t.after(await engines[engine](`${origin}/unattended.html#${user.token}`))
      const rows = await user.reports(3)
      assert.deepEqual(messagesOf(rows), ['A worker failed to load', 'Cannot index [personal]', 'Cannot index [personal]'])
      for (const row of rows.filter(({ errorName }) => errorName === 'RangeError')) assert.ok(framesOf(row).length > 1, row.stack)
    })
  }
})
