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

// Breadcrumbs. The requests are answered in the page, so that the network's cost does not drown the SDK's.
site.serve('/steps.js', `
  const button = document.documentElement.appendChild(Object.assign(document.createElement('button'), { id: 'pay', className: 'big red' }))
  const field = document.documentElement.appendChild(document.createElement('input'))
  const steps = {
    fetch: (i) => fetch('/api/orders/' + i + '?page=2'),
    'XHR open': (i) => new XMLHttpRequest().open('GET', '/api/orders/' + i + '?page=2'),
    click: () => button.click(),
    keystroke: (i) => { field.value = 'word '.repeat(8).slice(0, i % 40); field.dispatchEvent(new Event('input', { bubbles: true })) },
  }
  async function repeat(name, count) { for (let i = 0; i < count; i++) await steps[name](i) }`)
const stub = '<script>fetch = async () => ({ status: 200 })</script>'
const stepPages = {
  without: site.serve('/steps-without', `${stub}<script src="/steps.js"></script>`),
  with: site.serve('/steps-with', `${stub}<script src="/sdk.js" data-endpoint="${service.path}"></script><script src="/steps.js"></script>`),
}
const stepRows = {}
for (const name of ['fetch', 'XHR open', 'click', 'keystroke']) {
  const count = 5000
  const times = { without: [], with: [] }
  for (let round = 0; round < 5; round++) {
    for (const kind of ['without', 'with']) {
      await page.goto(stepPages[kind])
      await page.evaluate('0')
      const start = await cpuMs()
      await page.evaluate(`repeat('${name}', ${count})`)
      times[kind].push((1000 * ((await cpuMs()) - start)) / count)
    }
  }
  stepRows[`each ${name}`] = { 'without SDK, µs': median(times.without), 'with SDK, µs': median(times.with) }
}

console.log(`Chromium ${chromium.browser.version()} on ${cpus().length} × ${cpus()[0].model}`)
console.table(rows)
console.table(stepRows)

await chromium.stop()
site.stop()
await service.stop()
