import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmod, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findProgram } from './program.js'
import { freeAddress } from './service.js'
import { until } from './until.js'

const deploy = join(import.meta.dirname, '../../deploy/nginx')

/** Starts nginx with the files of deploy/nginx for the service, and the app at `appOrigin` for all other paths. */
export async function startNginx(service, appOrigin) {
  const dir = await mkdtemp(join(tmpdir(), 'nginx-'))
  await chmod(dir, 0o755)
  const listen = await freeAddress()
  const upstream = await readFile(join(deploy, 'upstream.conf'), 'utf8')
  await writeFile(
    join(dir, 'nginx.conf'),
    `daemon off; pid nginx.pid; events {}
    http {
      access_log off;
      client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
      ${upstream.replace('127.0.0.1:8080', new URL(service.origin).host)}
      server {
        listen ${listen};
        location / { proxy_pass ${appOrigin}; proxy_set_header Host $http_host; }
        include "${join(deploy, 'location.conf')}";
      }
    }`,
  )
  const child = spawn(findProgram('E2E_NGINX', 'nginx'), ['-p', dir, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: ['ignore', 'ignore', 'inherit'] })
  const exited = once(child, 'exit')
  const kill = () => child.kill()
  process.once('exit', kill)

  const origin = `http://${listen}`
  await until(() => {
    if (child.exitCode !== null) throw new Error('nginx stopped')
    return fetch(origin).then(() => true, () => false)
  }, 'nginx to listen')
  return {
    origin,
    async stop() {
      process.off('exit', kill)
      kill()
      await exited
      await rm(dir, { recursive: true, force: true })
    },
  }
}
