// A text sent through the SDK must end up no worse than the same text posted directly: every word
// that the service removes from the one is gone from the other, and every word that it keeps is kept.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { after, before, test } from 'node:test'
import { createClient } from '../sdk/browser/dist/index.js'
import { rememberField } from '../sdk/browser/dist/typed.js'
import { startService } from './harness/index.js'
import { picker } from './harness/seeded.js'

const testdata = new URL('../scrub/testdata/', import.meta.url)
const cases = readdirSync(testdata)
  .filter((name) => name.endsWith('.jsonl'))
  .flatMap((name) => readFileSync(new URL(name, testdata), 'utf8').replaceAll('{{}}', '').trim().split('\n'))
  .map((line) => JSON.parse(line))
  .filter(({ text, field }) => text && /^(message|stack|componentStack|route)$/.test(field))

let service
before(async () => (service = await startService({ PER_USER_PER_MINUTE: '100000' })))
after(() => service?.stop())

/** Stores each text both ways, and gives the two rows with it. */
async function storeBothWays(texts) {
  const user = await service.user()
  const waiting = texts.entries()
  const worker = async () => {
    for (const [index, { field, text }] of waiting) {
      const body = JSON.stringify({ scope: 's', message: 'm', requestId: `direct-${index}`, [field]: text })
      await (await fetch(service.url, { method: 'POST', body, headers: { authorization: `Bearer ${user.token}` } })).text()

      const error = { name: 'Error', message: 'm', [field]: text }
      const details = /^(message|stack)$/.test(field) ? {} : { [field]: text }
      const client = createClient({ endpoint: service.url, token: user.token })
      await client.report(error, { ...details, requestId: `sdk-${index}` })
      await client.flush()
    }
  }
  await Promise.all(Array.from({ length: 16 }, worker))

  const rows = new Map()
  for (let cursor = ''; cursor !== null; ) {
    const { items, nextCursor } = await user.get(`?limit=100${cursor && `&cursor=${encodeURIComponent(cursor)}`}`)
    for (const row of items) rows.set(row.requestId, row)
    cursor = nextCursor ?? null
  }
  assert.ok(rows.size > texts.length * 1.9)
  return texts.map((item, index) => ({ ...item, direct: rows.get(`direct-${index}`), sdk: rows.get(`sdk-${index}`) })).filter(({ direct }) => direct)
}

const wordsOf = (text) => text?.replace(/\[(email|number|token|ip|query|secret|personal)]/g, ' ').match(/[\p{L}\p{N}]{3,}/gu) ?? []

/** Describes each text that came off worse. The stack repeats the message, so it is searched for leaks too. */
function faults(stored, { mayLoseMore = false } = {}) {
  return stored.flatMap(({ field, text, gone = [], kept = [], direct, sdk }) => {
    const directText = direct[field] ?? ''
    const sdkText = sdk[field] ?? ''
    const everywhere = `${sdkText}\n${field === 'message' ? sdk.stack.replace(/^Error:/, '') : ''}`
    // Where the service has cut the text, the two may end in different places.
    const isCut = directText.length > 450
    const leaked = [
      ...gone.filter((part) => everywhere.includes(part)),
      ...(isCut ? [] : wordsOf(everywhere).filter((word) => wordsOf(text).includes(word) && word !== 'Error')),
    ].filter((part) => !directText.includes(part))
    const lost = mayLoseMore ? [] : [...kept.filter((part) => directText.includes(part)), ...(isCut ? [] : wordsOf(directText))].filter((part) => !sdkText.includes(part))
    return leaked.length || lost.length ? [JSON.stringify({ leaked, lost, text, direct: directText, sdk: everywhere })] : []
  })
}

test("every one of the scrubber's cases", async () => {
  assert.ok(cases.length > 1000)
  assert.equal(faults(await storeBothWays(cases)).join('\n'), '')
})

/** Messages made of keys, values and the scrubber's cases, in the syntaxes that the page's rules look at. */
function madeUpMessages(count) {
  const pick = picker()
  const short = cases.filter(({ field, text }) => field === 'message' && text.length < 120).map(({ text }) => text)
  const keys = ['password', 'newPassword', 'token', 'csrftoken', 'api_key', 'client secret', 'Unexpected token', 'firstName', 'Cookie', 'Authorization', 'user', 'q']
  const values = [
    'hunter2', 'marigold', 'expired', 'undefined', 'null', 'green kettle moon', 'is required', "it\\'s my garden", 'Bearer k9Xq2abc', '4829 1733',
    '{"old":"lantern1","new":"lantern2"}', '["alpha1","beta2"]', 'ida@example.org', 'Ida Runesson <ida@example.org>', 'a1!b2#c3', 'a%20b%26c', '09:26:53',
  ]
  const forms = [
    (key, value) => `${key}=${value}`,
    (key, value) => `${key}: ${value}`,
    (key, value) => `${key}='${value}'`,
    (key, value) => `{"${key}":"${value}"}`,
    (key, value) => JSON.stringify(JSON.stringify({ [key]: value })),
    (key, value) => `https://shop.example/find?${key}=${value}&dob=1990-01-01`,
    (key, value) => `/callback#${key}=${value}`,
    (_, value) => `redis://ida:${value}@cache.example/0`,
    () => pick(short),
    () => pick(short),
  ]
  const part = () => pick(forms)(pick(keys), pick(values))
  return Array.from({ length: count }, () => ({ field: 'message', text: `Saving broke ${part()}${pick([' ', '; ', ', ', '&', '\n', ' while '])}${part()}` }))
}

test('seeded mixtures of secrets and harmless text', async () => {
  assert.equal(faults(await storeBothWays(madeUpMessages(600))).join('\n'), '')
})

// This test is the last, since the SDK never forgets what was typed.
test('a typed word that is part of a secret does not hide the rest from the service', async () => {
  for (const value of ['green', 'lantern1', 'garden', 'ida', 'Runesson', 'example', '4829', 'alpha1', 'password', 'Bearer', 'Cookie']) {
    rememberField({ type: 'text' }, value)
  }
  assert.equal(faults(await storeBothWays(madeUpMessages(300)), { mayLoseMore: true }).join('\n'), '')
})
