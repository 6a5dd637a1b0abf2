// Measures uploads beside a steady stream of reports: `npm run measure`.
// Each case has a service of its own, so that its peak memory is its own.
import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { startService } from '../harness/index.js'
import { modules, toolSettings } from './rig.js'

const exec = promisify(execFile)
const dir = await mkdtemp(join(tmpdir(), 'build-'))

/** Returns the real source map of a package, minified. */
async function mapOf(entry) {
  const options = { bundle: true, minify: true, sourcemap: true, outdir: dir, write: false, define: { 'process.env.NODE_ENV': '"development"' } }
  const { outputFiles } = await build({ entryPoints: [join(modules, entry)], ...options })
  return outputFiles.find((file) => file.path.endsWith('.map')).text
}

/** Returns an index map of about that size, which repeats a map and differs from every other. */
function repeated(map, bytes) {
  const sections = Array.from({ length: Math.max(1, Math.floor(bytes / map.length)) }, (_, i) => `{"offset":{"line":${i * 1000},"column":0},"map":${map}}`)
  return `{"version":3,"debugId":"${randomUUID()}","sections":[${sections}]}`
}

async function measure(name, upload) {
  const service = await startService({ PER_USER_PER_MINUTE: '1000000' })
  const [token, user] = [await service.run('token', 'ci', '--upload'), await service.user()]
  const metrics = async () => {
    const text = await (await fetch(`${service.opsOrigin}/metrics`)).text()
    return (metric) => Number(text.match(new RegExp(`^${metric} (.*)`, 'm'))[1])
  }
  let done = false
  let peak = 0
  let failed = 0
  const waits = []
  const beside = (async () => {
    while (!done) {
      const sent = performance.now()
      const answer = await fetch(service.url, {
        method: 'POST',
        headers: { authorization: `Bearer ${user.token}`, 'content-type': 'application/json' },
        body: '{"scope":"load","message":"beside an upload"}',
      })
      failed += (await answer.json()).accepted ? 0 : 1
      waits.push(performance.now() - sent)
      if (waits.length % 5 === 0) peak = Math.max(peak, (await metrics())('process_resident_memory_bytes'))
      await pause(5)
    }
  })()

  const start = performance.now()
  const outcome = await upload(service, token)
  const seconds = (performance.now() - start) / 1000
  done = true
  await beside
  const cpu = (await metrics())('process_cpu_seconds_total')
  waits.sort((a, b) => a - b)
  console.log(
    `${name}: ${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of the service's CPU, peak ${(peak / 2 ** 20).toFixed(0)} MiB. ${outcome ?? ''}\n` +
      `  ${waits.length} reports beside it, ${failed} failed, p99 ${waits[Math.floor(waits.length * 0.99)].toFixed(0)} ms`,
  )
  await service.stop()
}

const large = new Blob([repeated(await mapOf('react-dom/cjs/react-dom-client.development.js'), 62e6)])
await measure(`six maps of ${(large.size / 1e6).toFixed(0)} MB at once`, async (service, token) => {
  const put = (version) =>
    fetch(`${service.url}/sourcemaps?file=main.js&appVersion=${version}`, { method: 'PUT', headers: { authorization: `Bearer ${token}` }, body: large })
  const answers = await Promise.allSettled([1, 2, 3, 4, 5, 6].map(put))
  return `Answers: ${answers.map(({ value }) => value?.status ?? 'cut')}.`
})

const small = await mapOf('react/cjs/react.development.js')
const chunks = 2000
let bytes = 0
for (let i = 0; i < chunks; i++) {
  const script = `chunk-${randomUUID().slice(0, 8)}.js`
  const map = repeated(small, (300e6 - bytes) / (chunks - i))
  await writeFile(join(dir, script), `run(${i})\n//# sourceMappingURL=${script}.map`)
  await writeFile(join(dir, `${script}.map`), map)
  bytes += map.length
}
const size = `${chunks} chunks, ${(bytes / 1e6).toFixed(0)} MB`

await measure(`sourcemaps upload, ${size}`, async (service, token) => {
  await service.run('sourcemaps', 'upload', '--url', service.url, '--token', token, dir)
})
await measure(`sentry-cli 3, ${size}`, async (service, token) => {
  const args = [join(modules, 'sentry-cli-3/bin/sentry-cli'), 'sourcemaps', 'upload', '--release', '1', '--no-rewrite', dir]
  await exec(process.execPath, args, { env: toolSettings(dir, service, token), maxBuffer: 2 ** 24 })
})
await rm(dir, { recursive: true })
