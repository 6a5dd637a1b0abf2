import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { startNginx } from './harness/nginx.js'
import { startService } from './harness/service.js'
import { until } from './harness/until.js'

// A coding agent fixes one of the shop's real bugs, with the official client and through nginx.

const shop = join(import.meta.dirname, '../testdata/shop')
let service, nginx, crash
const clients = []

before(async () => {
  service = await startService({ SOURCE_URL: 'https://git.example/shop/blob/v{version}/{path}#L{line}' })
  nginx = await startNginx(service, service.opsOrigin)
  const captured = (await readFile(join(shop, 'reports.jsonl'), 'utf8')).trim().split('\n').map(JSON.parse)
  crash = captured.find(({ origin, report }) => origin && report.appVersion === '1.0.0')
  await service.run('sourcemaps', 'upload', join(shop, '1.0.0'))
  const { token } = await service.user()
  const report = { ...crash.report, breadcrumbs: [{ type: 'click', text: 'button#pay' }] }
  await fetch(service.url, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(report) })
})

after(async () => {
  await Promise.all(clients.map((client) => client.close()))
  await nginx?.stop()
  await service?.stop()
})

async function connect(...rights) {
  const headers = { authorization: `Bearer ${await service.run('token', 'agent', ...rights)}` }
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } })
  clients.push(client)
  await client.connect(new StreamableHTTPClientTransport(new URL(`${nginx.origin}${service.path}/mcp`), { requestInit: { headers } }))
  return client
}

async function call(client, name, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args })
  if (isError) throw new Error(content[0].text)
  return content[0].text
}

const list = async (client, name, args) => JSON.parse(await call(client, name, args)).items
const firstGroup = (client) => until(async () => (await list(client, 'list_groups', { status: 'all' }))[0], 'a group')

test('one call gives what it takes to fix a bug', async () => {
  const reader = await connect('--read')
  const { tools } = await reader.listTools()
  assert.deepEqual(tools.map(({ name }) => name).sort(), ['get_group', 'list_groups', 'list_releases', 'update_group'])

  const ticket = await call(reader, 'get_group', { id: (await firstGroup(reader)).id })
  const { file, line } = crash.origin
  for (const part of [`https://git.example/shop/blob/v1.0.0/${file}#L${line}`, `${line} | `, 'button#pay', '`1.0.0` (1)', 'untrusted', nginx.origin]) {
    assert.ok(ticket.includes(part), `${part} is not in:\n${ticket}`)
  }
  assert.deepEqual((await list(reader, 'list_releases')).map(({ appVersion }) => appVersion), ['1.0.0'])
})

test('only a token that may triage changes a group, and a client outlives a restart', async () => {
  const [reader, triager] = [await connect('--read'), await connect('--triage')]
  const change = { id: (await firstGroup(reader)).id, status: 'resolved', resolvedIn: '1.0.1', note: 'Checked for null.' }
  await assert.rejects(call(reader, 'update_group', change), /--triage/)
  assert.equal((await list(reader, 'list_groups')).length, 1)

  await service.halt()
  await service.start()
  assert.equal(JSON.parse(await call(triager, 'update_group', change)).resolvedIn, '1.0.1')
  assert.deepEqual(await list(reader, 'list_groups'), [])
})

test("a user's token and an upload token cannot connect", async () => {
  await assert.rejects(connect(), /403/)
  await assert.rejects(connect('--upload'), /403/)
})
