// Times what the browser SDK costs a page: `npm run timing`. Figures are medians of the
// main thread's CPU time, from the first throw until the last answer has been read.
import { readFile } from 'node:fs/promises'
import { cpus } from 'node:os'
import { startBrowser, startService, startSite } from './harness/index.js'

const service = await startService({ PER_USER_PER_MINUTE: '100000' })
const site = await startSite(service)
const chromium = await startBrowser()
const page = await chromium.page({ after() {} }, await service.user())

// Each throw is uncaught in a listener, so it takes the real path to window's error event.
site.serve('/app.js', `
  addEventListener('error', (event) => event.preventDefault())
  const target = new EventTarget()
  const deep = (depth, message) => { if (!depth) throw new TypeError(message); deep(depth - 1, message) }
  let message
  target.addEventListener('crash', () => deep(8, message))
  function crash(count, distinct) {
    for (let i = 0; i < count; i++) {
      message = 'Cannot read properties of undefined (reading name' + (distinct ? i : '') + ')'
      target.dispatchEvent(new Event('crash'))
    }
  }`)
site.serve('/sdk.js', await readFile(new URL('../sdk/browser/sdk.js', import.meta.url)))
const app = '<script src="/app.js"></script>'
const pages = {
  without: site.serve('/without', app),
  with: site.serve('/with', `<script src="/sdk.js" data-endpoint="${service.path}"></script>${app}`),
}

const session = await page.context().newCDPSession(page)
await session.send('Performance.enable')
const cpuMs = async () => 1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value

const median = (times) => Number(times.sort((a, b) => a - b)[times.length >> 1].toFixed(2))
const rows = {}
for (const [name, count, distinct, per, rounds] of [
  ['the first error of a page', 1, true, 1, 7],
  ['each of 25 different errors', 25, true, 25, 7],
  ['100,000 throws of one error', 100_000, false, 1, 3],
  ['100,000 different throws', 100_000, true, 1, 3],
]) {
  const times = { without: [], with: [] }
  for (let round = 0; round < rounds; round++) {
    for (const kind of ['without', 'with']) {
      await page.goto(pages[kind])
      site.posts.length = 0
      // The first evaluation in a page sets up the driver's own scripts.
      await page.evaluate('0')
      const start = await cpuMs()
      await page.evaluate(`crash(${count}, ${distinct}), window.clientErrors?.flush()`)
      times[kind].push(((await cpuMs()) - start) / per)
    }
  }
  rows[name] = { 'without SDK, ms': median(times.without), 'with SDK, ms': median(times.with), requests: site.posts.length }
}
console.log(`Chromium ${chromium.browser.version()} on ${cpus().length} × ${cpus()[0].model}`)
console.table(rows)

await chromium.stop()
site.stop()
await service.stop()
