import assert from 'node:assert/strict'
import { test } from 'node:test'
import { redact } from '../dist/redact.js'
import { cut } from '../dist/util.js'
import { scrubCases } from './scrub-cases.js'

// The browser's subset. The service alone removes the other kinds.
const covered = /^leak\/(email|query|fragment|url-userinfo)$/

test('the shared cases of the covered kinds lose what must go', () => {
  const cases = scrubCases.filter(({ kind }) => covered.test(kind))
  assert.ok(cases.length > 15)
  const left = cases.flatMap(({ id, text, gone }) => gone.filter((part) => redact(text, []).includes(part)).map((part) => `${id}: ${part}`))
  assert.deepEqual(left, [])
})

test('no shared case loses what must stay', () => {
  const lost = scrubCases.flatMap(({ id, text, kept }) =>
    kept.filter((part) => text.includes(part) && !redact(text, []).includes(part)).map((part) => `${id}: ${part}`),
  )
  assert.deepEqual(lost, [])
})

test('secret keys, built in and extra', () => {
  for (const [text, expected] of [
    ['password=a,b&c next', 'password=[secret] next'],
    ['{"apiKey":"a \\"b\\" c","n":1}', '{"apiKey":[secret],"n":1}'],
    ['{"member_no":7391,"n":1}', '{"member_no":[secret],"n":1}'],
    ['memberNo: blue and more', 'memberNo: [secret] and more'],
    ["MEMBER-NO => 'a b'", 'MEMBER-NO => [secret]'],
    ['a(b=1', 'a(b=[secret]'],
    ['member_no=null', 'member_no=null'],
    ['Unexpected token: <', 'Unexpected token: <'],
    ['GET /find?filter={"a":"b","c":"d"} failed', 'GET /find?[query] failed'],
  ]) {
    assert.equal(redact(text, ['member_no', 'a(b']), expected)
  }
})

test('a cut never leaves the start of an address', () => {
  for (let pad = 150; pad < 200; pad++) {
    const text = `${'.'.repeat(pad)} mira.okafor@example.com ${'and more '.repeat(20)}`
    assert.doesNotMatch(redact(cut(text, 200), []), /mira/)
  }
})
