import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { after, before } from 'node:test'
import { promisify } from 'node:util'
import { startBrowser, startService, startSite } from '../harness/index.js'

const exec = promisify(execFile)
export const modules = join(import.meta.dirname, 'node_modules')
// Apps are built inside this project, so that they find its packages.
const builds = join(import.meta.dirname, 'dist')

/** The module in which every app crashes, and where. A class field holds the function. */
export const cart = `// Prices are in cents.

export class Cart {
  prices = [Math.PI]

  total = () => {
    const [price] = this.prices
    throw new RangeError('Price ' + price + ' is not whole cents')
  }
}
`
const crash = { line: 8, function: 'Cart.total' }

/** The whole environment of a build or an upload: telemetry is off, and the only address is the service's. */
export const toolSettings = (home, service, token) => ({
  PATH: process.env.PATH,
  HOME: home,
  CI: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NG_CLI_ANALYTICS: 'false',
  SENTRY_CLI_NO_TELEMETRY: '1',
  SENTRY_CLI_NO_UPDATE_CHECK: '1',
  SENTRY_DISABLE_UPDATE_CHECK: 'true',
  SENTRY_URL: service.origin,
  SENTRY_AUTH_TOKEN: token,
  SENTRY_ORG: 'acme',
  SENTRY_PROJECT: 'shop',
})

/** Starts the service and Chromium for a file's tests. */
export function useRig() {
  const rig = {
    /** Writes an app's files, and returns its folder, which goes with the test. */
    async app(t, files) {
      await mkdir(builds, { recursive: true })
      const dir = await mkdtemp(join(builds, 'app-'))
      t.after(() => rm(dir, { recursive: true }))
      for (const [name, text] of Object.entries({ 'package.json': '{"name":"shop","type":"module"}', ...files })) {
        await mkdir(dirname(join(dir, name)), { recursive: true })
        await writeFile(join(dir, name), text)
      }
      return dir
    },

    /** Runs a script under Node as CI would, and returns what it printed. */
    async node(dir, args, settings) {
      const env = { ...toolSettings(dir, rig.service, rig.uploadToken), ...settings }
      const { stdout, stderr } = await exec(process.execPath, args, { cwd: dir, env })
      return stdout + stderr
    },

    upload: (dir, ...flags) =>
      rig.service.run('sourcemaps', 'upload', '--url', rig.service.url, '--token', rig.uploadToken, ...flags, dir),

    /** Serves a build under a path, without its maps, and returns the site. */
    async serve(t, dir, path = '/') {
      const site = await startSite(rig.service)
      t.after(site.stop)
      for (const entry of await readdir(dir, { recursive: true, withFileTypes: true })) {
        const file = join(entry.parentPath, entry.name)
        if (entry.isFile() && !file.endsWith('.map')) site.serve(path + relative(dir, file), await readFile(file))
      }
      return site
    },

    /** Opens a page as a new admin and clicks its button. It returns a function that reads the report. */
    async crash(t, url, { ourSDK = false } = {}) {
      const user = await rig.service.user({ admin: true })
      const page = await rig.chromium.page(t, user)
      await page.goto(url)
      if (ourSDK) await page.addScriptTag({ url: `${rig.service.path}/sdk.js` })
      await page.click('button:enabled')
      const [{ id }] = await user.reports(1)
      return () => user.get(`/${id}`)
    },
  }

  before(async () => {
    rig.service = await startService()
    rig.chromium = await startBrowser()
    rig.uploadToken = await rig.service.run('token', 'ci', '--upload')
  })
  after(async () => {
    await rig.chromium?.stop()
    await rig.service?.stop()
  })
  return rig
}

/** Checks that a report's top frame is the line of the crash. */
export function assertMapped({ frames: [top] }) {
  assert.ok(top.original, `the top frame is not mapped: ${JSON.stringify(top)}`)
  const { file, line, function: name, context } = top.original
  assert.match(file, /^(?:.*\/)?(?:src|app)\/cart\.[jt]s$/)
  assert.deepEqual([line, name, top.inApp], [crash.line, crash.function, true])
  assert.match(context.find((source) => source.line === line).text, /throw new RangeError/)
}
