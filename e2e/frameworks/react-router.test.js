// Production builds of one app on four versions of React Router, with the snippet and the manual's recipe.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { build, copyApp, frameworkSuite, serveFiles } from './rig.js'

const suite = frameworkSuite()

const missingChunk = /^Failed to fetch dynamically imported module: .*missing-page/

/** By the name of a page in the app, the message of its one report. */
const crashes = { loader: /^loader crash$/, action: /^action crash$/, unavailable: /503/, render: /^render crash$/, chunk: missingChunk, lazy: missingChunk }

const routes = ['/', '/bare', '/bounded', '/bounded/loader', '/bounded/sudden', '/bounded/chunk']

/** Opens a URL, presses the button if one is named, and gives the one report that was stored. */
async function fail(t, url, button) {
  const { press, stored } = await suite.open(t, url)
  if (button) await press(button)
  const rows = await stored(1)
  assert.equal(rows.length, 1, JSON.stringify(rows.map(({ message }) => message)))
  return rows[0]
}

for (const name of ['react-router-6.4', 'react-router-7.0', 'react-router-7.18', 'react-router']) {
  test(name, async (t) => {
    const dir = await copyApp('react-router', { edit: (source) => source.replace("from 'react-router'", `from '${name}'`) })
    await build(dir, 'vite')
    const origin = await suite.proxy(t, await serveFiles(t, dir, routes))

    for (const [layout, boundary] of Object.entries({ bare: "the router's boundary", bounded: "the route's own boundary" })) {
      for (const [page, message] of Object.entries(crashes)) {
        // A route has had `lazy` since 6.9.
        if (page === 'lazy' && name.endsWith('6.4')) continue
        await t.test(`the ${page} page's failure in ${boundary} is stored once`, async (t) => {
          const row = await fail(t, `${origin}/${layout}`, page)
          assert.match(row.message, message)
          if (page === 'render') assert.match(row.componentStack, /at \w+ \(.*\.js:\d+:\d+\)/)
          if (page === 'loader') assert.deepEqual([row.scope, row.route], ['react-router', `/${layout}/loader`])
        })
      }
    }

    for (const [page, message] of Object.entries({ loader: crashes.loader, sudden: crashes.loader, chunk: missingChunk })) {
      await t.test(`the ${page} page's failure on a direct load is stored once`, async (t) => {
        assert.match((await fail(t, `${origin}/bounded/${page}`)).message, message)
      })
    }

    await t.test('a thrown 404 is no crash', async (t) => {
      const { page, press, stored } = await suite.open(t, `${origin}/bounded`)
      await press('unknown')
      await page.getByText('Something went wrong').waitFor()
      assert.deepEqual(await stored(0), [])
    })

    await t.test('the snippet alone reports a missing chunk', async (t) => {
      assert.match((await fail(t, `${origin}/bounded?snippet`, name.endsWith('6.4') ? 'chunk' : 'lazy')).message, missingChunk)
    })
  })
}
