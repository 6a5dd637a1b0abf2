import assert from 'node:assert/strict'
import { test } from 'node:test'
import { guardStream } from '../dist/index.js'
import { fakeClock, recording } from './support.js'

const text = { type: 'text' }
const done = { type: 'done' }
const fail = () => { throw new Error('internal detail') }

/** Runs a stream, and gives what the consumer saw and how many reports were made. */
async function run(t, source, { onEvent, onEnd, ...options } = {}) {
  const { client, sent } = recording(t)
  const seen = []
  const ends = []
  const terminal = await guardStream(source, {
    client,
    onEvent: (event) => { seen.push(event.type); return onEvent?.() },
    onEnd: (event) => { ends.push(event); return onEnd?.() },
    ...options,
  })
  await new Promise(setImmediate)
  assert.deepEqual(ends, [terminal])
  assert.doesNotMatch(JSON.stringify(terminal), /internal detail/)
  return [...seen, terminal.code ?? terminal.type, sent.length]
}

for (const [name, source, options, expected] of [
  ['its own end, and nothing after it', async function* () { yield* [text, done, text, done] }, {}, ['text', 'done', 0]],
  ['its own error event', async function* () { yield { type: 'error' } }, {}, ['error', 0]],
  ['a throw', async function* () { yield text; fail() }, {}, ['text', 'INTERRUPTED', 1]],
  ['a failure to open', fail, {}, ['INTERRUPTED', 1]],
  ['no stream at all', null, {}, ['INTERRUPTED', 1]],
  ['a broken connection', new ReadableStream({ pull: fail }), {}, ['INTERRUPTED', 1]],
  ['no terminal event', async function* () { yield text }, {}, ['text', 'INCOMPLETE', 1]],
  ['onEvent throwing', async function* () { yield* [text, done] }, { onEvent: fail }, ['text', 'done', 1]],
  ['onEvent rejecting', async function* () { yield* [text, done] }, { onEvent: async () => fail() }, ['text', 'done', 1]],
  ['onEnd throwing', async function* () { yield done }, { onEnd: fail }, ['done', 1]],
  ['isTerminal throwing', async function* () { yield text }, { isTerminal: fail }, ['INTERRUPTED', 1]],
  ['a source that throws on closing', async function* () { try { yield done } finally { fail() } }, {}, ['done', 0]],
  ['a cancellation', async function* () { yield text }, { signal: AbortSignal.abort() }, ['CANCELLED', 0]],
]) {
  test(`one terminal event after ${name}`, async (t) => assert.deepEqual(await run(t, source, options), expected))
}

test('a silent stream ends after 300 s, and is closed', async (t) => {
  const tick = fakeClock(t)
  const cancel = t.mock.fn()
  let signal
  const result = run(t, (given) => {
    signal = given
    return new ReadableStream({ start: (queue) => queue.enqueue(text), cancel })
  })
  await tick(299_999)
  assert.equal(signal.aborted, false)
  await tick(1)
  assert.deepEqual([await result, signal.aborted, cancel.mock.callCount()], [['text', 'TIMEOUT', 1], true, 1])
})

test('an event that comes after the deadline is not delivered', async (t) => {
  const tick = fakeClock(t)
  const onEvent = t.mock.fn()
  const late = async function* () { yield new Promise((resolve) => setTimeout(resolve, 20, text)) }
  const result = run(t, late, { timeoutMs: 10, onEvent })
  await tick(10)
  await tick(10)
  assert.deepEqual([await result, onEvent.mock.callCount()], [['TIMEOUT', 1], 0])
})

test('a stream that never lets a timer run still ends', async (t) => {
  const seen = await run(t, async function* () { for (;;) yield text }, { timeoutMs: 5 })
  assert.deepEqual(seen.slice(-2), ['TIMEOUT', 1])
})
