import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { until } from './harness/index.js'
import { sdkSuite } from './harness/sdk.js'

const suite = sdkSuite({ PER_USER_PER_MINUTE: '1000' })
const messages = (rows) => rows.map(({ message }) => message).sort()

test('sdk.js is small, compressed and cacheable', async () => {
  const url = `${suite.service.url}/sdk.js`
  const answer = await fetch(url, { headers: { 'accept-encoding': 'gzip' } })
  assert.equal(answer.headers.get('content-encoding'), 'gzip')
  assert.ok(gzipSync(await answer.text()).length <= 10_240)
  assert.ok(Number(answer.headers.get('content-length')) <= 10_240, 'as the service packs it')
  const again = await fetch(url, { headers: { 'accept-encoding': 'gzip', 'if-none-match': answer.headers.get('etag') } })
  assert.equal(again.status, 304)
})

test('one tag catches errors and rejections under a strict CSP, and hides neither', async (t) => {
  const { site, uncaught, settled } = await suite.open(t, {
    attributes: 'data-app-version="shop@1.2.3"',
    headers: { 'content-security-policy': "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'" },
    script: `clientErrors.setContext({ conversationId: 1, messageId: 2, turnId: 3 })
      Promise.reject(new RangeError('rejected'))
      function save() { throw new Error('thrown', { cause: new TypeError('root') }) }
      save()`,
  })
  const [rejected, thrown] = (await settled(2)).sort((a, b) => a.scope.localeCompare(b.scope))
  assert.deepEqual([rejected.scope, rejected.errorName, rejected.message], ['unhandledrejection', 'RangeError', 'rejected'])
  assert.deepEqual([thrown.scope, thrown.route, thrown.appVersion], ['window.error', '/app', 'shop@1.2.3'])
  assert.match(thrown.stack, /^Error: thrown\n {4}at save \(.*app\.js:3:\d+\)\n[^]*\nCaused by: TypeError: root\n {4}at save/)
  const { conversationId, messageId, turnId } = JSON.parse(site.posts[0].body)
  assert.deepEqual([conversationId, messageId, turnId], [1, 2, 3])
  assert.deepEqual(uncaught.sort(), ['rejected', 'thrown'])
})

test('anything thrown becomes a report', async (t) => {
  const { settled } = await suite.open(t, {
    script: `const trap = () => { throw new Error('trap') }
      Promise.reject(new Proxy({}, new Proxy({}, { get: () => trap })))
      Promise.reject()
      Promise.reject(new DOMException('stopped', 'AbortError'))
      new Promise((_, reject) => Object.assign(new Image(), { onerror: reject, src: '/gone.png?sig=1' }))
      Promise.any([Promise.reject(new Error('member'))])
      throw 'a string'`,
  })
  const rows = await settled(6)
  const find = (pattern) => rows.find(({ message }) => pattern.test(message)) ?? assert.fail(`${pattern} in ${messages(rows)}`)
  find(/^Error$/)
  find(/^undefined$/)
  assert.equal(find(/^stopped$/).errorName, 'AbortError')
  assert.equal(find(/gone\.png\?\[query]/).errorName, 'Event')
  assert.match(find(/^All promises/).stack, /Caused by: Error: member/)
  assert.match(find(/^a string$/).stack, /app\.js:7:\d+$/)
})

test('a loop sends the same error once, and 25 different ones at most', async (t) => {
  const { page, site, settled } = await suite.open(t, { script: 'performance.now = () => 1' })
  await page.evaluate(() => {
    for (let i = 0; i < 200; i++) reportError(new Error('same'))
  })
  await settled(1)
  await page.evaluate(() => {
    for (let i = 0; i < 200; i++) reportError(new Error(`number ${i}`))
  })
  await settled(25)
  assert.equal(site.posts.length, 25)
})

for (const [attributes, count] of [['', 1], ['data-drop-noise="false"', 4]]) {
  test(`noise with <script ${attributes}> leaves ${count}`, async (t) => {
    const { page, settled, uncaught } = await suite.open(t, { attributes })
    await page.addScriptTag({ url: suite.other.serve('/third-party.js', 'throw new Error("muted")') })
    await page.addScriptTag({
      content: `window.inject = () => { throw new Error('see https://app.example/a.js:1') }
        setTimeout(inject)
        //# sourceURL=chrome-extension://abcdef/content.js`,
    })
    await page.addScriptTag({
      url: suite.other.serve('/resize.js', `new ResizeObserver(([{ target }], observer) => {
        target.style.width = '10px'
        setTimeout(() => { observer.disconnect(); window.resized = true })
      }).observe(document.body)`),
    })
    await until(async () => uncaught.length >= 2 && (await page.evaluate(() => window.resized)))
    await page.addScriptTag({ content: `const error = new Error('ours')
      error.stack += '\\n    at f (chrome-extension://abcdef/content.js:1:1)\\n    at g (${page.url().split('?')[0]}.js:1:1)'
      throw error` })
    assert.ok(messages(await settled(count)).includes('ours'))
  })
}

