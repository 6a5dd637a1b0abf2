import assert from 'node:assert/strict'
import { test } from 'node:test'
import { guard, isErrorPart } from '../dist/index.js'
import { fakeClock, recording } from './support.js'

const never = () => new Promise(() => {})

test('a value passes, and its signal stays usable', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  const signal = await guard((signal) => signal, { client })
  await tick(60_000)
  assert.deepEqual([signal.aborted, isErrorPart(signal), sent], [false, false, []])
})

test('a throw becomes a part with no details, and is reported', async (t) => {
  const { client, sent } = recording(t)
  const part = await guard(() => { throw new Error('db at port 5432') }, { client, turnId: 4 })
  assert.deepEqual(part, { type: 'error', code: 'INTERNAL', message: 'Something went wrong.' })
  assert.ok(isErrorPart(part))
  await client.flush()
  assert.deepEqual(sent.map(({ scope, message, turnId }) => [scope, message, turnId]), [['guard', 'db at port 5432', 4]])
})

test('the deadline is 60 s, aborts the work, and is reported once', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  let signal
  const result = guard((given) => new Promise((_, reject) => {
    signal = given
    signal.onabort = () => reject(new Error('aborted'))
  }), { client })
  await tick(59_999)
  assert.equal(signal.aborted, false)
  await tick(1)
  assert.equal((await result).code, 'TIMEOUT')
  assert.equal(signal.reason.name, 'TimeoutError')
  assert.deepEqual(sent.map(({ errorName }) => errorName), ['TimeoutError'])
  assert.match(sent[0].stack, /guard\.test\.js/)
})

test('an outer deadline caps an inner one', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  let inner
  const outer = guard((signal) => (inner = guard(never, { client, signal })), { client, timeoutMs: 100 })
  await tick(100)
  assert.deepEqual([(await outer).code, (await inner).code, sent.length], ['TIMEOUT', 'TIMEOUT', 1])
})

test('a cancellation is not reported, and cancelled work does not start', async (t) => {
  const { client, sent } = recording(t)
  const abort = new AbortController()
  const running = guard(never, { client, signal: abort.signal })
  abort.abort()
  const work = t.mock.fn()
  const late = await guard(work, { client, signal: abort.signal })
  assert.deepEqual([(await running).code, late.code, work.mock.callCount(), sent], ['CANCELLED', 'CANCELLED', 0, []])
})

test('it works with no client, and with a broken one', async (t) => {
  recording(t)
  for (const client of [undefined, { capture: () => { throw new Error('broken') } }]) {
    assert.equal((await guard(() => Promise.reject(undefined), { client })).code, 'INTERNAL')
  }
})

test('the three frames that a timeout is grouped by reach the caller', async (t) => {
  const tick = fakeClock(t)
  const { client, sent } = recording(t)
  const loadCart = () => guard(never, { client })
  void loadCart()
  await tick(60_000)
  assert.match(sent[0].stack.split('\n').slice(1, 4).join(), /loadCart/)
})
