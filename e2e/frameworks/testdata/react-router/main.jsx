import { lazy, Suspense, useEffect } from 'react'
import { createRoot } from 'react-dom/client'
import { createBrowserRouter, isRouteErrorResponse, Outlet, RouterProvider, useNavigate, useSubmit } from 'react-router'

function crash(message) {
  throw new Error(message)
}

function answer(status) {
  throw new Response('', { status })
}

const LazyPage = lazy(() => import('./missing-page.jsx'))
const BrokenPage = () => crash('render crash')

const pages = {
  loader: { loader: () => fetch('/').then(() => crash('loader crash')) },
  sudden: { loader: () => crash('loader crash') },
  action: { action: () => crash('action crash') },
  unavailable: { loader: () => answer(503) },
  unknown: { loader: () => answer(404) },
  render: { element: <BrokenPage /> },
  chunk: { element: <Suspense><LazyPage /></Suspense> },
  lazy: { lazy: () => import('./missing-page.jsx') },
}

function Menu() {
  const navigate = useNavigate()
  const submit = useSubmit()
  const go = (page) => (page === 'action' ? submit({}, { method: 'post', action: `${location.pathname}/action` }) : navigate(page))
  return (
    <>
      {Object.keys(pages).map((page) => <button key={page} onClick={() => go(page)}>{page}</button>)}
      <Outlet />
    </>
  )
}

const routesWith = (errorElement) => Object.entries(pages).map(([path, page]) => ({ path, element: <p>Fine</p>, errorElement, ...page }))

const router = createBrowserRouter([
  { path: '/bare', element: <Menu />, children: routesWith(undefined) },
  { path: '/bounded', element: <Menu />, children: routesWith(<p>Something went wrong.</p>) },
])

// recipe: React Router

const Router = location.search === '?snippet' ? RouterProvider : ReportingRouter
createRoot(document.getElementById('app')).render(<Router router={router} />)
