import { guard, guardStream, lists, safeParts, type Part } from '@clienterrors/browser'
import { ErrorBoundary } from '@clienterrors/browser/react'
import { useState } from 'react'
import { brokenAnswer, slowTool, storedMessage } from './backend'

const safe = safeParts({ renderTypes: { list: lists('items') } })

function PartView({ part }: { part: Part }) {
  if (part.type === 'error') return <p role="alert">{part.message as string}</p>
  if (part.type === 'text') return <p>{part.text as string}</p>
  if (part.renderType === 'list') return <p>{part.title as string}: {(part.items as string[]).join(', ') || 'none'}</p>
  return <p>This version cannot show a {part.type}.</p>
}

export function Assistant() {
  const [parts, setParts] = useState<Part[]>([])
  const show = (raw: unknown) => {
    const part = safe.part(raw)
    setParts((shown) => [...shown, part])
  }
  return (
    <section>
      <h2>An assistant that fails softly</h2>
      <button onClick={() => void guard(slowTool, { timeoutMs: 1000 }).then(show)}>Call a slow tool</button>
      <button onClick={() => void guardStream(brokenAnswer, { onEvent: show, onEnd: show })}>Break a stream</button>
      <button onClick={() => { setParts([...parts, ...safe.parts(storedMessage)]) }}>Load a malformed message</button>
      {parts.map((part, index) => (
        <ErrorBoundary key={index} partType={part.type} renderType={part.renderType}>
          <PartView part={part} />
        </ErrorBoundary>
      ))}
    </section>
  )
}
