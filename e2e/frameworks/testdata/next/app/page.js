'use client'

import { useRouter } from 'next/navigation'
import { useEffect, useState } from 'react'

function crash(message) {
  throw new Error(message)
}

export default function HomePage() {
  const [isBroken, setBroken] = useState(false)
  const [isHydrated, setHydrated] = useState(false)
  const router = useRouter()
  useEffect(() => {
    setHydrated(true)
    Promise.reject(new Error('start crash'))
  }, [])
  return (
    <fieldset disabled={!isHydrated}>
      <button onClick={() => crash('handler crash')}>handler</button>
      <button onClick={() => router.push('/bounded/server')}>router</button>
      <button onClick={() => setBroken(true)}>render</button>
      {isBroken && crash('render crash')}
    </fieldset>
  )
}
