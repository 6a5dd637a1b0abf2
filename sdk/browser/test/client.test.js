import assert from 'node:assert/strict'
import { test } from 'node:test'
import { AuthenticationError, ConnectionError, createClient } from '../dist/index.js'
import { accepted, fakeClock, recording } from './support.js'

const refused = () => Promise.reject(new TypeError('Failed to fetch'))

test('a wrong setting fails at construction, by name', () => {
  for (const options of [
    { endpoint: '' },
    { endpoint: 'errors.example.com' },
    { endpoint: 'https://' },
    { retries: -1 },
    { retries: 1.5 },
    { timeoutMs: 0 },
    { timeoutMs: '5' },
    { timeoutMs: 2 ** 31 },
    { token: 'two\nlines' },
    { token: 7 },
    { redactKeys: 'pin' },
    { redactKeys: [' '] },
    { failOpen: 'false' },
    { beforeSend: true },
    { ignoreErrors: 'text' },
    { ignoreErrors: [''] },
    { environment: 1 },
    { user: {} },
    { sessions: 'no' },
  ]) {
    assert.throws(() => createClient(options), { name: 'TypeError', message: RegExp(`wrong value for ${Object.keys(options)};`) })
  }
  for (const user of ['ada', 7, null]) createClient({ user })
  assert.throws(() => createClient({ retry: 1 }), { name: 'TypeError', message: /no setting retry;/ })
})

test('the same error is sent once in 30 s', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  const error = new Error('again')
  for (const [ms, count] of [[0, 1], [29_999, 1], [1, 2]]) {
    await tick(ms)
    await client.report(error)
    assert.equal(sent.length, count)
  }
})

test('a burst is 25, refilled at one in 10 s, and never more after days', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  for (const [ms, count] of [[0, 25], [9_999, 25], [1, 26], [3 * 86_400_000, 51]]) {
    await tick(ms)
    for (let i = 0; i < 100; i++) client.capture(`${ms} ${i}`)
    await client.flush()
    assert.equal(sent.length, count)
  }
})

test('what a hook drops takes no room in the burst, and frees no repeat', async (t) => {
  const { client, sent } = recording(t, { beforeSend: (report) => (report.message === 'real' ? report : null) })
  for (let i = 0; i < 1000; i++) client.capture(i < 100 || i % 100 ? `noise ${i}` : 'real')
  await client.flush()
  assert.equal(sent.length, 1)
})

test('accepted:false quiets capture until Retry-After, but not report', async (t) => {
  const tick = fakeClock(t)
  const limited = () => Response.json({ accepted: false }, { status: 202, headers: { 'retry-after': '5' } })
  const answers = [limited]
  const { client, sent } = recording(t, {}, () => (answers.shift() ?? accepted)())
  assert.deepEqual(await client.report('first'), { accepted: false, retryAfterMs: 5000 })
  await tick(4999)
  client.capture('quiet')
  await client.report('asked for')
  await tick(1)
  client.capture('loud')
  await client.flush()
  assert.deepEqual(sent.map(({ message }) => message), ['first', 'asked for', 'loud'])
})

test('a refused report may be made again at once', async (t) => {
  const answers = [new Response('', { status: 401 }), accepted()]
  const { client } = recording(t, {}, () => answers.shift())
  await assert.rejects(client.report('same'), AuthenticationError)
  assert.deepEqual(await client.report('same'), { accepted: true })
})

test('only a stack whose files are all an extension\'s is noise', async (t) => {
  const { client, sent } = recording(t)
  for (const [message, stack] of [
    ['see https://app.example/a.js:1', '    at f (chrome-extension://id/a.js:1:1)\n    at Array.map (<anonymous>)'],
    ['Firefox', 'f@moz-extension://id/a.js:1:1'],
    ['Safari', 'f@webkit-masked-url://hidden/:1:1'],
    ['kept: a desktop app', '    at f (chrome-extension://id/a.js:1:1)\n    at g (app://shop/a.js:1:1)'],
    ['kept: blocked chrome-extension://id/a.js:1', ''],
  ]) {
    client.capture({ name: 'Error', message, stack })
  }
  await client.flush()
  assert.deepEqual(sent.map(({ message }) => message.slice(0, 4)), ['kept', 'kept'])
})

test('a token function that hangs or throws is a connection error', async (t) => {
  const tick = fakeClock(t)
  for (const token of [() => new Promise(() => {}), refused]) {
    const client = createClient({ token, retries: 0, failOpen: false })
    await Promise.all([assert.rejects(client.report('x'), ConnectionError), tick(10_000)])
  }
})

test('a hook that throws or is async sends nothing, and throws nothing', async (t) => {
  const { client, sent } = recording(t)
  for (const beforeSend of [() => { throw new Error('hook') }, async (report) => report]) {
    client.configure({ beforeSend })
    assert.deepEqual(await client.report(String(beforeSend)), { accepted: false })
  }
  assert.equal(sent.length, 0)
  assert.equal(console.warn.mock.callCount(), 2)
})

test("a hook's additions are redacted; context gives way to details", async (t) => {
  const { client, sent } = recording(t, { beforeSend: (report) => ({ ...report, message: 'by a@example.com', user: { a: 1 } }) })
  client.setContext({ conversationId: 1, turnId: 2, messageId: 3 })
  client.setContext({ messageId: undefined })
  await client.report('x', { turnId: 9, scope: undefined })
  const { message, scope, conversationId, turnId, messageId, user } = sent[0]
  assert.deepEqual([message, scope, conversationId, turnId, messageId, user], ['by q@qqqqqqq.qqq', 'manual', 1, 9, undefined, undefined])
})

