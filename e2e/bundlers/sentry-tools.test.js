// Runs Sentry's own upload tools against the service, and reports a crash with Sentry's SDK.
import assert from 'node:assert/strict'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { until } from '../harness/index.js'
import { nextApp, plainApp, programs, serveNextApp, servePlainApp, webpackBuild } from './apps.js'
import { assertMapped, modules, useRig } from './rig.js'

const rig = useRig()

const init = (options) =>
  `Sentry.init(${JSON.stringify({ dsn: 'http://key@127.0.0.1/1', tunnel: `${rig.service.path}/sentry`, ...options })})`
const sentryApp = (options) => plainApp(`import * as Sentry from '@sentry/browser'\n${init(options)}`)

/** Builds dist/main.js, whose name holds no hash. The banner makes it differ from every other build. */
async function buildUnhashed(t, options, sourcemap = 'external') {
  const dir = await rig.app(t, {
    ...sentryApp(options),
    'build.js': `import { build } from 'esbuild'
      await build({ entryPoints: ['src/main.js'], bundle: true, minify: true, outdir: 'dist', sourcemap: '${sourcemap}', banner: { js: '// ${t.name}' } })`,
  })
  await rig.node(dir, ['build.js'])
  return dir
}

const clis = { 3: join(modules, 'sentry-cli-3/bin/sentry-cli'), 4: join(modules, '@sentry/cli/dist/bin.cjs') }

for (const [major, cli] of Object.entries(clis)) {
  test(`sentry-cli ${major} uploads by debug id with no release, and the earlier report is regrouped`, async (t) => {
    const dir = await buildUnhashed(t, { initialScope: { tags: { app: `late-${major}` } } })
    await rig.node(dir, [cli, 'sourcemaps', 'inject', 'dist'])
    const report = await rig.crash(t, await servePlainApp(rig, t, dir))
    assert.match((await report()).frames[0].missingMap.debugId, /^[0-9a-f-]{36}$/)
    await until(async () => (await report()).groupId, 'a group')

    await rig.node(dir, [cli, 'sourcemaps', 'upload', 'dist'])
    assertMapped(await report())
    const admin = await rig.service.user({ admin: true })
    await until(async () => (await admin.get(`/groups/${(await report()).groupId}`)).culprit.startsWith('Cart.total'), 'the mapped culprit')
    await rig.node(dir, [cli, 'sourcemaps', 'upload', 'dist'])
  })

  test(`sentry-cli ${major} makes a release, with an inline map`, async (t) => {
    const release = `shop@${major}.0.0+7`
    const dir = await buildUnhashed(t, { release }, 'inline')
    for (const args of [
      ['info'],
      ['releases', 'new', release],
      ['sourcemaps', 'upload', '--release', release, '--url-prefix', '~/', '--wait', 'dist'],
      ['releases', 'set-commits', release, '--local'],
      ['releases', 'finalize', release],
      major === '3' ? ['deploys', 'new', '--release', release, '--env', 'production'] : ['releases', 'deploy', release, 'production'],
    ]) {
      await rig.node(dir, [cli, ...args])
    }
    const report = await rig.crash(t, await servePlainApp(rig, t, dir))
    assertMapped(await report())
  })

  test(`sentry-cli ${major} fails with the cause`, async (t) => {
    const dir = await rig.app(t, {
      'dist/a.js': 'a()\n//# sourceMappingURL=a.js.map',
      'dist/a.js.map': '{"version":3,"sources":["a.ts"],"names":[],"mappings":"AAAA"}',
    })
    const upload = [cli, 'sourcemaps', 'upload', '--release', '1', '--no-rewrite', 'dist']
    const failsWith = (cause) => (error) => cause.test(error.stdout + error.stderr) || assert.fail(error.stdout + error.stderr)
    const { token } = await rig.service.user()
    await assert.rejects(rig.node(dir, upload, { SENTRY_AUTH_TOKEN: token }), failsWith(/--upload/))
    const notServed = major === '3' ? ['releases', 'list'] : ['api', 'organizations/acme/issues/']
    await assert.rejects(rig.node(dir, [cli, ...notServed]), failsWith(/does not serve this call/))
    await writeFile(join(dir, 'dist/a.js.map'), '{"version":3,"sources":["a.ts"],"names":[],"mappings":"AA"}')
    await assert.rejects(rig.node(dir, upload), failsWith(/1 of 1 source maps were refused/))
  })
}

