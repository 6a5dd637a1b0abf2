import assert from 'node:assert/strict'
import { test } from 'node:test'
import { lists, safeParts } from '../dist/index.js'
import { recording } from './support.js'

const notice = { type: 'error', code: 'UNDISPLAYABLE', message: 'This result could not be displayed.' }

function setUp(t) {
  const { client, sent } = recording(t)
  const safe = safeParts({
    client,
    partTypes: {
      result: lists('sources'),
      json: (part) => ({ ...part, value: JSON.parse(part.text) }),
      thrown: (part) => { throw part },
      forgetful: () => undefined,
    },
    renderTypes: { table: lists('columns', 'rows') },
  })
  return { safe, sent }
}

test('missing lists become empty, in live and stored parts alike', (t) => {
  const { safe, sent } = setUp(t)
  const raw = Object.freeze({ type: 'result', renderType: 'table', columns: ['a'], rows: null })
  const repaired = { ...raw, sources: [], rows: [] }
  assert.deepEqual([safe.part(raw), safe.part(JSON.stringify(raw))], [repaired, repaired])
  assert.deepEqual([safe.parts([raw]), safe.parts(JSON.stringify([raw])), safe.parts(null)], [[repaired], [repaired], []])
  assert.deepEqual(sent, [])
})

test('unknown types pass through', (t) => {
  const { safe } = setUp(t)
  for (const part of [{ type: 'hologram' }, { type: 'toString', renderType: '__proto__' }]) assert.equal(safe.part(part), part)
})

test('what cannot be repaired becomes the notice, and a report with none of the content', (t) => {
  const { safe, sent } = setUp(t)
  const fine = { type: 'text' }
  const broken = [
    { type: 'result', renderType: 'table', rows: 'private' },
    { type: 'json', text: 'private' },
    { type: 'thrown', name: 'private', message: 'private', stack: '    at private' },
    { type: 'forgetful', text: 'private' },
    { type: 'result', renderType: { private: 1 }, sources: 1 },
    'private',
    null,
  ]
  assert.deepEqual(safe.parts([...broken, fine], { messageId: 3 }), [...broken.map(() => notice), fine])
  assert.deepEqual(safe.parts('{"private":1}'), [notice])
  assert.equal(sent.length, 8)
  const { scope, partType, renderType, messageId } = sent[0]
  assert.deepEqual([scope, partType, renderType, messageId], ['render', 'result', 'table', 3])
  assert.doesNotMatch(JSON.stringify(sent), /private/)
})
