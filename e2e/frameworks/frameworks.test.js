// Production builds of four frameworks, with the README's snippet and nothing else.
// Each app in testdata crashes as it starts, and has a button for a crash in a handler, in the router and in a render.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { build, copyApp, frameworkSuite, messagesOf, serveFiles } from './rig.js'

const suite = frameworkSuite()

async function crash(t, url, button) {
  const { press, stored } = await suite.open(t, url)
  await press(button)
  return stored(2)
}

for (const [name, builder] of Object.entries({ Vue: 'vite', Angular: 'ng', Svelte: 'vite', React: 'vite' })) {
  test(name, async (t) => {
    const dir = await copyApp(name.toLowerCase())
    await build(dir, builder)
    const origin = await suite.proxy(t, await serveFiles(t, dir))

    for (const button of ['handler', 'router', 'render']) {
      await t.test(`a crash at the start and one in the ${button} are each stored once`, async (t) => {
        const rows = await crash(t, origin, button)
        assert.deepEqual(messagesOf(rows), [`${button} crash`, 'start crash'])
        for (const { stack } of rows) assert.match(stack, /\.js:\d+:\d+/)
      })
    }

    if (name !== 'Vue') return
    await t.test("the manual's recipe adds the component trace", async (t) => {
      const rows = await crash(t, `${origin}/?recipe`, 'render')
      assert.deepEqual(rows.map(({ scope }) => scope), ['vue', 'vue'])
      for (const { componentStack } of rows) assert.match(componentStack, /at HomePage\n.*at RouterView/)
    })
  })
}
