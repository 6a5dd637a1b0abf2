import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bundle } from './harness/index.js'
import { sdkSuite } from './harness/sdk.js'

const suite = sdkSuite()
const trailOf = ({ breadcrumbs }) => breadcrumbs.map(({ type, text }) => `${type} ${text}`)

const form = `document.documentElement.append(Object.assign(document.createElement('form'), {
  innerHTML: '<input name="city" title="private" placeholder="private"><p contenteditable class="note">&nbsp;</p>' +
    '<button id="pay" type="button" class="big red round" aria-label="private"><b>private</b></button>',
}))`

test('the trail has navigations, requests, clicks, inputs and custom steps, and none of their content', async (t) => {
  const { page, site, settled } = await suite.open(t, { script: form })
  site.serve('/api/cart', 'private')
  await page.locator('input').pressSequentially('private')
  await page.click('b')
  await page.evaluate(async () => {
    history.pushState(null, '', '/shop?a=private#/cart?b=private')
    history.replaceState(null, '', '/shop?a=private2#/cart')
    await fetch('api/cart?c=private', { headers: { 'x-note': 'private' } })
    await fetch(new Request('/api/orders', { method: 'POST', body: 'private' }))
    await fetch('data:,private')
    await fetch(new URL('/api/slow', location), { signal: AbortSignal.abort() }).catch(() => {})
    clientErrors.addBreadcrumb('coupon applied')
    const xhr = new XMLHttpRequest()
    xhr.onreadystatechange = () => xhr.readyState === 4 && reportError(new Error('unpaid'))
    xhr.open('put', '/api/pay?d=private')
    xhr.send('private')
  })
  const [row] = await settled(1)
  assert.deepEqual(trailOf(row), [
    'navigation /app',
    'input input[name=city]',
    'click button#pay.big.red',
    'navigation /shop#/cart',
    'request GET /api/cart 200',
    'request POST /api/orders 404',
    'request GET /api/slow 0',
    'custom coupon applied',
    'request PUT /api/pay 404',
  ])
  assert.equal(row.route, '/shop#/cart')
  assert.ok(row.breadcrumbs.every(({ at }) => Date.parse(at) <= Date.parse(row.occurredAt)))
  assert.doesNotMatch(site.posts[0].body, /private/)
})

/** In the page: uses what the SDK wraps in every way that an app could notice, and gives what it saw. */
async function observe() {
  const seen = []
  const outcome = async (work) => seen.push(await Promise.resolve().then(work).catch((error) => `${error.name}: ${error.message}`))
  const methods = [fetch, XMLHttpRequest.prototype.open, history.pushState, console.error]
  seen.push(methods.map(({ name, length }) => `${name}/${length}`))
  await outcome(async () => (await fetch('/data')).text())
  await outcome(() => fetch('/data') instanceof Promise)
  await outcome(() => fetch())
  await outcome(() => fetch('http://'))
  await outcome(() => fetch.call({}, '/data'))
  await outcome(() => fetch('/data', { signal: AbortSignal.abort(new RangeError('own reason')) }))
  await outcome(() => history.pushState(null, '', 'https://elsewhere.example/').length).then(() => seen.push(seen.pop().split(':')[0]))
  await outcome(() => history.pushState({ a: 1 }, '') ?? history.state)
  await outcome(() => console.error('text'))
  await outcome(() => new XMLHttpRequest().open())
  await outcome(() => {
    const xhr = new XMLHttpRequest()
    xhr.open('GET', '/data', false)
    xhr.send()
    return xhr.responseText
  })
  await outcome(() => new Promise((resolve) => {
    addEventListener('unhandledrejection', ({ reason }) => resolve(reason))
    fetch('/data', { signal: AbortSignal.abort('left unhandled') })
  }))
  return seen
}

for (const [beside, code] of [
  ['alone', ''],
  ['beside zone.js', `import 'zone.js'`],
  ["beside Sentry's SDK", `import { init } from '@sentry/browser'; init({ dsn: location.origin.replace('//', '//key@') + '/1', beforeSend: () => null })`],
]) {
  test(`what is wrapped behaves as before, ${beside}`, async (t) => {
    const script = await bundle(code)
    const seen = []
    for (const attributes of ['', 'data-breadcrumbs="false" data-capture-console="false"']) {
      const { page, site, user } = await suite.open(t, { script, attributes })
      site.serve('/data', 'content')
      await page.addScriptTag({ url: site.serve('/observe.js', String(observe)) })
      seen.push(await page.evaluate('observe()'))
      const [row] = await user.reports(1)
      assert.equal(row.breadcrumbs?.some(({ text }) => text === 'GET /data 200'), attributes ? undefined : true)
    }
    assert.deepEqual(seen[0], seen[1])
  })
}

test("the SDK starts no task in the app's zone", async (t) => {
  const { page, settled } = await suite.open(t, { script: await bundle(`import 'zone.js'`) })
  const tasks = await page.evaluate(() => {
    const sources = []
    const onScheduleTask = (parent, _, zone, task) => (sources.push(task.source), parent.scheduleTask(zone, task))
    window.Zone.current.fork({ name: 'angular', onScheduleTask }).run(() => {
      new XMLHttpRequest().open('GET', '/data')
      console.error(new Error('logged'))
    })
    return sources
  })
  assert.deepEqual(tasks, [])
  await settled(1)
})

test('with the settings off, nothing is wrapped', async (t) => {
  const { page } = await suite.open(t, { attributes: 'data-breadcrumbs="false" data-capture-console="false"' })
  // A proxy's source text has no name.
  const sources = await page.evaluate(() => [fetch, XMLHttpRequest.prototype.open, history.pushState, console.error].map(String))
  for (const source of sources) assert.match(source, /^function \w+\(\) \{ \[native code] \}$/)
})

test("a failed request's stack starts in the app, not in the SDK", async (t) => {
  const { settled } = await suite.open(t, {
    headers: { 'content-security-policy': `connect-src 'self'` },
    script: `function loadCart() { return fetch('${suite.other.origin}/cart') }; loadCart()`,
  })
  assert.match((await settled(1))[0].stack, /^TypeError: Failed to fetch.*\n {4}at loadCart /)
})

test('what was typed neither leaves the page nor is stored in it, also when its field has gone', async (t) => {
  const { page, site, settled } = await suite.open(t, { script: form })
  await page.locator('input').pressSequentially('knee surgery')
  await page.fill('input', 'undefined')
  await page.fill('p', 'Dear Marta')
  const stored = await page.evaluate(() => {
    document.querySelector('form').remove()
    history.pushState(null, '', '/find?city=Uppsala')
    history.pushState(null, '', '/find/knee%20surgery')
    clientErrors.capture(new Error('No results for knee surgery in Uppsala, undefined', { cause: 'Dear Marta' }), { tags: { term: 'Knee surgery' } })
    return JSON.stringify([sessionStorage, localStorage, document.cookie])
  })
  const [row] = await settled(1)
  assert.deepEqual([row.message, row.route, row.tags], ['No results for [personal] in [personal], undefined', '/find/[personal]', { term: '[personal]' }])
  assert.match(stored, /No results/)
  assert.doesNotMatch(stored + site.posts[0].body, /knee|surgery|Uppsala|Marta/i)
})
