import { ErrorBoundary } from '@clienterrors/browser/react'
import { useState } from 'react'

function Price({ cents }: { cents: number }) {
  if (!Number.isInteger(cents)) throw new RangeError('A price must be a whole number of cents')
  return <p>The price is {(cents / 100).toFixed(2)}.</p>
}

function invite() {
  throw new Error('Could not invite mira@example.com', { cause: new Error('POST /invites?key=abc gave 500') })
}

const saveCart = () => Promise.reject(new Error('The cart could not be saved'))

export function Crashes() {
  const [cents, setCents] = useState(1250)
  const [notice, setNotice] = useState('')
  // Neither of these crashes changes the page by itself.
  const announce = (text: string, crash: () => unknown) => () => {
    setNotice(text)
    crash()
  }
  return (
    <section>
      <h2>Ordinary crashes</h2>
      <button onClick={announce('The handler threw an error, and the SDK reported it.', invite)}>Throw in a handler</button>
      <button onClick={announce('Nothing handled the rejection, and the SDK reported it.', saveCart)}>Reject a promise</button>
      <button onClick={() => { setCents(NaN) }}>Throw while rendering</button>
      {notice && <p role="alert">{notice}</p>}
      <ErrorBoundary onReset={() => { setCents(1250) }}>
        <Price cents={cents} />
      </ErrorBoundary>
    </section>
  )
}
