import { join } from 'node:path'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { findProgram } from './program.js'

/** Starts the Chromium named by E2E_CHROMIUM, or the one on PATH. */
export async function startBrowser({ args = [], ...options } = {}) {
  const executablePath = findProgram('E2E_CHROMIUM', 'chromium')
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args], ...options })

  return {
    browser,
    /** A blank page with its own cookies, signed in on 127.0.0.1 if a user is given. It closes with the test. */
    async page(t, user, contextOptions) {
      const context = await browser.newContext(contextOptions)
      t.after(() => context.close())
      context.setDefaultTimeout(90_000)
      if (user) await context.addCookies([{ name: 'sessionId', value: user.token, domain: '127.0.0.1', path: '/' }])
      return context.newPage()
    },
    stop: () => browser.close(),
  }
}

/** Bundles JavaScript or JSX that imports this project's packages into one script. */
export async function bundle(contents, options) {
  const { outputFiles } = await build({
    stdin: { contents, loader: 'jsx', resolveDir: join(import.meta.dirname, '..') },
    bundle: true,
    write: false,
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"' },
    ...options,
  })
  return outputFiles[0].text
}