test('nothing private leaves the page, in the body or the headers', async (t) => {
  const { site, settled } = await suite.open(t, {
    attributes: 'data-redact-keys="member_no, pin"',
    script: `throw new Error('private@example.com at /a?b=private member_no=private', { cause: 'pin: private' })`,
  })
  const [row] = await settled(1)
  assert.equal(row.message, '[email] at /a?[query] member_no=[secret]')
  const [{ headers: { cookie, ...headers }, body }] = site.posts
  assert.ok(cookie)
  assert.doesNotMatch(JSON.stringify(headers) + body, /private/)
})

test('with data-send-messages="false" only names and frames leave', async (t) => {
  const { site, settled } = await suite.open(t, {
    attributes: 'data-send-messages="false"',
    script: `throw new TypeError('private\\n    at private (a.js:1:1)', { cause: new Error('private') })`,
  })
  const [row] = await settled(1)
  assert.equal(row.message, 'TypeError')
  assert.match(row.stack, /app\.js:1:7/)
  assert.doesNotMatch(site.posts[0].body, /private/)
})

test('code wins over attributes, and a hook changes or drops', async (t) => {
  const { settled, uncaught, warnings } = await suite.open(t, {
    attributes: 'data-app-version="1.0.0"',
    script: `clientErrors.configure({ appVersion: '2.0.0', beforeSend(report) {
        if (report.message === 'break') throw new Error('hook')
        return report.message === 'drop' ? null : { ...report, scope: 'changed' }
      } })
      for (const message of ['drop', 'break', 'keep']) reportError(new Error(message))`,
  })
  const [row] = await settled(1)
  assert.deepEqual([row.message, row.scope, row.appVersion], ['keep', 'changed', '2.0.0'])
  assert.deepEqual([uncaught, warnings.length], [['drop', 'break', 'keep'], 1])
})

test('a wrong attribute fails at once, by name', async (t) => {
  const { uncaught } = await suite.open(t, { attributes: 'data-retries="many"' })
  assert.deepEqual(uncaught, ['clienterrors: wrong value for retries; see docs/browser-sdk.md'])
})

test('a second tag replaces the first', async (t) => {
  const { page, settled } = await suite.open(t)
  await page.addScriptTag({ url: `${suite.service.path}/sdk.js?v=2` })
  await page.evaluate(() => reportError(new Error('once')))
  await settled(1)
})

test('errors passed to console.error are reported once, and mere text is not', async (t) => {
  const script = `console.error('text', 42, { some: 'data' })
    console.error(new Error('alone'))
    console.error('Saving failed:', new Error('among text'))
    console.error('ERROR', { message: 'after ERROR', status: 500 })
    console.error({ message: 'an object', code: 'PGRST116' })
    const taken = new Error('also captured')
    console.error(taken)
    clientErrors.capture(taken, { scope: 'own' })
    const thrown = new Error('also thrown')
    console.error(thrown)
    throw thrown`
  for (const withSnippet of [false, true]) {
    const rows = await (await suite.open(t, { script, withSnippet })).settled(6)
    assert.deepEqual(rows.map(({ message, scope, errorCode }) => [message, scope, errorCode].join()).sort(), [
      'after ERROR,console.error,500',
      'alone,console.error,',
      'also captured,own,',
      'also thrown,console.error,',
      'among text,console.error,',
      'an object,console.error,PGRST116',
    ])
  }
  const { settled } = await suite.open(t, { script, withSnippet: true, attributes: 'data-capture-console="false"' })
  assert.deepEqual(messages(await settled(2)), ['also captured', 'also thrown'])
})

test('app, environment, tags, a thrown Response and a numeric request id are stored', async (t) => {
  const { settled } = await suite.open(t, {
    withSnippet: true,
    attributes: 'data-app="shop" data-environment="staging" data-ignore-errors="Widget, AbortError"',
    script: `clientErrors.setContext({ requestId: 4711, tags: { seats: 3, password: 'x' } })
      reportError(new DOMException('stopped', 'AbortError'))
      fetch('/api/orders?key=1').then((response) => { throw response })`,
  })
  const [{ app, environment, requestId, tags, errorName, errorCode, message }] = await settled(1)
  assert.deepEqual([app, environment, requestId, tags], ['shop', 'staging', '4711', { seats: '3', password: '[secret]' }])
  assert.deepEqual([errorName, errorCode, message], ['Response', '404', 'HTTP 404 /api/orders'])
})

test("the app's script that fails to load is reported, and no other event named error", async (t) => {
  const { page, settled } = await suite.open(t)
  await page.evaluate(async (other) => {
    for (const [tag, src] of [['img', '/gone.png'], ['script', `${other}/ads.js`], ['script', '/gone.js']]) {
      await new Promise((onerror) => document.head.append(Object.assign(document.createElement(tag), { src, onerror })))
    }
    dispatchEvent(new CustomEvent('error', { detail: 'private' }))
    document.head.dispatchEvent(new CustomEvent('error', { bubbles: true }))
  }, suite.other.origin)
  const [{ errorName, message }] = await settled(1)
  assert.equal(errorName, 'ScriptLoadError')
  assert.match(message, /^Failed to load http:.*\/gone\.js$/)
})

test('a console.error that a framework has kept since before the SDK loaded is still watched', async (t) => {
  const { page, settled } = await suite.open(t, { script: 'window.log = console.error.bind(console)', withSnippet: true })
  await page.waitForFunction(() => !clientErrors.early)
  await page.evaluate(() => window.log(new Error('kept')))
  assert.deepEqual((await settled(1)).map(({ message }) => message), ['kept'])
})
