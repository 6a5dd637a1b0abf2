import { useEffect, useState } from 'react'

interface Row {
  id: number
  scope: string
  errorName: string | null
  message: string
}

async function load(): Promise<Row[]> {
  const answer = await fetch('/qqq/v1/assistant/client-errors?limit=20')
  if (!answer.ok) throw new Error(`HTTP ${answer.status}`)
  return ((await answer.json()) as { items: Row[] }).items
}

/** The signed-in user's newest reports, as the service holds them. */
export function Stored() {
  const [rows, setRows] = useState<Row[] | Error>([])
  useEffect(() => {
    const timer = setInterval(() => void load().then(setRows, setRows), 1000)
    return () => {
      clearInterval(timer)
    }
  }, [])

  return (
    <section>
      <h2>What the service stored</h2>
      {rows instanceof Error ? (
        <p role="alert">{rows.message}. Is clienterrors serve running, and the token less than an hour old?</p>
      ) : (
        <table>
          <thead>
            <tr><th>Scope</th><th>Error</th><th>Message</th></tr>
          </thead>
          <tbody>
            {rows.map(({ id, scope, errorName, message }) => (
              <tr key={id}><td>{scope}</td><td>{errorName}</td><td>{message}</td></tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  )
}
