import { join } from 'node:path'
import { build } from 'esbuild'

/** The ids of the buttons that crash the shop. The last one unmounts it. */
export const bugs = ['handler', 'listener', 'rejection', 'cause', 'fetch', 'string', 'render']

const source = `import * as Sentry from '@sentry/react'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
const Item = ({ item }) => <li>{item.product.name}</li>
function total(prices) { throw new RangeError('Price ' + prices[0] + ' is not whole cents') }
async function reserve() { await null; throw new Error('The warehouse refused') }
function restore() { try { JSON.parse('{') } catch (cause) { throw new Error('No saved card', { cause }) } }
function Cart() {
  const [items, setItems] = useState([])
  return <main>
    <button id="handler" onClick={() => total([1.5])}>Total</button>
    <button id="listener" ref={(button) => button?.addEventListener('click', scroll)}>Scroll</button>
    <button id="rejection" onClick={() => reserve()}>Reserve</button>
    <button id="cause" onClick={() => restore()}>Restore</button>
    <button id="fetch" onClick={() => fetch('/plain', { integrity: 'sha256-wrong' })}>Load</button>
    <button id="string" onClick={() => { throw 'coupon expired' }}>Coupon</button>
    <button id="render" onClick={() => setItems([{}])}>Add</button>
    <ul>{items.map((item, key) => <Item key={key} item={item} />)}</ul>
  </main>
}
function scroll() { document.querySelector('#gone').scrollIntoView() }
const onError = (error, componentStack) => window.clientErrors?.capture(error, { scope: 'error-boundary', componentStack })
window.Sentry = Sentry
window.mount = () => createRoot(document.querySelector('#root')).render(
  <Sentry.ErrorBoundary fallback={<p>Sorry</p>} onError={onError}><Cart /></Sentry.ErrorBoundary>)
`

/** Writes a minified React app, shop.js, with Sentry's SDK in the same file, and its source map. */
export const buildShop = (dir) =>
  build({
    stdin: { contents: source, loader: 'jsx', sourcefile: 'src/cart.jsx', resolveDir: import.meta.dirname },
    outfile: join(dir, 'shop.js'),
    bundle: true,
    minify: true,
    sourcemap: true,
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
  })