test('a blob: script is mapped by its debug id, and is one group across page loads', async (t) => {
  const dir = await buildUnhashed(t, { initialScope: { tags: { app: 'blob' } } })
  await rig.node(dir, [clis[3], 'sourcemaps', 'inject', 'dist'])
  const site = await rig.serve(t, join(dir, 'dist'))
  const url = site.serve('/', `<body><script type="module">
    const script = document.body.appendChild(document.createElement('script'))
    script.src = URL.createObjectURL(await (await fetch('/main.js')).blob())</script></body>`)
  const reports = [await rig.crash(t, url), await rig.crash(t, url)]
  const [first, second] = await Promise.all(reports.map((report) => until(async () => (await report()).groupId, 'a group')))
  assert.equal(first, second)

  // Our own command reads the debug id from the script.
  await rig.upload(join(dir, 'dist'))
  assert.match((await reports[1]()).frames[0].file, /^blob:/)
  assertMapped(await reports[1]())
})

// The plugins exit 0 when a step fails, unless their errorHandler throws.
const pluginOptions = (release) => `{
  telemetry: false,
  errorHandler(error) { throw error },
  release: { name: '${release}', setCommits: { auto: true }, deploy: { env: 'production' } },
}`

test('the Vite plugin uploads a build', async (t) => {
  const dir = await rig.app(t, {
    ...sentryApp(),
    'vite.config.js': `import { sentryVitePlugin } from '@sentry/vite-plugin'
      export default { build: { sourcemap: 'hidden' }, plugins: [sentryVitePlugin(${pluginOptions('vite-1')})] }`,
  })
  await rig.node(dir, [programs.vite, 'build'])
  const report = await (await rig.crash(t, await servePlainApp(rig, t, dir)))()
  assertMapped(report)
  assert.equal(report.appVersion, 'vite-1')

  // The plugin renames each script, and yet a report with no debug id finds the map by its hashed name.
  const user = await rig.service.user({ admin: true })
  await fetch(rig.service.url, {
    method: 'POST',
    headers: { authorization: `Bearer ${user.token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ scope: 'test', message: report.message, stack: report.stack }),
  })
  const [{ id }] = await user.reports(1)
  assertMapped(await user.get(`/${id}`))
})

test('the webpack plugin uploads a build', async (t) => {
  const dir = await rig.app(t, {
    ...sentryApp(),
    'build.js': webpackBuild(`import { sentryWebpackPlugin } from '@sentry/webpack-plugin'`, `sentryWebpackPlugin(${pluginOptions('webpack-1')})`),
  })
  await rig.node(dir, ['build.js'])
  const report = await (await rig.crash(t, await servePlainApp(rig, t, dir)))()
  assertMapped(report)
  assert.equal(report.frames[0].original.file, 'src/cart.js')
})

test('the Next.js plugin uploads a build, and a forgotten tunnelRoute does not divert its events', async (t) => {
  const dir = await rig.app(t, {
    ...nextApp((config) => `import { withSentryConfig } from '@sentry/nextjs/config'
      export default withSentryConfig(${config}, { ...${pluginOptions('next-1')}, tunnelRoute: '/monitoring' })`),
    'instrumentation-client.js': `import * as Sentry from '@sentry/nextjs'\n${init()}`,
  })
  await rig.node(dir, [programs.next, 'build'])
  assertMapped(await (await rig.crash(t, await serveNextApp(rig, t, dir)))())
})
