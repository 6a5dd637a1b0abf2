// Stands in for an assistant's server, with a fault for every helper.
import type { Part } from '@clienterrors/browser'

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))

export async function slowTool(): Promise<Part> {
  await pause(5000)
  return { type: 'text', text: 'Too late.' }
}

export async function* brokenAnswer(): AsyncGenerator<Part> {
  for (const text of ['Looking at your orders.', 'You have three that are open.']) {
    await pause(300)
    yield { type: 'text', text }
  }
  throw new TypeError('network error')
}

export const storedMessage = JSON.stringify([
  { type: 'result', renderType: 'list', title: 'Open orders', items: ['Blue mug', 'Teapot'] },
  { type: 'result', renderType: 'list', title: 'Returns' },
  { type: 'result', renderType: 'list', title: 'Invoices', items: 'not a list' },
  { type: 'hologram' },
])
