// Production builds of four frameworks, with the README's snippet alone, and then with the manual's recipes.
// Each app in testdata crashes as it starts, and has a button for a crash in a handler, in the router and in a render.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { build, copyApp, frameworkSuite, installPackage, messagesOf, serveFiles } from './rig.js'

const suite = frameworkSuite()

async function crash(t, url, button) {
  const { press, stored } = await suite.open(t, url)
  await press(button)
  return stored(2)
}

const recipes = {
  Vue: {
    async 'the recipe adds the component trace'(t, url) {
      const rows = await crash(t, url, 'render')
      assert.deepEqual(rows.map(({ scope }) => scope), ['vue', 'vue'])
      for (const { componentStack } of rows) assert.match(componentStack, /at HomePage\n.*at RouterView/)
    },
  },
  Angular: {
    async 'the recipe sends a bearer token'(t, url) {
      const user = await suite.service.user()
      const page = await suite.chromium.page(t)
      await page.goto(`${url}#${user.token}`)
      assert.deepEqual(messagesOf(await user.reports(1)), ['start crash'])
    },
  },
  Svelte: {
    async "the recipe adds the route's pattern"(t, url) {
      const rows = await crash(t, url, 'router')
      const { scope, route } = rows.find(({ message }) => message === 'router crash')
      assert.deepEqual([rows.length, scope, route], [2, 'sveltekit', '/broken/[id]'])
    },
  },
}

for (const [name, builder] of Object.entries({ Vue: 'vite', Angular: 'ng', Svelte: 'vite', React: 'vite' })) {
  test(name, async (t) => {
    const dir = await copyApp(name.toLowerCase())
    await installPackage(dir)
    await build(dir, builder)
    const origin = await suite.proxy(t, await serveFiles(t, dir))

    for (const button of ['handler', 'router', 'render']) {
      await t.test(`a crash at the start and one in the ${button} are each stored once`, async (t) => {
        const rows = await crash(t, origin, button)
        assert.deepEqual(messagesOf(rows), [`${button} crash`, 'start crash'])
        for (const { stack } of rows) assert.match(stack, /\.js:\d+:\d+/)
      })
    }

    for (const [title, check] of Object.entries(recipes[name] ?? {})) await t.test(title, (t) => check(t, `${origin}/?recipe`))
  })
}
