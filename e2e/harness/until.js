import { setTimeout as sleep } from 'node:timers/promises'

/** Polls until check gives a truthy value, and returns it. The deadline is generous, for loaded machines. */
export async function until(check, what = String(check)) {
  const deadline = Date.now() + 90_000
  for (;;) {
    const value = await check()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`)
    await sleep(25)
  }
}
