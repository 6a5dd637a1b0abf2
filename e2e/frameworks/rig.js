// Builds the apps in testdata with the README's snippet and the manual's recipes, and serves them behind deploy/nginx.
import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { after, before } from 'node:test'
import { promisify } from 'node:util'
import { snippet, startBrowser, startNginx, startService, startSite, until } from '../harness/index.js'
import { freeAddress } from '../harness/service.js'

const here = import.meta.dirname
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1', NG_CLI_ANALYTICS: 'false' }
const program = (name) => join(here, 'node_modules/.bin', name)
const manual = await readFile(join(here, '../../docs/frameworks.md'), 'utf8')

/** The text of the manual under a heading. */
export const section = (heading) => manual.split(/^## /m).find((text) => text.startsWith(`${heading}\n`))

/** A code block under a heading of the manual, counted from 1. */
export const recipe = (heading, number = 1) => [...section(heading).matchAll(/^```\w+\n([^]*?)^```/gm)][number - 1][1]

async function filesIn(dir) {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true })
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
}

/**
 * Copies an app, and returns the copy's folder. The snippet replaces `<!-- snippet -->`, and the manual's code replaces
 * `// recipe: Heading` or `// recipe: Heading, 2`. `edit` may then change each file's text.
 */
export async function copyApp(folder, { attributes, edit = (source) => source } = {}) {
  const dir = join(here, 'dist', folder)
  await rm(dir, { recursive: true, force: true })
  await cp(join(here, 'testdata', folder), dir, { recursive: true })
  for (const file of await filesIn(dir)) {
    const pasted = (await readFile(file, 'utf8'))
      .replaceAll('<!-- snippet -->', () => snippet(attributes))
      .replace(/\/\/ recipe: ([^,\n]+)(?:, (\d))?/g, (_, heading, number) => recipe(heading, number))
    await writeFile(file, edit(pasted))
  }
  await writeFile(join(dir, 'package.json'), '{ "type": "module" }')
  return dir
}

/** Installs the SDK's package, as `make sdk` has built it, in an app. */
export async function installPackage(dir) {
  for (const name of ['package.json', 'dist']) {
    await cp(join(here, '../../sdk/browser', name), join(dir, 'node_modules/@clienterrors/browser', name), { recursive: true })
  }
}

/** Makes an app's production build. */
export const build = (dir, builder) =>
  promisify(execFile)(program(builder), ['build'], { cwd: dir, env }).catch((error) => assert.fail(error.stdout + error.stderr))

/** Serves an app's `dist` folder, with its index.html at each of `routes`. A file with "missing" in its name is left out, as after a deploy. */
export async function serveFiles(t, dir, routes = ['/']) {
  const site = await startSite()
  t.after(site.stop)
  const dist = join(dir, 'dist')
  for (const file of await filesIn(dist)) {
    const path = `/${relative(dist, file)}`
    if (!path.includes('missing')) site.serve(path, await readFile(file))
  }
  for (const route of routes) site.serve(route, await readFile(join(dist, 'index.html')))
  return site.origin
}

/** Runs a framework's own server until the test ends. `args` gets the host and the port, and gives the command's arguments. */
export async function serveWith(t, dir, name, args, variables) {
  const { origin, hostname, port } = new URL(`http://${await freeAddress()}`)
  const child = spawn(program(name), args(hostname, port), { cwd: dir, env: { ...env, ...variables }, stdio: 'ignore' })
  t.after(() => child.kill() && once(child, 'exit'))
  await until(() => fetch(origin).then(({ ok }) => ok, () => false), `${name} to start`)
  return origin
}

/** Waits until a page has sent all that it has. A second report of one crash would follow within a frame or two. */
export async function settle(page) {
  await page.waitForFunction(() => window.clientErrors && !clientErrors.early)
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 50))).then(() => clientErrors.flush()))
}

/** Runs a service and a browser for one test file. */
export function frameworkSuite(settings) {
  const suite = {
    /** Puts nginx before an app until the test ends, and returns its origin. */
    async proxy(t, appOrigin) {
      const nginx = await startNginx(suite.service, appOrigin)
      t.after(nginx.stop)
      return nginx.origin
    },

    /** Opens a URL for a new user. `stored` gives all of the user's reports, once there are at least that many and the page has settled. */
    async open(t, url) {
      const user = await suite.service.user()
      const page = await suite.chromium.page(t, user)
      await page.goto(url)
      return {
        page,
        press: (name) => page.getByRole('button', { name, exact: true }).click(),
        async stored(count) {
          await user.reports(count)
          await settle(page)
          return user.reports()
        },
      }
    },
  }
  before(async () => ([suite.service, suite.chromium] = await Promise.all([startService(settings), startBrowser()])))
  after(() => Promise.all([suite.chromium?.stop(), suite.service?.stop()]))
  return suite
}

export const messagesOf = (rows) => rows.map(({ message }) => message).sort()
