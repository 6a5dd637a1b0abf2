export const dynamic = 'force-dynamic'

export default function Layout({ children }) {
  return (
    <html>
      <body>{children}</body>
    </html>
  )
}
