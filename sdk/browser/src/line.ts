// HTTP/1.1 gives a page six connections to an origin. The SDK's requests go one after
// another, so that a hung service can hold only one of them.
import { inBrowser, outsideZone } from './page.js'
import { shared } from './shared.js'

/**
 * Runs a request, which must not reject, once all earlier ones have ended. It is told whether it had to wait.
 */
export const inTurn = <T>(request: (hasWaited: boolean) => Promise<T>): Promise<T> => {
  const page = shared()
  // On a server, connections are not scarce.
  const earlier = inBrowser() && page.line
  const takeTurn = async () => {
    if (earlier) await earlier
    const outcome = await outsideZone(() => request(!!earlier))
    if (page.line === turn) page.line = undefined
    return outcome
  }
  const turn = (page.line = takeTurn())
  return turn
}
