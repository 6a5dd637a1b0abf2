export const dynamic = 'force-dynamic'

export default function BrokenPage() {
  throw new Error('a crash on the server, which the browser learns of by its digest')
}
