// Production builds of five frameworks, behind deploy/nginx, with the README's snippet and nothing else.
// Each app in testdata crashes as it starts, and has a button for a crash in a handler, in the router and in a render.
import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { after, before, test } from 'node:test'
import { promisify } from 'node:util'
import { snippet, startBrowser, startNginx, startService, startSite, until } from '../harness/index.js'
import { freeAddress } from '../harness/service.js'

const here = import.meta.dirname
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1', NG_CLI_ANALYTICS: 'false' }
const program = (name) => join(here, 'node_modules/.bin', name)
const manual = await readFile(join(here, '../../docs/frameworks.md'), 'utf8')

let service, chromium
before(async () => ([service, chromium] = await Promise.all([startService(), startBrowser()])))
after(() => Promise.all([chromium?.stop(), service?.stop()]))

async function filesIn(dir) {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true })
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
}

/** Copies an app, pastes the snippet and the manual's recipe where the app marks their places, and builds it. */
async function build(name, folder, builder) {
  const dir = join(here, 'dist', folder)
  await rm(dir, { recursive: true, force: true })
  await cp(join(here, 'testdata', folder), dir, { recursive: true })
  const recipe = RegExp(`^## ${name}[^]*?^\`\`\`\\w+\n([^]*?)^\`\`\``, 'm').exec(manual)[1]
  for (const file of await filesIn(dir)) {
    const source = await readFile(file, 'utf8')
    await writeFile(file, source.replace('<!-- snippet -->', () => snippet()).replace('// recipe', () => recipe))
  }
  await writeFile(join(dir, 'package.json'), '{ "type": "module" }')
  await promisify(execFile)(program(builder), ['build'], { cwd: dir, env }).catch((error) => assert.fail(error.stdout + error.stderr))
  return dir
}

async function serveFiles(t, dir) {
  const site = await startSite()
  t.after(site.stop)
  for (const file of await filesIn(join(dir, 'dist'))) {
    site.serve(`/${relative(join(dir, 'dist'), file)}`.replace('/index.html', '/'), await readFile(file))
  }
  return site.origin
}

async function serveNext(t, dir) {
  const { origin, hostname, port } = new URL(`http://${await freeAddress()}`)
  const child = spawn(program('next'), ['start', '--hostname', hostname, '--port', port], { cwd: dir, env, stdio: 'ignore' })
  t.after(() => child.kill() && once(child, 'exit'))
  await until(() => fetch(origin).then(({ ok }) => ok, () => false), 'Next.js to start')
  return origin
}

/** Opens the app for a new user, presses a button, and gives all that was stored. */
async function press(t, url, button) {
  const user = await service.user()
  const page = await chromium.page(t, user)
  await page.goto(url)
  await page.getByRole('button', { name: button }).click()
  await user.reports(2)
  // A second report of one crash would follow within a frame or two.
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(resolve))).then(clientErrors.flush))
  return user.reports()
}

for (const [name, folder, builder, serve = serveFiles] of [
  ['Vue', 'vue', 'vite'],
  ['Angular', 'angular', 'ng'],
  ['Svelte', 'svelte', 'vite'],
  ['React', 'react', 'vite'],
  ['Next.js', 'next', 'next', serveNext],
]) {
  test(name, async (t) => {
    const nginx = await startNginx(service, await serve(t, await build(name, folder, builder)))
    t.after(nginx.stop)

    for (const button of ['handler', 'router', 'render']) {
      await t.test(`a crash at the start and one in the ${button} are each stored once`, async (t) => {
        const rows = await press(t, nginx.origin, button)
        const isFromServer = name === 'Next.js' && button === 'router'
        const crashes = rows.map(({ message, errorCode }) => (isFromServer && /^\d+/.test(errorCode) ? 'router crash' : message))
        assert.deepEqual(crashes.sort(), [`${button} crash`, 'start crash'])
        for (const { stack } of rows.filter(({ errorCode }) => !errorCode)) assert.match(stack, /\.js:\d+:\d+/)
      })
    }

    if (name !== 'Vue') return
    await t.test("the manual's recipe adds the component trace", async (t) => {
      const rows = await press(t, `${nginx.origin}/?recipe`, 'render')
      assert.deepEqual(rows.map(({ scope }) => scope), ['vue', 'vue'])
      for (const { componentStack } of rows) assert.match(componentStack, /at HomePage\n.*at RouterView/)
    })
  })
}
