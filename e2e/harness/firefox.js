import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findProgram } from './program.js'

const preferences = {
  'dom.disable_open_during_load': false,
  'browser.preonboarding.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // Loopback bypasses a proxy, so this keeps Firefox's own background requests on the machine.
  'network.proxy.type': 1,
  'network.proxy.socks': '127.0.0.1',
  'network.proxy.socks5_remote_dns': true,
}

/**
 * Opens a URL in the Firefox named by E2E_FIREFOX, or the one on PATH, until the test ends.
 * Playwright cannot drive a stock Firefox, so the page has to act by itself.
 */
export async function openInFirefox(t, url) {
  const profile = await mkdtemp(join(tmpdir(), 'firefox-'))
  const all = { ...preferences, 'network.proxy.socks_port': Number(new URL(url).port) }
  await writeFile(join(profile, 'user.js'), Object.entries(all).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(''))
  const program = findProgram('E2E_FIREFOX', 'firefox-esr', 'firefox')
  const child = spawn(program, ['--headless', '--no-remote', '--profile', profile, url], { stdio: 'ignore', env: { ...process.env, HOME: profile } })
  const exited = once(child, 'exit')
  t.after(async () => {
    child.kill()
    await exited
    await rm(profile, { recursive: true, force: true, maxRetries: 10 })
  })
}
