import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { test } from 'node:test'
import { build } from 'esbuild'

async function bundled(names) {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${names} } from '@clienterrors/browser'`, resolveDir: join(import.meta.dirname, '..') },
    bundle: true,
    format: 'esm',
    write: false,
  })
  return outputFiles[0].text
}

test('importing on a server touches nothing, and init does not throw there', async () => {
  const before = Object.getOwnPropertyNames(globalThis)
  const { init } = await import('@clienterrors/browser')
  await import('@clienterrors/browser/react')
  assert.deepEqual(Object.getOwnPropertyNames(globalThis), before)
  await init().flush()
})

test('a queued report does not keep a server from ending', () => {
  const script = `import { createClient } from '@clienterrors/browser'
    globalThis.fetch = () => Promise.reject(new Error('offline'))
    console.log(await createClient({ retries: 0 }).report('x'))`
  const options = { cwd: import.meta.dirname, stdio: 'pipe', encoding: 'utf8', timeout: 60_000 }
  assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', script], options), '{}\n')
})

test('an app pays only for what it imports', async () => {
  assert.doesNotMatch(await bundled('init'), /UNDISPLAYABLE|getReader/)
  assert.doesNotMatch(await bundled('guard'), /fetch\(|getReader|\[personal\]/)
})
