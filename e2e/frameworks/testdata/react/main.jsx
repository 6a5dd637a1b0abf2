import { useEffect, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { createBrowserRouter, RouterProvider, useNavigate } from 'react-router'

function crash(message) {
  throw new Error(message)
}

function HomePage() {
  const [isBroken, setBroken] = useState(false)
  const navigate = useNavigate()
  useEffect(() => void Promise.reject(new Error('start crash')), [])
  return (
    <>
      <button onClick={() => crash('handler crash')}>handler</button>
      <button onClick={() => navigate('/broken')}>router</button>
      <button onClick={() => setBroken(true)}>render</button>
      {isBroken && crash('render crash')}
    </>
  )
}

const router = createBrowserRouter([
  { path: '/', Component: HomePage },
  { path: '/broken', Component: () => crash('router crash') },
])
createRoot(document.getElementById('app')).render(<RouterProvider router={router} />)
