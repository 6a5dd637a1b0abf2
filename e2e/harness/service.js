import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmod, mkdtemp, rm } from 'node:fs/promises'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { until } from './until.js'

const exec = promisify(execFile)
const root = join(import.meta.dirname, '../..')
const path = '/qqq/v1/assistant/client-errors'

async function binary() {
  if (process.env.E2E_BINARY) return process.env.E2E_BINARY
  // A fixed place lets go skip the link when nothing has changed.
  const built = join(root, 'e2e/node_modules/.cache/clienterrors')
  await exec('go', ['build', '-o', built, './cmd/clienterrors'], { cwd: root })
  return built
}

export async function freeAddress() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await promisify(server.close).call(server)
  return `127.0.0.1:${port}`
}

/** Starts the real service on its built-in PostgreSQL. Settings are named without their prefix. */
export async function startService(settings = {}) {
  const program = await binary()
  const dir = await mkdtemp(join(tmpdir(), 'e2e-'))
  // Under root, PostgreSQL runs as another user, who must reach its directory.
  await chmod(dir, 0o755)
  const all = { DATA_DIR: join(dir, 'data'), LISTEN: await freeAddress(), OPS_LISTEN: await freeAddress(), ...settings }
  const env = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => !name.startsWith('CLIENTERRORS_')),
    ...Object.entries(all).map(([name, value]) => [`CLIENTERRORS_${name}`, value]),
  ])

  let child, exited
  let log = ''
  const kill = () => {
    child.kill()
    child.kill('SIGCONT')
  }
  process.once('exit', kill)

  const service = {
    path,
    origin: `http://${all.LISTEN}`,
    url: `http://${all.LISTEN}${path}`,
    opsOrigin: `http://${all.OPS_LISTEN}`,
    log: () => log,

    /** Runs a command with the service's settings, and returns what it printed. */
    run: async (...args) => (await exec(program, args, { env })).stdout.trim(),

    /** A new user, so that a test has its own rows and its own bucket. */
    async user({ id = `user-${randomUUID()}`, admin = false } = {}) {
      const token = await service.run('token', id, ...(admin ? ['--admin'] : []))
      const get = async (route) => {
        const answer = await fetch(service.url + route, { headers: { authorization: `Bearer ${token}` } })
        if (!answer.ok) throw new Error(`GET ${route}: ${answer.status} ${await answer.text()}`)
        return answer.json()
      }
      /** The user's rows, oldest first, once there are at least that many. */
      const reports = (count = 0) =>
        until(async () => {
          const { items } = await get(`?limit=100&userId=${id}`)
          return items.length >= count && items.reverse()
        }, `${count} stored reports`)
      return { id, token, get, reports }
    },

    /** Starts the process, at first and after `halt`, and waits until it is ready. */
    async start() {
      child = spawn(program, ['serve'], { env })
      exited = once(child, 'exit')
      for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (log += text))
      await until(() => {
        if (child.exitCode !== null) throw new Error(`the service stopped:\n${log}`)
        return fetch(`${service.opsOrigin}/readyz`).then((answer) => answer.ok, () => false)
      }, 'the service to be ready')
    },

    /** Ends the process, and keeps its data. */
    async halt() {
      kill()
      await exited
    },

    /** A hung service takes connections and answers nothing. */
    hang: () => child.kill('SIGSTOP'),
    resume: () => child.kill('SIGCONT'),

    async stop() {
      process.off('exit', kill)
      await service.halt()
      await rm(dir, { recursive: true, force: true })
    },
  }

  await service.start()
  return service
}
