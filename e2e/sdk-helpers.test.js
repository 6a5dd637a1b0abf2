import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { test } from 'node:test'
import { bundle } from './harness/index.js'
import { sdkSuite } from './harness/sdk.js'

const suite = sdkSuite()
const dist = join(import.meta.dirname, '../sdk/browser/dist')

/** Opens a page that has the script tag, and then runs JSX with the helpers in scope. */
async function app(t, code, { react = { react: 'react' }, ...options } = {}) {
  const script = await bundle(
    `import { Component, useState } from 'react'
     import { createRoot, hydrateRoot } from 'react-dom/client'
     import { guardStream, safeParts } from '@clienterrors/browser'
     import { ErrorBoundary, rootHandlers } from '@clienterrors/browser/react'
     const mount = () => document.documentElement.appendChild(document.createElement('main'))
     function Broken() { throw new TypeError('secret row') }
     ${code}`,
    { alias: { '@clienterrors/browser/react': `${dist}/react.js`, '@clienterrors/browser': `${dist}/index.js`, ...react }, absWorkingDir: import.meta.dirname, ...options },
  )
  return suite.open(t, { script })
}

test('the boundary shows the notice, reports once with the component stack, and resets', async (t) => {
  const { page, settled, uncaught } = await app(t, `
    const Child = () => (window.mended ? <p>mended</p> : <Broken />)
    createRoot(mount(), rootHandlers()).render(<ErrorBoundary scope="cart"><Child /></ErrorBoundary>)`)
  await page.getByText('This result could not be displayed.', { exact: true }).waitFor()
  const [row] = await settled(1)
  assert.deepEqual([row.scope, row.message, uncaught], ['cart', 'secret row', []])
  assert.match(row.componentStack, /at Broken[^]*at Child/)
  await page.evaluate(() => (window.mended = true))
  await page.getByRole('button', { name: 'Try again' }).click()
  await page.getByText('mended').waitFor()
})

test("a part's boundary sends its types and none of its content, and resets with its keys", async (t) => {
  const { page, site, settled } = await app(t, `
    function App() {
      const [turn, setTurn] = useState(1)
      return (
        <ErrorBoundary partType="result" renderType="table" resetKeys={[turn]} fallback={<button onClick={() => setTurn(2)}>next</button>}>
          {turn === 1 ? <Broken /> : 'second turn'}
        </ErrorBoundary>
      )
    }
    createRoot(mount(), rootHandlers()).render(<App />)`)
  const [row] = await settled(1)
  assert.deepEqual([row.partType, row.renderType, row.errorName], ['result', 'table', 'TypeError'])
  assert.doesNotMatch(site.posts[0].body, /secret row/)
  await page.getByText('next').click()
  await page.getByText('second turn').waitFor()
})

test("React 18's development build stores a boundary's crash once, as the boundary tells it", async (t) => {
  const { page, site, settled } = await app(
    t,
    `createRoot(mount()).render(<><ErrorBoundary partType="chart"><Broken /></ErrorBoundary><button onClick={() => null.pay()}>pay</button></>)`,
    { react: { react: 'react-18', 'react-dom': 'react-dom-18' }, define: { 'process.env.NODE_ENV': '"development"' } },
  )
  const [row] = await settled(1)
  assert.deepEqual([row.scope, row.partType], ['error-boundary', 'chart'])
  assert.doesNotMatch(site.posts[0].body, /secret row/)
  await page.getByText('pay').click()
  await settled(2)
})

test("the error that a helper logs is not reported beside the helper's own report", async (t) => {
  const { site, settled } = await app(t, `safeParts({ partTypes: { chart: Broken } }).part({ type: 'chart' })`)
  await settled(1)
  assert.doesNotMatch(site.posts[0].body, /secret row/)
})

test("Next.js's redirects and 404s pass the boundary, and are not reported", async (t) => {
  const { page, settled } = await app(t, `
    class Router extends Component {
      state = {}
      static getDerivedStateFromError = ({ digest }) => ({ digest })
      render() { return this.state.digest ? <p>routed {this.state.digest}</p> : this.props.children }
    }
    for (const digest of ['NEXT_REDIRECT;replace;/x;307;', 'NEXT_NOT_FOUND', 'NEXT_HTTP_ERROR_FALLBACK;404']) {
      const signal = () => Object.assign(new Error(digest.split(';replace')[0]), { digest })
      const Page = () => { throw signal() }
      createRoot(mount(), rootHandlers()).render(<Router><ErrorBoundary><Page /></ErrorBoundary></Router>)
      Promise.reject(signal())
    }
    Promise.reject(new Error('NEXT_PUBLIC_API_URL is not set'))`)
  await page.getByText('routed NEXT_').nth(2).waitFor()
  assert.equal((await settled(1))[0].message, 'NEXT_PUBLIC_API_URL is not set')
})

test('the root handlers report once, and the error still surfaces', async (t) => {
  const { settled, uncaught } = await app(t, `
    createRoot(mount(), rootHandlers()).render(<Broken />)
    hydrateRoot(Object.assign(mount(), { innerHTML: '<p>server</p>' }), <p>client</p>, rootHandlers())`)
  const rows = await settled(2)
  assert.deepEqual(rows.map(({ scope }) => scope).sort(), ['react.recoverable', 'react.uncaught'])
  assert.ok(rows.every(({ componentStack }) => componentStack))
  assert.ok(uncaught.includes('secret row'))
})

test('a stream whose connection breaks ends with one terminal event', async (t) => {
  let answer
  const server = createServer((_, res) => (answer = res).writeHead(200, { 'access-control-allow-origin': '*', 'content-type': 'text/event-stream' }).write('first'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close())
  const { page, settled } = await app(t, `
    window.seen = []
    const open = async (signal) => (await fetch('http://127.0.0.1:${server.address().port}', { signal })).body.pipeThrough(new TextDecoderStream())
    window.ended = guardStream(open, { onEvent: (event) => seen.push(event), onEnd: (event) => seen.push(event.code) })`)
  await page.waitForFunction('seen.length')
  answer.destroy()
  assert.deepEqual(await page.evaluate('ended.then(() => seen)'), ['first', 'INTERRUPTED'])
  assert.equal((await settled(1))[0].scope, 'stream')
})
