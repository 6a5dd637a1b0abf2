import { notFound, redirect } from 'next/navigation'
import { Crash } from './client.js'

export default async function Page({ params }) {
  const { place } = await params
  if (place === 'server') throw new Error('a crash on the server, which the browser learns of by its digest')
  if (place === 'unknown') notFound()
  if (place === 'moved') redirect('/bare/nowhere')
  return <Crash place={place} />
}
