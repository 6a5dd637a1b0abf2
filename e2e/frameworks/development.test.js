// The manual's recipe for local development, with Vite's dev server and the React app.
import assert from 'node:assert/strict'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { until } from '../harness/index.js'
import { copyApp, frameworkSuite, messagesOf, recipe, section, serveWith, settle } from './rig.js'

const heading = 'Local development'
const suite = frameworkSuite({ ALLOW_ANONYMOUS: 'true' })

test("Vite's dev server passes on a signed-out developer's crashes, also from before the service ran", async (t) => {
  const { service, chromium } = suite
  const dir = await copyApp('react', { attributes: /`(data-environment=.*?)`/.exec(section(heading))[1] })
  const config = recipe(heading).replace('http://127.0.0.1:8080', service.origin)
  assert.ok(config.includes(service.origin))
  await writeFile(join(dir, 'vite.config.js'), config)
  const origin = await serveWith(t, dir, 'vite', (host, port) => ['--host', host, '--port', port, '--strictPort'])
  const page = await chromium.page(t)

  await service.halt()
  await page.goto(origin)
  await page.getByRole('button', { name: 'handler' }).click()
  await service.start()
  await settle(page)
  await page.getByRole('button', { name: 'render' }).click()

  const admin = await service.user({ admin: true })
  await until(async () => (await admin.get('')).items.length >= 3, 'three reports')
  await settle(page)
  const { items } = await admin.get('')
  assert.deepEqual(messagesOf(items), ['handler crash', 'render crash', 'start crash'])
  for (const { environment, stack } of items) {
    assert.equal(environment, 'development')
    assert.match(stack, /\/main\.jsx:\d+/)
  }
})
