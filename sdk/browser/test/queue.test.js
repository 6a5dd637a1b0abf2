import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ConnectionError, createClient, ServerError } from '../dist/index.js'
import { accepted, fakeClock, recording } from './support.js'

const gateway = () => new Response('<h1>Bad gateway</h1>', { status: 502 })

/** A client whose service is down until `service.answer` is changed. */
function outage(t, options) {
  const tick = fakeClock(t)
  const service = { answer: gateway }
  const { client, sent } = recording(t, { retries: 0, ...options }, () => service.answer())
  /** The messages that are sent once the service is back. */
  const recover = async () => {
    service.answer = accepted
    sent.length = 0
    await client.flush()
    return sent.map(({ message }) => message).sort()
  }
  return { tick, service, client, sent, recover }
}

test('every retryable failure is queued, and no refusal', async (t) => {
  const { service, client, recover } = outage(t)
  for (const status of [400, 401, 429, 500, 502, 503, 504]) {
    service.answer = () => new Response('', { status })
    client.capture(String(status))
    await new Promise(setImmediate)
  }
  assert.deepEqual(await recover(), ['429', '500', '502', '503', '504'])
})

test("a gateway's page fails open, and the service's own answer rejects but is queued too", async (t) => {
  const { service, client, recover } = outage(t)
  assert.deepEqual(await client.report('gateway'), {})
  service.answer = () => Response.json({ code: 'UNAVAILABLE' }, { status: 503 })
  await assert.rejects(client.report('service'), ServerError)
  assert.deepEqual(await recover(), ['gateway', 'service'])
})

test('a report waits for an hour', async (t) => {
  const { tick, client, recover } = outage(t)
  await client.report('stale')
  await tick(2000)
  await client.report('fresh')
  await tick(3_599_000)
  assert.deepEqual(await recover(), ['fresh'])
})

test('a report that the full queue drops says so, and does not mute its repeat', async (t) => {
  const { tick, client, recover } = outage(t)
  for (let i = 0; i < 25; i++) assert.deepEqual(await client.report(`queued ${i}`), {})
  await tick(20_000)
  assert.deepEqual(await client.report('dropped'), { accepted: false })
  assert.equal((await recover()).length, 25)
  assert.deepEqual(await client.report('dropped'), { accepted: true })
})

test('a refused automatic report does not mute its repeat', async (t) => {
  const { service, client, sent } = outage(t)
  for (service.answer of [() => new Response('', { status: 401 }), accepted, accepted]) {
    client.capture('same')
    await client.flush()
  }
  assert.equal(sent.length, 2)
})

test('one queued report tries the service every 10 s, and the rest follow it', async (t) => {
  const { tick, service, client, sent } = outage(t)
  for (const message of ['a', 'b', 'c']) await client.report(message)
  for (const [answer, expected] of [[gateway, 'a'], [gateway, 'b'], [accepted, 'cab'], [accepted, '']]) {
    service.answer = answer
    sent.length = 0
    await tick(10_000)
    assert.equal(sent.map(({ message }) => message).join(''), expected)
  }
})

test('report answers within 5 s of a hung service, and sending goes on', async (t) => {
  const { tick, service, client, sent } = outage(t, { retries: 3 })
  service.answer = () => new Promise(() => {})
  const open = client.report('open')
  const strict = assert.rejects(createClient({ failOpen: false, retries: 0 }).report('strict'), ConnectionError)
  await tick(5000)
  assert.deepEqual(await open, {})
  await strict

  service.answer = accepted
  await tick(5000)
  await tick(250)
  assert.deepEqual(sent.map(({ message }) => message), ['open', 'strict', 'open'])
})

test("a backlog is paced by the user's limit, and none of it is lost", async (t) => {
  const { tick, client } = outage(t)
  const messages = Array.from({ length: 20 }, (_, index) => `queued ${index}`)
  for (const message of messages) await client.report(message)

  let tokens = 3
  const stored = []
  fetch.mock.mockImplementation(async (_, { body }) => {
    if (!tokens) return Response.json({ accepted: false }, { status: 202, headers: { 'retry-after': '2' } })
    tokens--
    stored.push(JSON.parse(body).message)
    return accepted()
  })
  await tick(10_000)
  assert.deepEqual(await client.report('behind the backlog'), {})
  for (let seconds = 0; seconds < 40; seconds += 2) {
    tokens++
    await tick(2000)
  }
  assert.deepEqual(stored.sort(), [...messages, 'behind the backlog'].sort())
})

test('a report that has waited outlasts a sign-out', async (t) => {
  const { service, client, recover } = outage(t)
  await client.report('waited')
  service.answer = () => new Response('', { status: 401 })
  await client.flush()
  assert.deepEqual(await recover(), ['waited'])
})

test("on a server, a queued report is its caller's only until the token changes", async (t) => {
  const { client, sent, recover } = outage(t, { token: 'of-ada' })
  await client.report('by ada')
  client.configure({ token: 'of-bob' })
  await client.report('by bob')
  await recover()
  assert.deepEqual(sent.map(({ message, owner }) => [message, owner]), [['by ada', ''], ['by bob', undefined]])
})
