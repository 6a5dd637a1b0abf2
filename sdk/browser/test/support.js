import { createClient } from '../dist/index.js'

/** Puts timers and performance.now on a fake clock. The function returned moves it. */
export function fakeClock(t) {
  let now = 0
  t.mock.timers.enable({ apis: ['setTimeout', 'setInterval', 'Date'] })
  t.mock.method(performance, 'now', () => now)
  const settle = () => new Promise(setImmediate)
  return async (ms) => {
    await settle()
    now += ms
    t.mock.timers.tick(ms)
    await settle()
  }
}

export const accepted = () => Response.json({ accepted: true }, { status: 202 })

/** A client whose requests are kept in `sent`, and whose console is quiet. */
export function recording(t, options, answer = accepted) {
  const sent = []
  t.mock.method(globalThis, 'fetch', async (_, { body }) => {
    sent.push(JSON.parse(body))
    return answer()
  })
  t.mock.method(console, 'warn', () => {})
  t.mock.method(console, 'error', () => {})
  return { client: createClient(options), sent }
}
