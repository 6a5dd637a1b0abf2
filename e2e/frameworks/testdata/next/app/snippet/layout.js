import { readFileSync } from 'node:fs'

const snippet = /<script.*?>([^]*)<\/script>/.exec(readFileSync('snippet.html', 'utf8'))[1]

export default function Layout({ children }) {
  return (
    <>
      <script data-app-version="1.0.0" dangerouslySetInnerHTML={{ __html: snippet }} />
      {children}
    </>
  )
}
