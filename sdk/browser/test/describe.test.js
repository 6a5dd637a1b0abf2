import assert from 'node:assert/strict'
import { test } from 'node:test'
import { describe } from '../dist/describe.js'

const gecko = 'load/<@https://app.example/a.js:1:2\nasync*boot@https://app.example/a.js:3:4\nforEach@[native code]'

test('values that are no errors', () => {
  const cyclic = { code: 7 }
  cyclic.error = cyclic
  const { proxy: revoked, revoke } = Proxy.revocable({}, {})
  revoke()
  for (const [thrown, message] of [
    ['coupon expired', 'coupon expired'],
    [undefined, 'undefined'],
    [null, 'null'],
    [0, '0'],
    [10n, '10'],
    [Symbol('s'), 'Symbol(s)'],
    ['  ', 'Error'],
    [new RangeError(), 'RangeError'],
    [{ message: 'plain' }, 'plain'],
    [{ code: 42, name: 'Ada Byron' }, '{"code":42} with keys code, name'],
    [new Response('', { status: 502 }), 'HTTP 502'],
    [['Ada Byron', '12 Elm St'], 'Array(2)'],
    [{ error: { reason: ['Ada Byron'] } }, '{"error":{"reason":"Array(1)"}} with keys error'],
    [new Error('outer', { cause: ['Ada Byron'] }), 'outer'],
    [cyclic, 'with keys code, error'],
    [Object.create(null), '{}'],
    [revoked, 'Error'],
  ]) {
    const described = describe(thrown, true)
    assert.equal(described.message, message)
    assert.doesNotMatch(JSON.stringify(described), /Ada/)
  }
})

test('the outermost frames come first, then causes and members', () => {
  const error = new Error('outer', { cause: new AggregateError([new TypeError('one'), 'two'], 'several') })
  const lines = describe(error, true).stack.split('\n')
  assert.equal(lines[1], error.stack.split('\n')[1])
  assert.deepEqual(
    lines.filter((line) => !line.startsWith('    at ')),
    ['Error: outer', 'Caused by: AggregateError: several', 'Caused by: TypeError: one', 'Caused by: Error: two'],
  )
})

test('cyclic and endless chains end', () => {
  const cyclic = new Error('a')
  cyclic.cause = new Error('b', { cause: cyclic })
  assert.equal(describe(cyclic, true).stack.match(/Caused by/g).length, 1)
  const endless = () => ({ message: 'm', get cause() { return endless() } })
  assert.equal(describe(endless(), true).stack.match(/Caused by/g).length, 7)
})

test('neither a long message nor long frames crowd the frames or the causes out of 4,000 characters', () => {
  const stack = `    at render (https://app.example/${'assets/'.repeat(30)}a.js:1:2)\n`.repeat(100)
  const error = (message, cause) => ({ name: 'Error', message, stack: `Error: ${message}\n${stack}`, cause })
  const kept = describe(error('word '.repeat(1e5), error('middle', error('root'))), true).stack.slice(0, 4000)
  assert.match(kept.split('\n')[1], /^ {4}at render/)
  assert.match(kept, /Caused by: Error: root\n {4}at render/)
})

test("the code is the error's digest, its code or its HTTP status", () => {
  for (const [thrown, code] of [
    [{ message: 'm', digest: '2417', code: 'E' }, '2417'],
    [{ message: 'm', code: 'PGRST116', status: 406 }, 'PGRST116'],
    [{ message: 'm', code: 4001 }, 4001],
    [{ message: 'm', code: { a: 1 }, response: { status: 500 } }, 500],
    [new Response('', { status: 404 }), 404],
    [{ message: 'm', status: 0 }, undefined],
    ['text', undefined],
  ]) {
    assert.equal(describe(thrown, true).errorCode, code)
  }
})

test('the stack has all of a message or its opening clauses, and never half a quote', () => {
  for (const [message, head] of [
    ['Short: "whole"', 'Error: Short: "whole"'],
    [`Request failed: "${'word '.repeat(100)}" is not valid JSON`, 'Error: Request failed'],
    ['First line\nsecond line', 'Error: First line'],
    ['"Marta\nLind" is not valid JSON', 'Error: '],
  ]) {
    assert.equal(describe(new Error(message), true).stack.split('\n')[0], head)
  }
})

test('Firefox and Safari frames are kept', () => {
  assert.equal(describe({ name: 'TypeError', message: 'a', stack: gecko }, true).stack, `TypeError: a\n${gecko}`)
})

test('without messages, no text of any linked error is left', () => {
  const reworded = new Error('private@one:1\nprivate two')
  assert.ok(reworded.stack)
  reworded.message = 'private three'
  for (const thrown of [
    new Error('private\n    at private (file.js:1:2)\nprivate@file.js:1:2', { cause: 'private' }),
    new AggregateError([new Error('private'), { code: 'private' }], 'private'),
    reworded,
    Object.assign(new Error('first\n  at private\n    at private 10:30:15'), { message: 'changed' }),
    Object.assign(new Error('x'), { message: 'x\n    at private (https://a.example/a.js:1:2)' }),
    new Error('x\n    at private (https://a.example/a.js:1:2)'),
    { name: 'Error', message: 'private', stack: gecko },
  ]) {
    const described = describe(thrown, false)
    assert.doesNotMatch(JSON.stringify(described), /private/)
    assert.match(described.stack, /:\d+:\d+/)
    assert.equal(described.message, thrown.name)
  }
})
