import { init } from '@clienterrors/browser'
import { rootHandlers } from '@clienterrors/browser/react'
import { createRoot } from 'react-dom/client'
import { Assistant } from './Assistant'
import { Crashes } from './Crashes'
import { Stored } from './Stored'
import './style.css'

const client = init({ app: 'example', environment: 'development', appVersion: '1.0.0' })
client.setContext({ conversationId: 1, tags: { plan: 'free' } })

createRoot(document.getElementById('root') as HTMLElement, rootHandlers()).render(
  <main>
    <h1>Crash this app</h1>
    <p>Each failure is stored once in 30 seconds, and appears in the table at the end.</p>
    <Crashes />
    <Assistant />
    <Stored />
  </main>,
)
