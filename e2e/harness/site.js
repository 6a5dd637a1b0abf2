import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { extname } from 'node:path'
import { buffer } from 'node:stream/consumers'

const types = { '': 'text/html', '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }

/**
 * Starts an app's origin: static files, and a proxy that forwards the service's
 * path. Each POST but a session request takes the next entry of `faults`, if there is one:
 *
 *   { drop: 'request' }        closes the connection; the service hears nothing
 *   { drop: 'answer' }         closes the connection after the service has answered
 *   { hold: promise }          waits for the promise first; combines with the others
 *   { status, headers, body }  answers in the service's place
 *
 * While `outage` holds such a fault, every request for the service meets it, also one for sdk.js.
 * `service` may be set later, when its settings need this site's origin.
 */
export async function startSite(service) {
  const files = new Map()
  let open = 0

  async function proxy(req, res) {
    const body = await buffer(req)
    let fault = site.outage ?? {}
    site.mostOpen = Math.max(site.mostOpen, ++open)
    res.once('close', () => open--)
    if (req.method === 'POST' && req.url === `${site.service.path}/session`) {
      site.sessions.push(JSON.parse(body))
    } else if (req.method === 'POST') {
      fault = site.faults.shift() ?? fault
      site.posts.push({ url: req.url, headers: req.headers, body: body.toString() })
    }
    await fault.hold
    if (fault.drop === 'request') return res.destroy()
    if (fault.status) return res.writeHead(fault.status, fault.headers).end(fault.body)

    const forwarded = request(site.service.origin + req.url, { method: req.method, headers: req.headers, agent: false })
    const [answer] = await once(forwarded.end(body), 'response')
    const answered = await buffer(answer)
    if (fault.drop === 'answer') return res.destroy()
    res.writeHead(answer.statusCode, { ...answer.headers, connection: 'close' }).end(answered)
  }

  const server = createServer((req, res) => {
    // Chromium silently repeats a request that fails on a reused connection.
    res.setHeader('connection', 'close')
    const { pathname } = new URL(req.url, site.origin)
    if (site.service && pathname.startsWith(site.service.path)) return proxy(req, res).catch(() => res.destroy())
    const file = files.get(pathname)
    if (!file) return res.writeHead(404).end()
    const type = types[extname(pathname)] ?? 'text/plain'
    res.writeHead(file.headers?.location ? 302 : 200, { 'content-type': `${type}; charset=utf-8`, ...file.headers }).end(file.body)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')

  const site = {
    service,
    origin: `http://127.0.0.1:${server.address().port}`,
    faults: [],
    outage: undefined,
    /** The bodies of the session requests, and every other POST, that reached the proxy. */
    sessions: [],
    posts: [],
    /** The most requests for the service that were open at once. */
    mostOpen: 0,
    /** Serves body at path, and returns its URL. With a `location` header, it is a redirect. */
    serve(path, body, headers) {
      files.set(path, { body, headers })
      return site.origin + path
    },
    stop() {
      server.closeAllConnections()
      server.close()
    },
  }
  return site
}
