'use client'

/** Crashes in the browser's render alone, or in the server's and the browser's. */
export function Crash({ place }) {
  if (place === 'both' || (place === 'browser' && typeof window !== 'undefined')) throw new Error('render crash')
  return <p>All is well.</p>
}
