// Starts Chromium, Firefox and WebKit alike. No one driver speaks to the stock builds of all three, so each
// browser is only opened at a URL. Its pages then fetch their commands themselves: see remote.js.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startBrowser } from './browser.js'
import { findProgram } from './program.js'

/** Starts a program, and gives it with the function that ends it. */
function run(program, args, options) {
  const child = spawn(program, args, { stdio: 'ignore', ...options })
  const exited = once(child, 'exit')
  const kill = () => child.kill()
  process.once('exit', kill)
  const stop = async () => {
    process.off('exit', kill)
    kill()
    await exited
  }
  return { child, stop }
}

/** Gives a browser a home directory of its own, which goes when it has stopped. */
const withHome = (open) => async (url) => {
  const home = await mkdtemp(join(tmpdir(), 'browser-'))
  const stop = await open(url, home, { ...process.env, HOME: home })
  return async () => {
    await stop()
    await rm(home, { recursive: true, force: true, maxRetries: 10 })
  }
}

async function openInChromium(url) {
  // Playwright turns the back/forward cache off, which users' browsers have.
  const { browser, stop } = await startBrowser({ ignoreDefaultArgs: ['--disable-back-forward-cache'] })
  await (await browser.newPage()).goto(url)
  return stop
}

async function openInFirefox(url, home, env) {
  const preferences = {
    'dom.disable_open_during_load': false,
    'browser.preonboarding.enabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    // Loopback bypasses a proxy, so this keeps Firefox's own background requests on the machine.
    'network.proxy.type': 1,
    'network.proxy.socks': '127.0.0.1',
    'network.proxy.socks_port': Number(new URL(url).port),
    'network.proxy.socks5_remote_dns': true,
  }
  await writeFile(join(home, 'user.js'), Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(''))
  return run(findProgram('E2E_FIREFOX', 'firefox-esr', 'firefox'), ['--headless', '--no-remote', '--profile', home, url], { env }).stop
}

async function openInWebKit(url, _, env) {
  // WebKitGTK has no headless mode. Xvfb picks a free display, and writes its number.
  const screen = run(findProgram('E2E_XVFB', 'Xvfb'), ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] })
  const display = String(await once(screen.child.stdout, 'data')).trim()
  const browser = run(findProgram('E2E_WEBKIT', 'MiniBrowser'), ['--javascript-can-open-windows-automatically=true', url], {
    env: { ...env, DISPLAY: `:${display}`, WEBKIT_DISABLE_COMPOSITING_MODE: '1', NO_AT_BRIDGE: '1' },
  })
  return () => browser.stop().then(screen.stop)
}

/** By engine, the function that opens a URL and gives the function that ends the browser. */
export const engines = { Chromium: openInChromium, Firefox: withHome(openInFirefox), WebKit: withHome(openInWebKit) }
