// A production build of Next.js, with the manual's instrumentation-client.js.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { build, copyApp, frameworkSuite, installPackage, serveWith } from './rig.js'

const suite = frameworkSuite()

/** The browser knows a server component's crash by its digest alone. */
const crashesOf = (rows) => rows.map(({ message, errorCode }) => (/^\d+/.test(errorCode) ? 'server crash' : message)).sort()

const layouts = { bare: 'with no error.js', bounded: 'under an error.js', snippet: 'with the snippet in its layout too' }
const places = {
  server: ['a server component', 'server crash'],
  both: ["the server's render and the browser's", 'render crash'],
  browser: ["the browser's render", 'render crash'],
}

test('Next.js', async (t) => {
  const dir = await copyApp('next')
  await installPackage(dir)
  await build(dir, 'next')
  const origin = await suite.proxy(t, await serveWith(t, dir, 'next', (host, port) => ['start', '--hostname', host, '--port', port]))

  for (const [button, expected] of Object.entries({ handler: 'handler crash', router: 'server crash', render: 'render crash' })) {
    await t.test(`a crash at the start and one in the ${button} are each stored once`, async (t) => {
      const { press, stored } = await suite.open(t, origin)
      await press(button)
      assert.deepEqual(crashesOf(await stored(2)), [expected, 'start crash'])
    })
  }

  for (const [layout, how] of Object.entries(layouts)) {
    for (const [place, [where, expected]] of Object.entries(places)) {
      await t.test(`a direct load ${how} that crashes in ${where} is stored once`, async (t) => {
        const rows = await (await suite.open(t, `${origin}/${layout}/${place}`)).stored(1)
        assert.deepEqual(crashesOf(rows), [expected])
        assert.deepEqual([rows[0].route, rows[0].appVersion], [`/${layout}/${place}`, '1.0.0'])
      })
    }
  }

  await t.test("a direct load in the Pages Router that crashes in the browser's render is stored once", async (t) => {
    assert.deepEqual(crashesOf(await (await suite.open(t, `${origin}/older`)).stored(1)), ['render crash'])
  })

  for (const [place, text] of Object.entries({ unknown: 'could not be found', moved: 'All is well' })) {
    await t.test(`a page that is ${place} is no crash`, async (t) => {
      const { page, stored } = await suite.open(t, `${origin}/bare/${place}`)
      await page.locator('body').getByText(text).waitFor()
      assert.deepEqual(await stored(0), [])
    })
  }
})