test('a detail named owner is not sent as the mark', async (t) => {
  const { client, sent } = recording(t, { retries: 0 }, refused)
  await client.report('x', { owner: 'team-cart' })
  client.configure({ token: 'first' })
  client.configure({ token: 'second' })
  await client.flush()
  assert.equal(sent.at(-1).owner, '')
})

test('a huge error makes a small body', async (t) => {
  const { client, sent } = recording(t)
  await client.report(new Error('a'.repeat(5e6)), { componentStack: '    at A\n'.repeat(1e5) })
  assert.ok(JSON.stringify(sent[0]).length < 13_000)
})

test('report ids are distinct UUIDs that start with the time', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  await tick(0x1234_5678_9abc)
  await Promise.all([client.report('a'), client.report('b')])
  for (const { reportId } of sent) assert.match(reportId, /^12345678-9abc-7[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/)
  assert.notEqual(sent[0].reportId, sent[1].reportId)
})

test('a closed client sends nothing', async (t) => {
  const { client, sent } = recording(t)
  client.close()
  assert.deepEqual([await client.report('x'), sent], [{ accepted: false }, []])
})

test('a refusal whose body never ends is still a refusal', async (t) => {
  const tick = fakeClock(t)
  for (const status of [401, 500]) {
    const { client } = recording(t, { retries: 0, timeoutMs: 100 }, () => new Response(new ReadableStream(), { status }))
    const outcome = client.report({ scope: 'cart', message: 'failed' }).catch((error) => error)
    await tick(100)
    assert.equal((await outcome).status, status)
  }
})

test('an error code or a fingerprint tells repeats apart', async (t) => {
  const { client, sent } = recording(t)
  for (const code of ['A', 'B', 'A']) await client.report({ message: 'failed', code })
  for (const fingerprint of ['x', ['x', 'y'], 'x']) await client.report('failed', { fingerprint })
  assert.deepEqual(sent.map(({ errorCode, fingerprint }) => errorCode ?? fingerprint), ['A', 'B', 'x', ['x', 'y']])
})

test('a repeat is known by its first five frames and its causes', async (t) => {
  const { client, sent } = recording(t)
  const error = (names, cause) => ({ message: 'm', cause, stack: [...names].map((name) => `    at ${name} (https://a.example/a.js:1:2)`).join('\n') })
  for (const thrown of [error('abcdefg'), error('abcdexy'), error('abcdxfg'), error('abcdefg', 'one'), error('abcdefg', 'two')]) await client.report(thrown)
  assert.equal(sent.length, 4)
})

test('ignoreErrors takes texts and patterns, also without messages', async (t) => {
  const { client, sent } = recording(t, { ignoreErrors: ['AbortError', 'widget', /^Exact$/g], sendMessages: false })
  for (const thrown of [new DOMException('x', 'AbortError'), 'the widget broke', new Error('Exact'), 'Exact', new RangeError('Exactly')]) {
    await client.report(thrown)
  }
  assert.deepEqual(sent.map(({ message }) => message), ['RangeError'])
})

test("an in-app browser's bridge error is noise", async (t) => {
  const { client, sent } = recording(t)
  client.capture(new Error('Error invoking postMessage: Java object is gone'))
  client.capture(new Error('Java is not installed'))
  await client.flush()
  assert.deepEqual(sent.map(({ message }) => message), ['Java is not installed'])
})

test('app, environment and tags come from settings, context and details, in that order', async (t) => {
  const { client, sent } = recording(t, { app: 'shop', environment: 'staging', redactKeys: ['member_no'] })
  client.setContext({ environment: 'production', tags: { plan: 'free', seats: 3, gone: 'x' } })
  client.setContext({ tags: { gone: undefined, beta: false } })
  await client.report('x', { requestId: 42, tags: { plan: 'pro', memberNo: 7, password: 'hunter2', hasPassword: true, user: { name: 'Ada' } } })
  const { app, environment, requestId, tags } = sent[0]
  assert.deepEqual([app, environment, requestId], ['shop', 'production', 42])
  assert.deepEqual(tags, { plan: 'pro', seats: '3', beta: false, memberNo: '[secret]', password: 'qqqqqq0', hasPassword: 'true' })
})

test('the newest 30 breadcrumbs are sent, redacted, unless they are turned off', async (t) => {
  const { client, sent } = recording(t)
  for (let i = 0; i < 40; i++) client.addBreadcrumb(`step ${i} by a@example.com`)
  await client.report('on')
  client.configure({ breadcrumbs: false })
  await client.report('off')
  const { 0: first, length } = sent[0].breadcrumbs
  assert.deepEqual([first.type, first.text, length, sent[1].breadcrumbs], ['custom', 'step 10 by q@qqqqqqq.qqq', 30, undefined])
})

test('terminal colour codes go whole', async (t) => {
  const { client, sent } = recording(t)
  await client.report('\x1b[1;31mfailed\x1b[0m for \x1b[32ma@example.com\x1b[39m')
  assert.equal(sent[0].message, 'failed for q@qqqqqqq.qqq')
})
