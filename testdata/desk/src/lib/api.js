import { DeskError } from './errors.js'

export const pending = new Set() //+
//+
export async function request(what, path) {
  pending.add(path) //+
  const response = await fetch('/api/' + path)
  pending.delete(path) //+
  if (!response.ok) {
    throw new DeskError(`Could not load ${what} (HTTP ${response.status})`, response.status) // top:http-tickets top:http-agents
  }
  return response.json()
}

export async function ping() {
  await fetch('/api/drop') // top:network
}

export function readDraft(text) {
  return JSON.parse(text) // top:bad-json
}
