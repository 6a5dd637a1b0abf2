import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { engines } from './engines.js'
import { until } from './until.js'

/**
 * In the page: asks for commands, and runs them. It comes first in the page, and keeps the browser's own `fetch`
 * as `unseenFetch`, so the SDK sees none of its requests.
 */
function agent(origin) {
  const fetch = (window.unseenFetch = window.fetch.bind(window))
  const post = (path, body, signal) => fetch(origin + path, { method: 'POST', body: JSON.stringify(body), signal })
  let shown
  addEventListener('pagehide', () => shown.abort())
  addEventListener('pageshow', async () => {
    const { signal } = (shown = new AbortController())
    const showing = Math.random()
    for (let outcome; !signal.aborted; ) {
      const code = await post('/next', { showing, outcome }, signal).then((answer) => answer.text(), () => {})
      if (!code) return
      outcome = await (async () => ({ value: await (0, eval)(code) }))().catch((error) => ({ error: `${error}\n${error.stack}` }))
    }
  })
}

/** Opens one tab in a browser of that engine. Each page that it is sent to must begin with `agent`. */
export async function startTab(engine) {
  /** The page's request that waits for a command, with the number of that page's showing. */
  let waiting
  const server = createServer(async (req, res) => {
    if (req.method === 'GET') return res.writeHead(200, { 'content-type': 'text/html' }).end(tab.agent)
    res.setHeader('access-control-allow-origin', '*')
    waiting = { ...(await json(req).catch(() => {})), res }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`

  /** Sends a command, and gives the number of the showing that got it. */
  async function send(code) {
    const { res, showing } = await until(() => waiting, `a page in ${engine}`)
    waiting = undefined
    res.end(code)
    return showing
  }
  const call = (fn, args) => `(${fn})(...${JSON.stringify(args)})`

  const tab = {
    engine,
    agent: `<script>(${agent})('${origin}')</script>`,

    /** Runs a function in the page, and gives its result. */
    async run(fn, ...args) {
      await send(call(fn, args))
      const { outcome } = await until(() => waiting, `${engine} to run ${fn}`)
      if (outcome.error) throw new Error(`in ${engine}: ${outcome.error}`)
      return outcome.value
    },

    /** Runs a function that leaves the page, and waits until the next has loaded. */
    async leave(fn, ...args) {
      const left = await send(call(fn, args))
      await until(() => waiting?.showing && waiting.showing !== left, `${engine} to load the next page`)
    },

    goto: (url) => tab.leave((to) => void setTimeout(() => (location.href = to)), url),

    /** Goes to an empty page. */
    clear: () => tab.goto(`${origin}/${Math.random()}`),

    async stop() {
      await stopBrowser()
      server.closeAllConnections()
      server.close()
    },
  }
  const stopBrowser = await engines[engine](origin)
  return tab
}
