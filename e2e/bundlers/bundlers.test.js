// Builds an app with each bundler that docs/source-maps.md lists, with the setting given there.
// Its maps are uploaded with no version, and its crash is reported by our own SDK.
import assert from 'node:assert/strict'
import { symlink } from 'node:fs/promises'
import { join } from 'node:path'
import { test } from 'node:test'
import { angularApp, nextApp, plainApp, programs, serveNextApp, servePlainApp, webpackBuild } from './apps.js'
import { assertMapped, useRig } from './rig.js'

const rig = useRig()

async function assertCrashIsMapped(t, folder, url) {
  assert.match(await rig.upload(folder), /No version: [1-9]\d* uploaded, 0 unchanged, 0 refused, 0 skipped/)
  const report = await rig.crash(t, url, { ourSDK: true })
  assertMapped(await report())
}

const builds = {
  Vite: { args: [programs.vite, 'build', '--sourcemap', 'hidden'] },
  // Parcel does not start with @lezer/lr 1.4.14, so package.json holds that back. The lock file marks the app's root.
  Parcel: { args: [programs.parcel, 'build', 'index.html', '--no-cache', '--no-autoinstall'], files: { 'package-lock.json': '{}' } },
  webpack: { script: webpackBuild() },
  Rollup: {
    script: `import { rollup } from 'rollup'
      const bundle = await rollup({ input: 'src/main.js' })
      await bundle.write({ dir: 'dist', sourcemap: 'hidden', entryFileNames: '[name]-[hash].js' })`,
  },
  esbuild: {
    script: `import { build } from 'esbuild'
      await build({ entryPoints: ['src/main.js'], bundle: true, minify: true, outdir: 'dist', sourcemap: 'external', entryNames: '[name]-[hash]' })`,
  },
}

for (const [bundler, { args = ['build.js'], script = '', files }] of Object.entries(builds)) {
  test(`a crash in a build by ${bundler} has its line`, async (t) => {
    const dir = await rig.app(t, { ...plainApp(), 'build.js': script, ...files })
    await rig.node(dir, args)
    await assertCrashIsMapped(t, join(dir, 'dist'), await servePlainApp(rig, t, dir))
  })
}

test('a crash in a Next.js build has its line', async (t) => {
  const dir = await rig.app(t, nextApp())
  await rig.node(dir, [programs.next, 'build'])
  await assertCrashIsMapped(t, join(dir, '.next/static'), await serveNextApp(rig, t, dir))
})

test('a crash in an Angular build has its line', async (t) => {
  const dir = await rig.app(t, angularApp)
  // Angular is large, so this shares the copy that the tests of the SDK install.
  await symlink(join(import.meta.dirname, '../frameworks/node_modules'), join(dir, 'node_modules'))
  await rig.node(dir, ['node_modules/@angular/cli/bin/ng.js', 'build'])
  const folder = join(dir, 'dist/shop/browser')
  const site = await rig.serve(t, folder)
  await assertCrashIsMapped(t, folder, `${site.origin}/index.html`)
})
