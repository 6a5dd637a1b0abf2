import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { cp, mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { sdkSuite } from './harness/sdk.js'

const suite = sdkSuite()
const root = join(import.meta.dirname, '..')

test('the packed SDK, installed in the example outside the checkout, type-checks and reports', async (t) => {
  const dir = await mkdtemp(join(tmpdir(), 'vite-app-'))
  t.after(() => rm(dir, { recursive: true, force: true }))
  const npm = (cwd, ...args) => promisify(execFile)('npm', args, { cwd }).catch((error) => assert.fail(error.stdout + error.stderr))

  await cp(join(root, 'examples/react'), dir, { recursive: true, filter: (path) => basename(path) !== 'node_modules' })
  // Without its scripts, which would rebuild dist under the other tests.
  await npm(join(root, 'sdk/browser'), 'pack', '--ignore-scripts', '--pack-destination', dir)
  const { version } = JSON.parse(await readFile(join(root, 'sdk/browser/package.json')))
  await npm(dir, 'install', '--prefer-offline', `./clienterrors-browser-${version}.tgz`)
  await npm(dir, 'run', 'types', '--', '--skipLibCheck', 'false')

  const user = await suite.service.user()
  Object.assign(process.env, { CLIENTERRORS_LISTEN: new URL(suite.service.origin).host, CLIENTERRORS_TOKEN: user.token })
  const { createServer } = await import(pathToFileURL(join(dir, 'node_modules/vite/dist/node/index.js')))
  const vite = await createServer({ root: dir, logLevel: 'error', server: { host: '127.0.0.1' } })
  try {
    await vite.listen()
    const page = await suite.chromium.page(t)
    await page.goto(vite.resolvedUrls.local[0])
    for (const [name, hasText] of [
      ['Throw in a handler', 'The handler threw'],
      ['Reject a promise', 'Nothing handled the rejection'],
      ['Throw while rendering', 'Try again'],
      ['Call a slow tool', 'This took too long.'],
      ['Break a stream', 'The answer was interrupted.'],
      ['Load a malformed message', /could not be displayed\.$/],
    ]) {
      await page.getByRole('button', { name }).click()
      await page.getByRole('alert').filter({ hasText }).waitFor()
    }
    const scopes = (await user.reports(6)).map(({ scope }) => scope)
    assert.deepEqual(scopes.sort(), ['error-boundary', 'guard', 'render', 'stream', 'unhandledrejection', 'window.error'])
    for (const text of ['Could not invite [email]', 'Returns: none']) {
      await page.getByText(text).waitFor()
    }
  } finally {
    await vite.close()
  }
})
