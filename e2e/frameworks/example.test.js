// examples/react, started as its README says.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { frameworkSuite, serveWith, settle } from './rig.js'

const suite = frameworkSuite()

test('each button of the example stores one report, which its table shows', async (t) => {
  const user = await suite.service.user()
  const variables = { CLIENTERRORS_LISTEN: new URL(suite.service.origin).host, CLIENTERRORS_TOKEN: user.token }
  const dir = join(import.meta.dirname, '../../examples/react')
  const page = await suite.chromium.page(t)
  await page.goto(await serveWith(t, dir, 'vite', (host, port) => ['--host', host, '--port', port, '--strictPort'], variables))

  const buttons = ['Throw in a handler', 'Reject a promise', 'Throw while rendering', 'Call a slow tool', 'Break a stream', 'Load a malformed message']
  for (const [index, name] of buttons.entries()) {
    await page.getByRole('button', { name }).click()
    await user.reports(index + 1)
  }
  await settle(page)
  assert.equal((await user.reports()).length, buttons.length)
  await page.getByRole('cell', { name: 'Could not invite [email]' }).waitFor()
})
